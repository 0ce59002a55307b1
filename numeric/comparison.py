"""Decide whether two computed values are equal, without an absolute tolerance."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from numeric.arithmetic import Arithmetic, Array, Precise, compute_max_norm
from numeric.differences import gradient

RELATIVE_TOLERANCE = 1e-9
DIGITS = 50
MAX_DIGITS = 4000

type Outcome = Literal["agree", "differ", "unclear"]
type Sides = Callable[[Arithmetic], tuple[Array, Array]]


@dataclass(frozen=True)
class Comparison:
    """The values `left` and `right`, and the `outcome` of comparing them. True if they agree."""

    outcome: Outcome
    left: Array
    right: Array

    def __bool__(self) -> bool:
        return self.outcome == "agree"

    @property
    def gap(self) -> Any:
        return compute_max_norm(self.left - self.right)


def compare(left: Array, right: Array, error: float = 0.0) -> Comparison:
    """Compare the doubles `left` and `right`, whose estimated absolute error is `error`."""
    scale = max(compute_max_norm(left), compute_max_norm(right))
    if not np.isfinite(gap := compute_max_norm(left - right)):
        return Comparison("unclear", left, right)
    if gap > RELATIVE_TOLERANCE * scale + 3 * error:
        return Comparison("differ", left, right)
    return Comparison("agree" if error <= 1e-5 * scale else "unclear", left, right)


def compare_precisely(sides: Sides, suspected_gap: float = 0.0) -> Comparison:
    """Evaluate `sides` at 50 digits or more, and compare the two values that it returns.

    Rounding error shrinks as the precision grows, and a real gap repeats. `suspected_gap` is the
    gap in double precision, if known; reproducing it saves an evaluation.
    """
    digits = DIGITS
    coarse = _evaluate_sides(sides, digits)
    if coarse.is_significant and _is_repeated(coarse.gap, suspected_gap):
        return coarse.to_comparison("differ")
    exponent_range = coarse.exponent_range
    if exponent_range > 4:  # A tiny term may have been lost beside a large one.
        digits += exponent_range + min(2 * exponent_range, 400)
        if digits > MAX_DIGITS:
            return coarse.to_comparison("unclear")
        coarse = _evaluate_sides(sides, digits)
    scale = max(compute_max_norm(coarse.left), compute_max_norm(coarse.right))
    if coarse.gap * 10 ** max(digits * 9 // 20, exponent_range + 15) <= scale:
        return coarse.to_comparison("agree")
    fine = _evaluate_sides(sides, digits + 30)
    if fine.is_significant and _is_repeated(fine.gap, coarse.gap):
        return fine.to_comparison("differ")
    return fine.to_comparison("agree" if fine.gap * 10**5 < coarse.gap else "unclear")


class _Evaluation(NamedTuple):
    """Both sides at one precision."""

    left: Array
    right: Array
    gap: Any
    exponent_range: int
    #: False if the gap is within the rounding error of a finite difference.
    is_significant: bool

    def to_comparison(self, outcome: Outcome) -> Comparison:
        return Comparison(outcome, self.left, self.right)


def _evaluate_sides(sides: Sides, digits: int) -> _Evaluation:
    arithmetic = Precise(digits)
    with arithmetic.active():
        left, right = sides(arithmetic)
        gap = compute_max_norm(left - right)
        return _Evaluation(
            left, right, gap, arithmetic.exponent_range, gap > arithmetic.rounding_error * 10**5
        )


def _is_repeated(gap: Any, previous_gap: Any) -> bool:
    """Return whether `gap` equals the non-zero `previous_gap` to three digits."""
    return bool(previous_gap) and abs(gap - type(gap)(previous_gap)) * 1000 < gap


def check_gradient(
    function: Callable[[Array], object], claimed: Callable[[Array], object], point: Array
) -> Comparison:
    """Compare finite differences of `function` (left) with `claimed` (right), both at `point`."""
    estimate = gradient(function, point)
    value = np.asarray(claimed(np.asarray(point, dtype=float)), dtype=float)
    if value.shape != estimate.value.shape:
        return Comparison("differ", estimate.value, value)
    # Subtracting nearby values of the function loses digits in proportion to its size.
    size = compute_max_norm(np.asarray(function(np.asarray(point, dtype=float)), dtype=float))
    rounding = 1e-12 * size / max(float(abs(np.asarray(point)).min()), 1e-2)
    return compare(estimate.value, value, estimate.error + rounding)
