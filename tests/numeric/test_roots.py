import numpy as np
import pytest

from numeric import Precise, Undefined
from numeric.roots import find_root, refine


def compute_circle_residual(points, arithmetic):
    return (points * points).sum(axis=1, keepdims=True) - 2


def test_the_nearest_root_is_found_and_refined():
    root, arithmetic = find_root(compute_circle_residual, np.array([2.0, 2.0])), Precise()
    assert np.allclose(root.point, 1)
    with arithmetic.active():
        assert (
            abs(
                compute_circle_residual(
                    refine(compute_circle_residual, root, arithmetic)[None], arithmetic
                )
            ).max()
            < 1e-45
        )


def test_a_distant_root_of_a_linear_system_is_reached():
    assert np.allclose(find_root(lambda p, _: p - 100, np.zeros(3)).point, 100)


def test_equations_may_repeat():
    root = find_root(
        lambda p, m: np.hstack([compute_circle_residual(p, m)] * 3), np.array([2.0, 2.0])
    )
    assert np.allclose(root.point, 1)


def test_contradictory_equations_are_given_up_early():
    calls = []

    def compute_residuals(points, arithmetic):
        calls.append(points)
        return np.hstack([points - 1, points + 1])

    with pytest.raises(Undefined):
        find_root(compute_residuals, np.array([0.3]))
    assert len(calls) <= 3


def test_a_minimum_is_not_a_root():
    with pytest.raises(Undefined):
        find_root(lambda p, _: p * p + 1, np.array([0.7]))
