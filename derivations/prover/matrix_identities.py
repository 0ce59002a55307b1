"""Identities that split an inverse or a determinant along factors, before expansion hides them."""

from collections.abc import Iterator

from derivations.logic.constraint_table import ConstraintTable
from derivations.logic.properties import Property
from derivations.terms.builders import build_determinant, build_length, build_product, build_sum
from derivations.terms.constants import build_identity
from derivations.terms.operators import Operator
from derivations.terms.products import flatten_product
from derivations.terms.shapes import is_square
from derivations.terms.symbols import Symbol
from derivations.terms.term import ONE, Term


def split_inverse(matrix: Term, constraint_table: ConstraintTable) -> Term | None:
    """Return the inverse of `matrix` in terms of simpler inverses, or None if it does not split."""
    if matrix.operator is Operator.INVERSE:
        return matrix.args[0]
    if matrix.operator is Operator.TRANSPOSE:
        return matrix.args[0].I.T
    if matrix.operator is Operator.POWER:
        return matrix.args[0] ** -matrix.args[1]
    if _is_kronecker_of_squares(matrix):
        return matrix.with_args([factor.I for factor in matrix.args])
    if constraint_table.has_property(matrix, Property.ORTHOGONAL):
        return matrix.T
    scalars, blocks = _split_square_blocks(matrix)
    if not scalars and len(blocks) == 1:
        return None
    inverses = [block.I for block in reversed(blocks)] or [build_identity(matrix.shape[0])]
    return build_product([*(ONE / scalar for scalar in scalars), *inverses])


def split_determinant(matrix: Term) -> Term | None:
    """Return det(`matrix`) in terms of simpler determinants, or None if it does not split."""
    if matrix.is_scalar:
        return matrix
    if matrix.operator is Operator.TRANSPOSE:
        return build_determinant(matrix.args[0])
    if matrix.operator is Operator.INVERSE:
        return build_determinant(matrix.args[0]) ** -1
    if matrix.operator is Operator.POWER:
        return build_determinant(matrix.args[0]) ** matrix.args[1]
    if _is_kronecker_of_squares(matrix):
        a, b = matrix.args
        return build_determinant(a) ** build_length(b.shape[0]) * build_determinant(
            b
        ) ** build_length(a.shape[0])
    scalars, blocks = _split_square_blocks(matrix)
    if not scalars and len(blocks) == 1:
        return None
    size = build_length(matrix.shape[0])
    return build_product([*(scalar**size for scalar in scalars), *map(build_determinant, blocks)])


def iter_sylvester_forms(
    matrix: Term, constraint_table: ConstraintTable
) -> Iterator[tuple[Term, Term]]:
    """Yield pairs (P, I + W) with det(`matrix`) = det(P) det(I + W).

    An invertible summand P is factored out, and W is rotated by det(I + UV) = det(I + VU).
    """
    summands = _flatten_sum(matrix)
    for index, pivot in enumerate(summands):
        pivot_scalars, pivot_factors = flatten_product(pivot)
        if not all(_is_invertible(factor, constraint_table) for factor in pivot_factors):
            continue
        scalars, factors = flatten_product(build_sum(summands[:index] + summands[index + 1 :]))
        scale = build_product(scalars) / build_product(pivot_scalars)
        word = [factor.I for factor in reversed(pivot_factors)] + factors
        for shift in range(len(word) or 1):
            rotated = word[shift:] + word[:shift] or [build_identity(matrix.shape[0])]
            yield pivot, build_identity(rotated[0].shape[0]) + scale * build_product(rotated)


def _split_square_blocks(matrix: Term) -> tuple[list[Term], list[Term]]:
    """Return the scalar factors of `matrix`, and its shortest square subproducts. X'X is one."""
    (scalars, factors), blocks, start = flatten_product(matrix), [], 0
    for end, factor in enumerate(factors, 1):
        if factor.shape[1] == factors[0].shape[0] or end == len(factors):
            blocks.append(build_product(factors[start:end]))
            start = end
    return scalars, blocks


def _is_kronecker_of_squares(term: Term) -> bool:
    return term.operator is Operator.KRONECKER and all(is_square(arg.shape) for arg in term.args)


def _flatten_sum(term: Term) -> list[Term]:
    if term.operator is not Operator.ADD:
        return [term]
    return [summand for arg in term.args for summand in _flatten_sum(arg)]


def _is_invertible(factor: Term, constraint_table: ConstraintTable) -> bool:
    """Return whether almost every value of `factor` that the constraints allow is invertible."""
    if factor.operator is Operator.TRANSPOSE:
        return _is_invertible(factor.args[0], constraint_table)
    properties = constraint_table.get_constraints(factor).properties
    is_generic = properties.isdisjoint({Property.SKEW, Property.IDEMPOTENT})
    is_square_symbol = isinstance(factor, Symbol) and is_square(factor.shape)
    return factor.operator is Operator.INVERSE or (is_square_symbol and is_generic)
