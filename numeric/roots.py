"""Root finding for underdetermined systems, by minimum-norm Gauss-Newton steps."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from numeric.arithmetic import DOUBLE, Arithmetic, Array, Undefined, compute_max_norm

#: Maps a matrix with one point in each row to a matrix with its residuals in each row.
type Residuals = Callable[[Array, Arithmetic], Array]

_STEP = 2.0**-17
_MAX_ITERATIONS = 30


class RootNotFoundError(Undefined):
    """The iteration did not converge to a regular root."""

    def __str__(self) -> str:
        return "no point was found at which the equations hold"


class Root(NamedTuple):
    """A root in double precision, with the pseudoinverse of the Jacobian there."""

    point: Array
    inverse_jacobian: Array


def find_root(residuals: Residuals, start: Array) -> Root:
    """Return a regular root of `residuals` near `start`; raise `Undefined` if none is found."""
    point, offsets = start, _STEP * np.eye(len(start))
    norms: list[float] = []
    trust_radius, predicted, stall_count = 0.5, 0.0, 0
    for _ in range(_MAX_ITERATIONS):
        values = residuals(np.vstack([point, point + offsets, point - offsets]), DOUBLE)
        residual, (forward, backward) = values[0], values[1:].reshape(2, len(start), -1)
        norms.append(norm := compute_max_norm(residual))
        if len(norms) > 5 and norm > 0.5 * norms[-6]:
            break
        if len(norms) > 1:  # The trust region grows while the linear model is accurate.
            trust_radius = (
                4 * trust_radius if abs(norm - predicted) < 0.05 * (norms[-2] - predicted) else 0.5
            )
        jacobian = (forward - backward).T / (2 * _STEP)
        step = _solve_minimum_norm(jacobian, residual)
        length, change = compute_max_norm(step), jacobian @ step
        if length < 1e-9:
            if norm > 1e-3 * compute_max_norm(forward - backward):
                break  # A least-squares point, not a root.
            return Root(point - step, np.linalg.pinv(jacobian, rcond=1e-7))
        stall_count = (
            stall_count + 1 if compute_max_norm(residual - change) > max(0.5 * norm, 1e-6) else 0
        )
        if stall_count == 2:  # These unknowns cannot move the residual to zero.
            break
        fraction = min(1, trust_radius / length)
        point, predicted = point - fraction * step, compute_max_norm(residual - fraction * change)
    raise RootNotFoundError


def _solve_minimum_norm(matrix: Array, target: Array) -> Array:
    """Solve `matrix` x = `target` by the smaller normal equations, damped for repeated rows."""
    is_wide = matrix.shape[0] < matrix.shape[1]
    gram = matrix @ matrix.T if is_wide else matrix.T @ matrix
    gram += (1e-10 * gram.diagonal().max() + 1e-100) * np.eye(len(gram))
    solution = np.linalg.solve(gram, target if is_wide else matrix.T @ target)
    return matrix.T @ solution if is_wide else solution


def refine(residuals: Residuals, root: Root, arithmetic: Arithmetic) -> Array:
    """Return `root` at the precision of `arithmetic`. Each iteration gains about eight digits."""
    point = arithmetic.array(root.point)
    if arithmetic is DOUBLE:
        return point
    inverse, previous_norm = arithmetic.array(root.inverse_jacobian), None
    for _ in range(arithmetic.digits // 4):
        values = residuals(point[None], arithmetic)[0]
        norm = compute_max_norm(values)
        if not norm or (previous_norm is not None and norm * 10 > previous_norm):
            break
        point, previous_norm = point - inverse @ values, norm
    if norm * 10 ** (arithmetic.digits * 9 // 20) > 1:
        raise RootNotFoundError
    return point
