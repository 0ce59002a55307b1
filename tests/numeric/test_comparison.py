from fractions import Fraction

import numpy as np
import pytest

from numeric import check_gradient, compare, compare_precisely, gradient, sample, slope


def to_matrix(value):
    return np.array([[value]])


@pytest.mark.parametrize("scale", [1e-200, 1.0, 1e200])
def test_there_is_no_absolute_tolerance(scale):
    assert compare(to_matrix(scale), to_matrix(scale * (1 + 1e-13)))
    assert compare(to_matrix(scale), to_matrix(scale * (1 + 1e-7))).outcome == "differ"


def test_a_large_error_or_an_infinity_decides_nothing():
    assert compare(to_matrix(1.0), to_matrix(1.01), error=0.1).outcome == "unclear"
    assert compare(to_matrix(np.inf), to_matrix(1.0)).outcome == "unclear"


def test_a_tiny_term_is_a_difference():
    def compute_sides(m):
        return to_matrix(m.number(1) + m.number(Fraction(1, 10**70))), to_matrix(m.number(1))

    assert compare_precisely(compute_sides).outcome == "differ"


def test_cancellation_is_no_difference():
    def compute_sides(m):
        third = m.number(1) / 3
        return to_matrix((third + m.number(10**60)) - m.number(10**60)), to_matrix(third)

    assert compare_precisely(compute_sides)


def test_a_derivative_lost_to_rounding_is_no_counterexample():
    def compute_sides(m):
        tiny = m.number(1).scaleb(-90)
        return to_matrix(slope(lambda t: 1 + tiny * t, m).value), to_matrix(tiny)

    assert compare_precisely(compute_sides, suspected_gap=1e-90).outcome == "unclear"


def test_the_error_estimate_bounds_the_error():
    x = sample((4, 1))
    value, error = gradient(lambda x: np.exp(3 * x).sum(), x)
    assert abs(value - 3 * np.exp(3 * x)).max() <= error < 1e-6


def test_a_jacobian_has_the_shape_of_the_point_first():
    A = sample((2, 3))
    assert np.allclose(gradient(lambda x: A @ x, np.ones(3)).value, A.T)


def test_a_gradient_is_told_from_its_near_misses():
    def is_satisfied(claimed):
        return bool(check_gradient(lambda X: np.linalg.slogdet(X)[1], claimed, sample((3, 3))))

    assert is_satisfied(lambda X: np.linalg.inv(X).T)
    assert not is_satisfied(np.linalg.inv)
    assert not is_satisfied(lambda X: 1.0001 * np.linalg.inv(X).T)
    assert not is_satisfied(lambda X: np.linalg.inv(X).T.ravel())
