"""Lowering of constants, sums and products: linear algebra in index notation."""

from collections.abc import Iterator
from functools import reduce

from derivations.prover.canonical_labeling import Indices
from derivations.prover.lowering.context import LoweringContext
from derivations.prover.polynomials import (
    ONE_POLYNOMIAL,
    Atom,
    AtomKind,
    Polynomial,
    accumulate_terms,
    scale_polynomial,
)
from derivations.terms.binders import Binder
from derivations.terms.builders import build_product
from derivations.terms.indices import Index
from derivations.terms.products import measure_scalar_prefix, partition_factors
from derivations.terms.sizes import Size
from derivations.terms.term import HALF, Term, UnsupportedTermError

_REORDERED_KRONECKER = "Kronecker products whose factors are in different orders"


def lower_pi(context: LoweringContext, term: Term, *_: Indices) -> Polynomial:
    ring = context.ring
    return ring.build_factor(ring.intern_atom("pi", lambda: Atom(AtomKind.UNINTERPRETED, sign=1)))


def lower_index(context: LoweringContext, index: Index, *_: Indices) -> Polynomial:
    ring = context.ring
    atom = ring.intern_atom(("index", index.size), lambda: Atom(AtomKind.INTEGER, sign=1))
    return ring.build_factor(atom, (context.lower_subscript(index),))


def lower_unit_vector(
    context: LoweringContext, term: Term, row: Indices, column: Indices
) -> Polynomial:
    return context.build_deltas(row, (context.lower_subscript(term.args[0]),))


def lower_delta(context: LoweringContext, term: Term, *_: Indices) -> Polynomial:
    i, j = map(context.lower_subscript, term.args)
    return context.build_deltas((i,), (j,))


def lower_less_than(context: LoweringContext, term: Term, *_: Indices) -> Polynomial:
    """[i < j] = (1 - δ_ij)/2 + K_ij - K_ji, and nothing more is assumed of K."""
    ring, (i, j) = context.ring, map(context.lower_subscript, term.args)
    order = ring.intern_atom("order", lambda: Atom(AtomKind.UNINTERPRETED))
    unequal = accumulate_terms(dict(ONE_POLYNOMIAL), context.build_deltas((i,), (j,)), -1)
    poly = accumulate_terms(scale_polynomial(unequal, HALF), ring.build_factor(order, (i, j)))
    return accumulate_terms(poly, ring.build_factor(order, (j, i)), -1)


def _lower_operands(
    context: LoweringContext, term: Term, row: Indices, column: Indices
) -> Iterator[Polynomial]:
    """Yield the entry at `row` and `column` of each operand of the elementwise `term`."""
    for operand in term.args:
        if operand.shape != term.shape:
            raise UnsupportedTermError(_REORDERED_KRONECKER)
        yield context.lower_term(operand, row, column)


def lower_add(context: LoweringContext, term: Term, row: Indices, column: Indices) -> Polynomial:
    return reduce(accumulate_terms, _lower_operands(context, term, row, column), {})


def lower_negate(context: LoweringContext, term: Term, row: Indices, column: Indices) -> Polynomial:
    return scale_polynomial(context.lower_term(term.args[0], row, column), -1)


def lower_hadamard(
    context: LoweringContext, term: Term, row: Indices, column: Indices
) -> Polynomial:
    return reduce(context.ring.multiply_polynomials, _lower_operands(context, term, row, column))


def lower_multiply(
    context: LoweringContext, term: Term, row: Indices, column: Indices
) -> Polynomial:
    scalars, matrices = partition_factors(term.args)
    if length := measure_scalar_prefix(matrices[:-1]):
        groups = build_product(matrices[:length]), build_product(matrices[length:])
        return context.lower_term(build_product([*scalars, *groups]), row, column)
    ring, result, pending = context.ring, ONE_POLYNOMIAL, dict[int, Size]()
    for k, matrix in enumerate(matrices):
        if k and matrix.shape[0] != matrices[k - 1].shape[1]:
            raise UnsupportedTermError(_REORDERED_KRONECKER)
        is_last = k == len(matrices) - 1
        inner = column if is_last else context.create_indices(len(matrix.shape[1]))
        result = ring.multiply_polynomials(result, context.lower_term(matrix, row, inner))
        # A monomial is labelled once, at the end; a sum is collected as it grows.
        if len(result) > 1 or is_last:
            result, pending = context.sum_over(result, pending), {}
        pending |= dict(zip(inner, matrix.shape[1], strict=True))
        row = inner
    return reduce(ring.multiply_polynomials, map(context.lower_term, scalars), result)


def lower_trace(context: LoweringContext, term: Term, *_: Indices) -> Polynomial:
    rows, columns = term.args[0].shape
    if rows != columns:
        raise UnsupportedTermError(_REORDERED_KRONECKER)
    indices = context.create_indices(len(rows))
    diagonal = context.lower_term(term.args[0], indices, indices)
    return context.sum_over(diagonal, dict(zip(indices, rows, strict=True)))


def lower_kronecker(
    context: LoweringContext, term: Term, row: Indices, column: Indices
) -> Polynomial:
    a, b = term.args
    r, c = map(len, a.shape)
    left, right = (
        context.lower_term(a, row[:r], column[:c]),
        context.lower_term(b, row[r:], column[c:]),
    )
    return context.ring.multiply_polynomials(left, right)


def lower_vec(context: LoweringContext, term: Term, row: Indices, column: Indices) -> Polynomial:
    column_count = len(term.args[0].shape[1])
    return context.lower_term(term.args[0], row[column_count:], row[:column_count])


def lower_diagonal_matrix(
    context: LoweringContext, term: Term, row: Indices, column: Indices
) -> Polynomial:
    vector = term.args[0]
    entry = context.lower_term(vector, *((row, ()) if vector.shape[0] else ((), row)))
    return context.ring.multiply_polynomials(context.build_deltas(row, column), entry)


def lower_entry(context: LoweringContext, term: Term, *_: Indices) -> Polynomial:
    matrix, *subscripts = term.args
    # Fresh indices first: those in the subscripts may be bound again inside the matrix.
    poly, sizes = context.lower_entries(matrix)
    renaming = dict(zip(sizes, map(context.lower_subscript, subscripts), strict=True))
    return context.ring.rename_indices(poly, renaming)


def lower_table(
    context: LoweringContext, term: Binder, row: Indices, column: Indices
) -> Polynomial:
    body = context.lower_term(term.body)
    renaming = dict(zip(context.lower_ranges(term), row + column, strict=True))
    return context.ring.rename_indices(body, renaming)


def lower_sum(context: LoweringContext, term: Binder, row: Indices, column: Indices) -> Polynomial:
    return context.sum_over(context.lower_term(term.body, row, column), context.lower_ranges(term))
