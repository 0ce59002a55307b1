"""The values of the algebraic operators, on batches of matrices in either arithmetic."""

import numpy as np

from numeric.arithmetic import (
    Arithmetic,
    Array,
    Undefined,
    compute_max_norm,
    sum_entries,
    transpose_matrices,
)

_MAX_MATRIX_EXPONENT = 1000


def multiply_matrices(a: Array, b: Array) -> Array:
    """Return the matrix product of `a` and `b`, where a 1×1 operand is a scalar."""
    return a * b if a.shape[-2:] == (1, 1) or b.shape[-2:] == (1, 1) else a @ b


def reshape_matrices(a: Array, row_count: int, column_count: int) -> Array:
    return a.reshape(*a.shape[:-2], row_count, column_count)


def compute_kronecker(a: Array, b: Array) -> Array:
    blocks = a[..., :, None, :, None] * b[..., None, :, None, :]
    return blocks.reshape(*blocks.shape[:-4], a.shape[-2] * b.shape[-2], -1)


def extract_diagonal(a: Array) -> Array:
    return a.diagonal(axis1=-2, axis2=-1)[..., None]


def compute_softmax(arithmetic: Arithmetic, z: Array) -> Array:
    weights = arithmetic.function("exp", z - z.max(axis=(-1, -2), keepdims=True))
    return weights / sum_entries(weights)


def compute_gaussian(arithmetic: Arithmetic, x: Array, mean: Array, covariance: Array) -> Array:
    distance = transpose_matrices(x - mean) @ arithmetic.inverse(covariance) @ (x - mean)
    return arithmetic.function("exp", -distance / 2) / arithmetic.sqrt(
        arithmetic.det(2 * arithmetic.pi() * covariance)
    )


def compute_inverse(arithmetic: Arithmetic, a: Array) -> Array:
    return 1 / a if a.shape[-1] == 1 else arithmetic.inverse(a)


def compute_power(arithmetic: Arithmetic, base: Array, exponent: Array) -> Array:
    """Return `base` to the power `exponent`, which for a matrix must be a multiple of one half."""
    if base.shape[-1] == 1:
        return arithmetic.power(base, exponent)
    if (exponent % 1 != 0).any():
        base, exponent = arithmetic.matrix_root(base), 2 * exponent
    if (exponent % 1 != 0).any() or compute_max_norm(exponent) > _MAX_MATRIX_EXPONENT:
        raise Undefined("a matrix to a power that is not a multiple of one half")
    result = arithmetic.identity(base.shape[-1])
    if exponent.min() < 0:
        base = np.where(exponent < 0, arithmetic.inverse(base), base)
    for factor_count in range(int(compute_max_norm(exponent))):
        result = np.where(abs(exponent) > factor_count, result @ base, result)
    return result
