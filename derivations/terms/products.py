"""Splitting a product into its factors."""

from collections.abc import Iterable, Sequence

from derivations.terms.builders import build_product
from derivations.terms.operators import Operator
from derivations.terms.term import ONE, Number, Term


def list_factors(term: Term) -> list[tuple[Term, int]] | None:
    """Return the immediate factors of `term` with their exponents, 1 or -1.

    A negation has the factor -1. The result is None unless `term` is a product, a quotient or a
    negation.
    """
    if term.operator is Operator.MULTIPLY:
        return [(factor, 1) for factor in term.args]
    if term.operator is Operator.DIVIDE:
        return [(term.args[0], 1), (term.args[1], -1)]
    return [(term.args[0], 1), (Number(-1), 1)] if term.operator is Operator.NEGATE else None


def partition_factors(factors: Iterable[Term]) -> tuple[list[Term], list[Term]]:
    """Return the scalars among `factors`, and the vectors and matrices, each in order."""
    scalars: list[Term] = []
    matrices: list[Term] = []
    for factor in factors:
        (scalars if factor.is_scalar else matrices).append(factor)
    return scalars, matrices


def measure_scalar_prefix(matrices: Sequence[Term]) -> int:
    """Return the length of the longest scalar prefix, such as x'y, of the product `matrices`."""
    if not matrices or matrices[0].shape[0]:
        return 0
    return max((k for k, matrix in enumerate(matrices, 1) if not matrix.shape[1]), default=0)


def flatten_product(term: Term) -> tuple[list[Term], list[Term]]:
    """Return the scalar factors of `term` and its matrix factors in order, at any depth.

    Transposes are distributed, identities are dropped, and a prefix such as x'y is one scalar.
    """
    if term.is_scalar:
        return [term], []
    if term.operator is Operator.TRANSPOSE:
        operand = term.args[0]
        if operand.operator is Operator.TRANSPOSE or list_factors(operand):
            scalars, matrices = flatten_product(operand)
            return scalars, [transpose_factor(matrix) for matrix in reversed(matrices)]
    if (factors := list_factors(term)) is None:
        return [], [] if term.operator is Operator.IDENTITY else [term]
    scalars, matrices = [], []
    for factor, exponent in factors:
        more_scalars, more_matrices = flatten_product(factor if exponent > 0 else ONE / factor)
        scalars += more_scalars
        matrices += more_matrices
        if matrices and measure_scalar_prefix(matrices) == len(matrices):
            scalars, matrices = [*scalars, build_product(matrices)], []
    return scalars, matrices


def transpose_factor(matrix: Term) -> Term:
    """Return the transpose of `matrix`, without a double transpose."""
    return matrix.args[0] if matrix.operator is Operator.TRANSPOSE else matrix.T
