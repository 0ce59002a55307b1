"""Rewrite a formula for one entry in matrix notation, with Hadamard products and no indices."""

from collections.abc import Callable

from derivations.simplifier.products import Summand
from derivations.terms.builders import build_term
from derivations.terms.constants import build_ones, build_unit_vector
from derivations.terms.indices import Index
from derivations.terms.operators import Operator
from derivations.terms.shapes import SCALAR, Shape
from derivations.terms.symbols import Symbol
from derivations.terms.term import TWO, Number, Term
from derivations.terms.traversal import traverse_preorder

_VECTORIZABLE_OPERATORS = frozenset(
    {
        Operator.ADD,
        Operator.NEGATE,
        Operator.MULTIPLY,
        Operator.DIVIDE,
        Operator.POWER,
        Operator.ELEMENTWISE,
    }
)


def vectorize_rule(rule: Callable[[Term], Term], operand: Term) -> Term:
    """Return `map_entries(rule, operand)` in matrix notation."""
    if operand.is_scalar:
        return rule(operand)
    entry = Symbol("t'")
    return _vectorize_scalar(rule(entry), {entry: operand}, operand.shape)


def vectorize_sum(summand: Summand, index: Index) -> Term | None:
    """Return f(x) if the sum of `summand` over `index` is Σ f(x_i) e_i; else None."""
    basis = build_unit_vector(index, (index.size,))
    if summand.matrices != (basis,):
        return None
    weight = summand.scale.to_term(SCALAR)
    vectors = {
        entry: entry.args[0]
        for entry in traverse_preorder(weight)
        if entry.operator is Operator.ENTRY and entry.args[1:] == (index,)
        if entry.args[0].shape == basis.shape and index not in entry.args[0].free_symbols
    }

    def can_vectorize(term: Term) -> bool:
        if term in vectors or index not in term.free_symbols:
            return True
        has_varying_exponent = (
            term.operator is Operator.POWER and index in term.args[1].free_symbols
        )
        if term.operator not in _VECTORIZABLE_OPERATORS or has_varying_exponent:
            return False
        return all(arg.is_scalar and can_vectorize(arg) for arg in term.args)

    return _vectorize_scalar(weight, vectors, basis.shape) if can_vectorize(weight) else None


def _vectorize_scalar(scalar: Term, matrices: dict[Term, Term], shape: Shape) -> Term:
    """Return `scalar` at each entry of `shape`. A key of `matrices` is an entry of its value."""

    def is_constant(term: Term) -> bool:
        return matrices.keys().isdisjoint(traverse_preorder(term))

    def lift_term(term: Term) -> Term:
        if term in matrices:
            return matrices[term]
        if is_constant(term):
            return term * build_ones(shape)
        if term.operator is Operator.DIVIDE:
            numerator, denominator = lift_term(term.args[0]), term.args[1]
            if is_constant(denominator):
                return numerator / denominator
            return build_term(Operator.HADAMARD, numerator, lift_power(denominator, Number(-1)))
        if term.operator is Operator.POWER:
            return lift_power(*term.args)
        args = list(map(lift_term, term.args))
        return (
            build_term(Operator.HADAMARD, *args)
            if term.operator is Operator.MULTIPLY
            else term.with_args(args)
        )

    def lift_power(base: Term, exponent: Term) -> Term:
        if exponent is TWO:
            return build_term(Operator.HADAMARD, lift_term(base), lift_term(base))
        return build_term(Operator.HADAMARD_POWER, lift_term(base), exponent)

    return lift_term(scalar)
