"""Two arithmetics with one interface: NumPy doubles, and decimals of any precision.

Arrays hold matrices in their last two axes. Any leading axes are a batch.
"""

import decimal
from collections.abc import Callable
from contextlib import AbstractContextManager
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy import mpmath

from numeric.functions import get_function

type Array = NDArray[Any]


class Undefined(ArithmeticError):
    """The point is outside the domain: a logarithm of a negative number, a singular inverse."""


class SingularMatrixError(Undefined):
    """A matrix to be inverted is singular at the working precision."""

    def __str__(self) -> str:
        return "the inverse of a singular matrix"


def compute_max_norm(values: Array) -> Any:
    """Return the largest absolute value in `values`."""
    return np.maximum.reduce(abs(values), axis=None)


def sum_entries(matrices: Array) -> Array:
    """Return the sum of the entries of each of `matrices`, as 1×1 matrices."""
    result: Array = np.add.reduce(matrices, axis=(-1, -2), keepdims=True)
    return result


def transpose_matrices(matrices: Array) -> Array:
    """Return a view of `matrices` with the last two axes swapped."""
    return matrices.swapaxes(-1, -2)


class Arithmetic:
    """Double precision. Overflow, underflow and division by zero raise FloatingPointError."""

    digits = 16

    def active(self) -> AbstractContextManager[Any]:
        """Return the context in which all operations on this arithmetic's arrays must run."""
        return np.errstate(all="raise")

    def number(self, value: Fraction | int) -> Any:
        return float(value)

    def array(self, values: Array) -> Array:
        return values

    def identity(self, size: int) -> Array:
        return self.array(_build_identity(size))

    def pi(self) -> Any:
        return np.pi

    def function(self, name: str, values: Array) -> Array:
        """Apply the function `name`, a key of `FUNCTIONS`, to each entry of `values`."""
        result: Array = get_function(name).double(values)
        return result

    def log(self, values: Array) -> Array:
        if values.min() <= 0:
            raise Undefined("a logarithm of a number that is not positive")
        return self.function("log", values)

    def sqrt(self, values: Array) -> Array:
        if values.min() < 0:
            raise Undefined("a root of a negative number")
        return self.function("sqrt", values)

    def power(self, base: Array, exponent: Array) -> Array:
        if base.min() < 0 and ((base < 0) & (exponent % 1 != 0)).any():
            raise Undefined("a fractional power of a negative number")
        result: Array = base**exponent
        return result

    def det(self, matrices: Array) -> Array:
        return np.asarray(np.linalg.det(matrices))[..., None, None]

    def inverse(self, matrices: Array) -> Array:
        """Invert `matrices`; raise `SingularMatrixError` if two thirds of the digits are lost."""
        try:
            result = self._invert_matrices(matrices)
        except np.linalg.LinAlgError, ZeroDivisionError:
            raise SingularMatrixError from None
        if compute_max_norm(result) * compute_max_norm(matrices) > 10 ** (self.digits * 2 // 3):
            raise SingularMatrixError
        return result

    def _invert_matrices(self, matrices: Array) -> Array:
        return np.linalg.inv(matrices)

    def matrix_root(self, matrices: Array) -> Array:
        """Return the principal square roots of `matrices`, by the Denman-Beavers iteration."""
        root, inverse_root = matrices, self.identity(matrices.shape[-1])
        for _ in range(12 + self.digits.bit_length()):
            change = (self.inverse(inverse_root) - root) / 2
            root, inverse_root = root + change, (inverse_root + self.inverse(root)) / 2
            if compute_max_norm(change) * 10 ** (self.digits * 2 // 3) < compute_max_norm(root):
                break  # Each iteration doubles the correct digits.
        if compute_max_norm(root @ root - matrices) * 10**10 > compute_max_norm(matrices):
            raise Undefined("a root of a matrix that is not positive definite")
        return root


class Precise(Arithmetic):
    """Object arrays of decimals with `digits` digits. Invalid operations raise ArithmeticError."""

    def __init__(self, digits: int = 50) -> None:
        self.digits = digits
        #: The largest absolute decimal exponent of any constant, power or exponential so far.
        self.exponent_range = 0
        #: An upper bound on the rounding error of the finite differences so far.
        self.rounding_error = Decimal(0)

    def active(self) -> AbstractContextManager[Any]:
        traps = [decimal.InvalidOperation, decimal.DivisionByZero, decimal.Overflow]
        return decimal.localcontext(decimal.Context(self.digits, traps=[*traps, decimal.Underflow]))

    def number(self, value: Fraction | int) -> Any:
        self.exponent_range = max(
            self.exponent_range, max(abs(value.numerator), value.denominator).bit_length() // 3
        )
        return Decimal(value.numerator) / value.denominator

    def array(self, values: Array) -> Array:
        return values if values.dtype == object else _map_entries(Decimal, values.astype(float))

    def pi(self) -> Any:
        return _compute_pi(self.digits)

    def function(self, name: str, values: Array) -> Array:
        # Decimal's own exp and ln are the faster ones only at low precision.
        is_high_precision = name in ("exp", "log") and self.digits > 100
        overflows = name == "exp" and is_high_precision and compute_max_norm(values) > 10**6
        if name in _DECIMAL_FUNCTIONS and (overflows or not is_high_precision):
            result = _map_entries(_DECIMAL_FUNCTIONS[name], values)
        else:
            result = _map_entries(
                lambda value: _evaluate_with_mpmath(name, value, self.digits), values
            )
        return self._record_exponents(result) if name == "exp" else result

    def power(self, base: Array, exponent: Array) -> Array:
        if exponent.size == 1 and abs(exponent.item()) % 1 == 0.5:
            base, exponent = self.sqrt(base), 2 * exponent
        elif (exponent % 1).any() and base.min() > 0:
            return self.function("exp", exponent * self.log(base))
        return self._record_exponents(super().power(base, exponent))

    def _record_exponents(self, values: Array) -> Array:
        """Widen `exponent_range` to cover `values`, and return them."""
        self.exponent_range = max(
            self.exponent_range, *(abs(v.adjusted()) if v else 0 for v in values.flat)
        )
        return values

    def det(self, matrices: Array) -> Array:
        return _eliminate_columns(matrices, matrices.shape[-1])[1].reshape(
            *matrices.shape[:-2], 1, 1
        )

    def _invert_matrices(self, matrices: Array) -> Array:
        size = matrices.shape[-1]
        identities = np.broadcast_to(self.identity(size), matrices.shape)
        reduced, det = _eliminate_columns(np.concatenate([matrices, identities], axis=-1), size)
        if not det.all():
            raise ZeroDivisionError
        return reduced[..., size:].reshape(matrices.shape)


DOUBLE = Arithmetic()

_DECIMAL_FUNCTIONS: frozendict[str, Callable[[Decimal], Decimal]] = frozendict(
    exp=Decimal.exp,
    log=Decimal.ln,
    sqrt=Decimal.sqrt,
    sign=lambda value: Decimal(value > 0) - (value < 0),
)


@cache
def _build_identity(size: int) -> Array:
    return np.eye(size)


@cache
def _compute_pi(digits: int) -> Decimal:
    """Return π by the Gauss-Legendre iteration, which doubles the correct digits."""
    a, b, t = Decimal(1), 1 / Decimal(2).sqrt(), Decimal(1) / 4
    for k in range(digits.bit_length()):
        a, b, t = (a + b) / 2, (a * b).sqrt(), t - 2**k * ((a - b) / 2) ** 2
    return (a + b) ** 2 / (4 * t)


def _map_entries(function: Callable[[Any], Decimal], values: Array) -> Array:
    results = [function(value) for value in values.ravel().tolist()]
    return np.array(results, dtype=object).reshape(values.shape)


def _evaluate_with_mpmath(name: str, value: Decimal, digits: int) -> Decimal:
    with mpmath.workdps(digits + 5):
        return +Decimal(str(get_function(name).precise(mpmath.mpf(str(value)))))


def _eliminate_columns(matrices: Array, size: int) -> tuple[Array, Array]:
    """Run Gauss-Jordan elimination with row pivoting on the first `size` columns.

    Return the reduced `matrices` and the determinants of their leading square blocks.
    """
    rows = matrices.reshape(-1, *matrices.shape[-2:]).copy()
    batch = np.arange(len(rows))
    det: Array = np.full(len(rows), Decimal(1))
    for k in range(size):
        pivot_index = k + abs(rows[:, k:, k]).argmax(axis=1)
        pivot_row = rows[batch, pivot_index]
        rows[batch, pivot_index] = rows[:, k]
        pivot = pivot_row[:, k]
        det = det * np.where(pivot_index == k, pivot, -pivot)
        pivot_row = pivot_row / np.where(pivot == 0, np.array(Decimal(1)), pivot)[:, None]
        rows[:, :, k:] -= rows[:, :, k, None] * pivot_row[:, None, k:]
        rows[:, k] = pivot_row
    return rows, det
