"""The proof search: which forms of a goal are lowered, and how a polynomial is shown to be zero."""

import itertools
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from derivations.budget import Budget, BudgetExceededError
from derivations.logic.goals import Goal
from derivations.prover.factorization import clear_denominators, raise_to_power
from derivations.prover.lowering.context import LoweringContext, LoweringMode
from derivations.prover.lowering.rules import LOWERING_RULES
from derivations.prover.polynomials import Polynomial, Ring, accumulate_terms
from derivations.prover.unfolding import unfold_functions, unfold_operators, unfold_to_primitives
from derivations.terms.indices import Index
from derivations.terms.operators import DERIVATIVES, Operator
from derivations.terms.products import flatten_product
from derivations.terms.term import Term, UnsupportedTermError
from derivations.terms.traversal import traverse_preorder
lazy from derivations.prover.ideal_membership import IndexedPolynomial, is_in_ideal, list_multiples

#: The work that one full tactic may take.
TACTIC_WORK_LIMIT = 300_000


class Proof(NamedTuple):
    method: str
    uses_premises: bool = False


class _Tactic(NamedTuple):
    """Lower `term` in `mode` within `work_limit`. If `term` is zero, the goal holds."""

    term: Term
    work_limit: int = TACTIC_WORK_LIMIT
    mode: LoweringMode = LoweringMode.DEFAULT
    #: Whether an error in it is ignored, since a later tactic subsumes it.
    is_optional: bool = True


def search_proof(goal: Goal, budget: Budget) -> Proof | None:
    """Run each tactic on `goal` until one succeeds. The error of a required tactic propagates."""
    premises = list(map(unfold_to_primitives, goal.premises))
    for tactic in _iter_tactics(goal.conclusion.lhs - goal.conclusion.rhs):
        ring = Ring(Budget(tactic.work_limit, budget), raise_to_power)
        context = LoweringContext(ring, goal.constraint_table, LOWERING_RULES, tactic.mode)
        try:
            if proof := _prove_zero(context, tactic.term, premises):
                return proof
        except BudgetExceededError, UnsupportedTermError:
            if not tactic.is_optional:
                raise
    return None


def _iter_tactics(difference: Term) -> Iterator[_Tactic]:
    """Yield the tactics for `difference` = 0, the cheap and specialised ones first."""
    term, operators = unfold_to_primitives(difference), difference.operators
    if Operator.ELEMENTWISE in operators and not DERIVATIVES.isdisjoint(operators):
        # tanh' = 1 - tanh² is shorter than its form in exponentials.
        if (differentiated := unfold_operators(difference)) is not term:
            yield _Tactic(differentiated, TACTIC_WORK_LIMIT // 2)
            yield _Tactic(unfold_functions(differentiated), TACTIC_WORK_LIMIT // 20)
    if Operator.INVERSE in term.operators:
        yield from (
            _Tactic(multiple, TACTIC_WORK_LIMIT // 20) for multiple in _iter_multiples(term)
        )
    if Operator.DETERMINANT in term.operators and any(
        t.operator is Operator.DETERMINANT and t.args[0].operator is Operator.ADD
        for t in traverse_preorder(term)
    ):
        yield _Tactic(term, TACTIC_WORK_LIMIT // 2, LoweringMode.SYLVESTER)
    yield _Tactic(term, is_optional=False)
    ranges = ((t.size,) if isinstance(t, Index) else t.shape[0] for t in traverse_preorder(term))
    if any(size.constant for sizes in ranges for size in sizes):
        yield _Tactic(term, mode=LoweringMode.UNROLL, is_optional=False)


def _iter_multiples(term: Term) -> Iterator[Term]:
    """Yield `term` times each matrix cI + UV whose inverse occurs in `term`.

    The ideal search finds no term in which to insert I = M M⁻¹, as push-through requires.
    """
    inverses = (t for t in traverse_preorder(term) if t.operator is Operator.INVERSE)
    inverted = [inverse.args[0] for inverse in inverses if not inverse.is_scalar]
    if len(inverted) < 2:
        return
    for matrix in [matrix for matrix in inverted if matrix.operator is Operator.ADD][:2]:
        has_scalar_summand = any(not flatten_product(summand)[1] for summand in matrix.args)
        if matrix.free_symbols <= term.free_symbols and has_scalar_summand:
            if matrix.shape[1] == term.shape[0]:
                yield matrix * term
            elif matrix.shape[0] == term.shape[1]:
                yield term * matrix


def _prove_zero(context: LoweringContext, term: Term, premises: list[Term]) -> Proof | None:
    """Show that every entry of `term` is zero, given that those of `premises` are."""
    ring = context.ring
    poly, sizes = context.lower_entries(term)
    if poly and ring.inferred_sign_count:  # Lower it again, with the signs known from the start.
        context.clear_cache()
        poly, sizes = context.lower_entries(term)
    if not poly:
        return Proof("the normal forms are equal")
    if context.mode is LoweringMode.UNROLL:
        ranges = {i: range(-size.constant, 0) for i, size in sizes.items() if size.constant}
        subscripts = (
            dict(zip(ranges, k, strict=True)) for k in itertools.product(*ranges.values())
        )
        entries = (ring.rename_indices(poly, subscript) for subscript in subscripts)
        is_zero = not any(clear_denominators(ring, entry)[0] for entry in entries)
        return Proof("equal entry by entry at the constant sizes") if is_zero else None
    poly = _compute_numerator(ring, poly)
    if not poly or any(not _compute_numerator(ring, s) for s in _iter_summands(ring, poly)):
        return Proof("equal over a common denominator")
    zeros = [context.lower_entries(premise) for premise in premises]
    zeros += [IndexedPolynomial(_compute_numerator(ring, zero), sizes) for zero, sizes in zeros]
    zeros = list({frozenset(zero.poly.items()): zero for zero in zeros}.values())
    relations = [
        multiple
        for relation in zeros + context.relations
        for multiple in list_multiples(ring, relation, context.inverse_pairs)
    ]
    if not (relations and is_in_ideal(ring, poly, relations)):
        return None
    if premises:
        return Proof("a combination of the premises", uses_premises=True)
    return Proof("equal once inverses cancel")


def _compute_numerator(ring: Ring, poly: Polynomial) -> Polynomial:
    """Multiply `poly` by its denominators. Common factors stay, as a relation may need them."""
    numerator, removed = clear_denominators(ring, poly)
    kept = [
        (atom, indices, e) for atom, indices, e in removed if e > 0 and not ring.atoms[atom].sign
    ]
    return ring.multiply_polynomials(numerator, ring.normalize_product(kept))


def _iter_summands(ring: Ring, poly: Polynomial) -> Iterator[Polynomial]:
    """Yield an f(i) with `poly` = Σ_i f(i), for each size over which a denominator is summed."""
    terms = []
    for monomial, coefficient in poly.items():
        factors, summed = ring.open_sums(monomial)
        in_denominator = {i for _, indices, e in factors if e < 0 for i in indices if i in summed}
        terms.append((coefficient, factors, summed, in_denominator))
    for size in dict.fromkeys(
        summed[i] for _, _, summed, indices in terms for i in sorted(indices)
    ):
        free_index = ring.create_index()
        summand: Polynomial = {}
        for coefficient, factors, summed, in_denominator in terms:
            candidates = [i for i in summed if summed[i] is size]
            candidates = [i for i in candidates if i in in_denominator] or candidates
            for i in candidates:
                others = {k: other for k, other in summed.items() if k != i}
                term = ring.sum_over(ring.rename_factors(factors, {i: free_index}), others)
                accumulate_terms(summand, term, Fraction(coefficient, len(candidates)))
            if not candidates:
                share = raise_to_power(ring, ring.build_size(size), -1)  # c = Σ_i c / n
                accumulate_terms(summand, ring.close_sums(factors, share, summed), coefficient)
        yield summand
