"""Central finite differences, extrapolated, with an estimate of their error."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from numeric.arithmetic import DOUBLE, Arithmetic, Array, Precise, compute_max_norm

STEP = 2.0**-7
_OFFSETS = STEP * np.array([1, -1, 1 / 2, -1 / 2, 1 / 4, -1 / 4])
# Richardson's weights on the differences at h, h/2 and h/4 cancel the h² and h⁴ terms.
_SIXTH_ORDER = np.array([1, -20, 64]) / 45
_FOURTH_ORDER = np.array([0, -1, 4]) / 3
_WEIGHTS = np.array([_SIXTH_ORDER, _SIXTH_ORDER - _FOURTH_ORDER]) / (2 * _OFFSETS[::2])


class Estimate(NamedTuple):
    """A derivative and an estimate of its absolute error."""

    value: Array
    error: float


def slope(along: Callable[[Array], Array], arithmetic: Arithmetic = DOUBLE) -> Estimate:
    """Return the derivative at 0 of `along`, which maps offsets to values along a first axis."""
    if isinstance(arithmetic, Precise):
        # The step is small enough to need no extrapolation, and allows three nested derivatives.
        step = arithmetic.number(1).scaleb(-(arithmetic.digits // 4))
        forward, backward = along(np.array([step, -step]))
        rounding = compute_max_norm(np.atleast_1d(forward)).scaleb(-arithmetic.digits) / step
        arithmetic.rounding_error = max(arithmetic.rounding_error, rounding)
        return Estimate((forward - backward) / (2 * step), 0.0)
    values = along(_OFFSETS)
    differences = values[::2] - values[1::2]
    value, correction = _WEIGHTS @ differences.reshape(3, -1)
    return Estimate(value.reshape(differences.shape[1:]), float(compute_max_norm(correction)))


def gradient(function: Callable[[Array], object], point: Array) -> Estimate:
    """Return the derivative of the NumPy `function` by each entry of `point`.

    The result has the shape of `point`, followed by the shape of the function's value.
    """
    point = np.asarray(point, dtype=float)
    # An entry is moved in proportion to its size, so that it does not leave its domain.
    scales = np.where(point == 0, 1, np.clip(abs(point), 1e-4, None)).ravel()
    directions = np.diag(scales).reshape(-1, *point.shape)

    def evaluate_offsets(offsets: Array) -> Array:
        values = np.array(
            [[function(point + t * direction) for direction in directions] for t in offsets]
        )
        return values / scales.reshape(-1, *[1] * (values.ndim - 2))  # type: ignore[no-any-return]

    value, error = slope(evaluate_offsets)
    return Estimate(value.reshape(point.shape + value.shape[1:]), error)
