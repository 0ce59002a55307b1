"""Lowering of matrix inverses, determinants and roots: atoms, with their defining relations."""

from functools import reduce
from itertools import combinations, permutations
from typing import Any

from derivations.logic.properties import Property
from derivations.prover.canonical_labeling import Indices
from derivations.prover.factorization import Abstraction, abstract_indices, raise_to_power
from derivations.prover.ideal_membership import IndexedPolynomial
from derivations.prover.lowering.context import LoweringContext, LoweringMode
from derivations.prover.lowering.powers import lower_integer_power, multiply_over
from derivations.prover.matrix_identities import (
    iter_sylvester_forms,
    split_determinant,
    split_inverse,
)
from derivations.prover.polynomials import (
    DELTA,
    ONE_POLYNOMIAL,
    Atom,
    AtomKind,
    Polynomial,
    accumulate_terms,
    invert_rational,
    list_indices,
    scale_polynomial,
)
from derivations.prover.scalar_functions import take_logarithm
from derivations.terms.builders import build_determinant
from derivations.terms.operators import Operator
from derivations.terms.sizes import Size
from derivations.terms.symbols import get_root_symbol
from derivations.terms.term import ONE, Term, UnsupportedTermError

_MAX_LEIBNIZ_SIZE = 4


def lower_inverse(
    context: LoweringContext, term: Term, row: Indices, column: Indices
) -> Polynomial:
    ring, matrix = context.ring, term.args[0]
    if matrix.is_scalar:
        return lower_integer_power(context, matrix, -1)
    if product := split_inverse(matrix, context.constraint_table):
        return context.lower_term(product, row, column)
    poly, (i, j) = _lower_square_matrix(context, matrix)
    renaming = {i: row[0], j: column[0]}
    if (entry := _extract_diagonal(poly, i, j)) is not None:
        poly = ring.multiply_polynomials(
            context.build_deltas((i,), (j,)), raise_to_power(ring, entry, -1)
        )
        return ring.rename_indices(poly, renaming)
    form, next_atom = abstract_indices(ring, poly, monic=True, matrix=(i, j)), len(ring.atoms)
    atom = ring.intern_atom(
        ("inverse", form.key), lambda: Atom(AtomKind.UNINTERPRETED, form.symmetries)
    )
    if atom == next_atom:
        _add_inverse_equations(context, atom, form, matrix.shape[0][0])
    indices = tuple(renaming.get(k, k) for k in form.indices)
    return scale_polynomial(ring.build_factor(atom, indices), invert_rational(form.scale))


def _lower_square_matrix(context: LoweringContext, matrix: Term) -> tuple[Polynomial, Indices]:
    """Return the general entry of `matrix`, with its row and column index."""
    if len(matrix.shape[0]) != 1:
        raise UnsupportedTermError("a function of a sum of Kronecker products")
    poly, sizes = context.lower_entries(matrix)
    return poly, tuple(sizes)


def _add_inverse_equations(
    context: LoweringContext, atom: int, form: Abstraction, size: Size
) -> None:
    """Record P P⁻¹ = P⁻¹ P = I, where P is the body of `form` and P⁻¹ is `atom`."""
    ring, slot_count = context.ring, len(form.indices)
    i, j, k, *others = context.create_indices(slot_count + 1)
    ranges = {i: size, j: size}

    def build_entries(row: int, column: int) -> tuple[Polynomial, Polynomial]:
        indices = (row, column, *others)
        return ring.rename_indices(form.body, dict(enumerate(indices))), ring.build_factor(
            atom, indices
        )

    products = [ring.multiply_polynomials(build_entries(i, k)[0], build_entries(k, j)[1])]
    if (1, 0, *range(2, slot_count)) not in ring.atoms[atom].symmetries:
        products.append(ring.multiply_polynomials(build_entries(i, k)[1], build_entries(k, j)[0]))
    for product in [ring.sum_over(product, {k: size}) for product in products]:
        context.add_equation(product, context.build_deltas((i,), (j,)), atom, ranges)
    if len(form.body) == 1 and not others:
        matrix, inverse = (IndexedPolynomial(poly, ranges) for poly in build_entries(i, j))
        context.inverse_pairs.append((matrix, inverse))


def lower_determinant(context: LoweringContext, term: Term, *_: Indices) -> Polynomial:
    matrix = term.args[0]
    if product := split_determinant(matrix):
        return context.lower_term(product)
    if context.mode is LoweringMode.SYLVESTER and matrix.operator is Operator.ADD:
        if forms := list(iter_sylvester_forms(matrix, context.constraint_table)):
            pivot, rest = min(forms, key=lambda form: _compute_sort_key(context, form[1]))
            value = (
                context.lower_term(rest)
                if rest.is_scalar
                else _lower_unsplit_determinant(context, rest)
            )
            return context.ring.multiply_polynomials(
                context.lower_term(build_determinant(pivot)), value
            )
    return _lower_unsplit_determinant(context, matrix)


def _compute_sort_key(context: LoweringContext, matrix: Term) -> tuple[Any, ...]:
    """Return a key that orders scalars first, and is the same for equal matrices."""
    if matrix.is_scalar:
        return ()
    poly, indices = _lower_square_matrix(context, matrix)
    return str(matrix.shape), abstract_indices(context.ring, poly, matrix=indices).key


def _lower_unsplit_determinant(context: LoweringContext, matrix: Term) -> Polynomial:
    ring, size = context.ring, matrix.shape[0][0]
    poly, (i, j) = _lower_square_matrix(context, matrix)
    if context.mode is LoweringMode.UNROLL and size.constant and size.constant <= _MAX_LEIBNIZ_SIZE:
        total: Polynomial = {}
        for order in permutations(range(1, size.constant + 1)):  # Leibniz's formula.
            entries = (ring.rename_indices(poly, {i: -r, j: -c}) for r, c in enumerate(order, 1))
            sign = (-1) ** sum(a > b for a, b in combinations(order, 2))
            accumulate_terms(total, reduce(ring.multiply_polynomials, entries), sign)
        return total
    if (entry := _extract_diagonal(poly, i, j)) is not None:
        return multiply_over(context, entry, take_logarithm(ring, entry), {i: size})
    form = abstract_indices(ring, poly, matrix=(i, j))
    properties = context.constraint_table.get_constraints(get_root_symbol(matrix) or ONE).properties
    atom = Atom(AtomKind.UNINTERPRETED, sign=int(Property.POSITIVE_DETERMINANT in properties))
    atom.power_relation = (2, ONE_POLYNOMIAL) if Property.ORTHOGONAL in properties else None
    return ring.build_factor(
        ring.intern_atom(("det", size, form.key), lambda: atom), form.indices[2:]
    )


def lower_matrix_root(
    context: LoweringContext, term: Term, row: Indices, column: Indices
) -> Polynomial:
    ring, size = context.ring, term.shape[0][0]
    poly, (i, j) = _lower_square_matrix(context, term.args[0])
    form, next_atom = abstract_indices(ring, poly, matrix=(i, j)), len(ring.atoms)
    atom = ring.intern_atom(
        ("root", form.key), lambda: Atom(AtomKind.UNINTERPRETED, form.symmetries)
    )
    if atom == next_atom:  # R R = P
        k, (a, b, *others) = ring.create_index(), form.indices
        factors = (ring.build_factor(atom, (*pair, *others)) for pair in ((a, k), (k, b)))
        square = ring.sum_over(ring.multiply_polynomials(*factors), {k: size})
        context.relations.append(
            IndexedPolynomial(accumulate_terms(square, poly, -1), {i: size, j: size})
        )
    return ring.build_factor(atom, tuple({i: row[0], j: column[0]}.get(k, k) for k in form.indices))


def _extract_diagonal(poly: Polynomial, i: int, j: int) -> Polynomial | None:
    """Return f(`i`) if `poly` is δ_ij f(`i`), else None."""
    delta = (DELTA, (i, j), 1)
    entry = {
        tuple(factor for factor in monomial if factor != delta): coefficient
        for monomial, coefficient in poly.items()
        if delta in monomial
    }
    return entry if poly and len(entry) == len(poly) and j not in list_indices(entry) else None
