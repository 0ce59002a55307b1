from fractions import Fraction

import mpmath
import numpy as np
import pytest

from numeric import DOUBLE, Precise, Undefined, sample
from numeric.functions import FUNCTIONS

S = sample((4, 4), "positive definite")
parametrize_arithmetic = pytest.mark.parametrize(
    "arithmetic", [DOUBLE, Precise()], ids=["double", "precise"]
)


@parametrize_arithmetic
def test_matrix_functions_agree_with_numpy(arithmetic):
    batch = np.stack([sample((4, 4), seed=seed) for seed in range(3)])
    with arithmetic.active():
        inverse, det = (
            arithmetic.inverse(arithmetic.array(batch)),
            arithmetic.det(arithmetic.array(batch)),
        )
        root = arithmetic.matrix_root(arithmetic.array(S)).astype(float)
    assert np.allclose(inverse.astype(float), np.linalg.inv(batch))
    assert np.allclose(det.astype(float).ravel(), np.linalg.det(batch))
    assert np.allclose(root @ root, S) and np.linalg.eigvalsh(root).min() > 0


@pytest.mark.parametrize("name", FUNCTIONS)
def test_precise_functions_agree_with_numpy(name):
    arithmetic, values = Precise(), np.array([[0.3, 0.7]]) + (name == "arccosh")
    with arithmetic.active():
        result = arithmetic.function(name, arithmetic.array(values))
    assert np.allclose(result.astype(float), getattr(np, name)(values), rtol=1e-14, atol=0)


def test_an_unknown_function_name_is_rejected():
    with pytest.raises(ValueError, match="gamma"):
        DOUBLE.function("gamma", np.ones((1, 1)))


def test_pi_has_all_its_digits():
    arithmetic = Precise(70)
    with arithmetic.active(), mpmath.workdps(80):
        assert abs(mpmath.mpf(str(arithmetic.pi())) - mpmath.pi) < 1e-67


@parametrize_arithmetic
@pytest.mark.parametrize(
    "operation",
    [
        lambda m: m.log(m.array(np.array([[-1.0]]))),
        lambda m: m.sqrt(m.array(np.array([[-1.0]]))),
        lambda m: m.power(m.array(np.array([[-2.0]])), m.array(np.array([[0.5]]))),
        lambda m: m.inverse(m.array(np.ones((2, 2)))),
        lambda m: m.matrix_root(m.array(-S)),
    ],
)
def test_a_point_outside_the_domain_is_refused(arithmetic, operation):
    with arithmetic.active(), pytest.raises(Undefined):
        operation(arithmetic)


@pytest.mark.parametrize("digits", [50, 300])
def test_a_fractional_power_keeps_its_digits(digits):
    arithmetic = Precise(digits)
    with arithmetic.active():
        base, third = (np.array([[arithmetic.number(x)]]) for x in (7, Fraction(1, 3)))
        assert abs(arithmetic.power(base, third) ** 3 - base).item() * 10 ** (digits - 3) < 1
        with pytest.raises(ArithmeticError):
            arithmetic.function("exp", base**40)
