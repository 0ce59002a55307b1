from fractions import Fraction
from random import Random

import numpy as np
import pytest

from numeric import PROPERTIES, Constraints, Precise, sample
from numeric.sampling import apply_constraints, draw_parameters, draw_small_integers

SQUARE, COLUMN = (4, 4), (5, 1)
HOLDS = {
    "diagonal": (SQUARE, lambda A: np.array_equal(A, np.diag(np.diag(A)))),
    "upper triangular": (SQUARE, lambda A: np.array_equal(A, np.triu(A))),
    "lower triangular": (SQUARE, lambda A: np.array_equal(A, np.tril(A))),
    "idempotent": (SQUARE, lambda A: np.allclose(A @ A, A) and not np.allclose(A, A.T)),
    "symmetric": (SQUARE, lambda A: np.allclose(A, A.T)),
    "skew": (SQUARE, lambda A: np.allclose(A, -A.T)),
    "orthogonal": (SQUARE, lambda A: np.allclose(A.T @ A, np.eye(4))),
    "orthonormal columns": ((5, 3), lambda A: np.allclose(A.T @ A, np.eye(3))),
    "orthonormal rows": ((3, 5), lambda A: np.allclose(A @ A.T, np.eye(3))),
    "positive definite": (SQUARE, lambda A: np.allclose(A, A.T) and min(np.linalg.eigvals(A)) > 0),
    "positive determinant": (SQUARE, lambda A: np.linalg.det(A) > 0),
    "one-hot": (COLUMN, lambda x: sorted(x.flat) == [0, 0, 0, 0, 1]),
    "zero or one": (COLUMN, lambda x: set(x.flat) <= {0, 1}),
    "plus or minus one": (COLUMN, lambda x: set(x.flat) <= {-1, 1}),
    "unit norm": (COLUMN, lambda x: np.isclose(np.linalg.norm(x), 1)),
    "sums to one": (COLUMN, lambda x: np.isclose(x.sum(), 1)),
    "sums to zero": (COLUMN, lambda x: np.isclose(x.sum(), 0)),
}


@pytest.mark.parametrize("name", sorted(PROPERTIES))
def test_a_sample_has_its_property(name):
    shape, is_satisfied = HOLDS[name]
    assert all(is_satisfied(sample(shape, name, seed=seed)) for seed in range(5))


def test_a_symmetric_sample_may_be_indefinite():
    spectra = [np.linalg.eigvalsh(sample(SQUARE, "symmetric", seed=seed)) for seed in range(5)]
    assert any(spectrum[0] < 0 < spectrum[-1] for spectrum in spectra)


def test_a_positive_determinant_is_not_definiteness():
    drawn = [sample(SQUARE, "symmetric", "positive determinant", seed=seed) for seed in range(8)]
    assert np.linalg.det(drawn).min() > 0 > np.linalg.eigvalsh(drawn).min()


def test_the_rank_of_a_projection_varies():
    assert {round(np.trace(sample(SQUARE, "idempotent", seed=k))) for k in range(20)} == {1, 2, 3}


def test_the_seed_decides_the_sample():
    assert np.array_equal(sample(SQUARE, seed="a"), sample(SQUARE, seed="a"))
    assert not np.array_equal(sample(SQUARE, seed="a"), sample(SQUARE, seed="b"))


def test_an_unknown_property_is_named():
    with pytest.raises(ValueError, match="unknown property 'hermitian'"):
        sample(SQUARE, "hermitian")


def test_no_property_is_dropped_silently():
    with pytest.raises(ValueError, match="no sampler"):
        sample(SQUARE, "skew", "orthogonal")


def test_bounds_hold_for_every_entry():
    constraints = Constraints(lower_bound=Fraction(2), upper_bound=Fraction(3))
    value = apply_constraints(draw_parameters(Random(0), SQUARE, constraints), constraints)
    assert 2 < value.min() < value.max() < 3


def test_a_property_holds_to_the_digits_of_the_arithmetic():
    arithmetic, constraints = Precise(), Constraints(frozenset({"orthogonal"}))
    with arithmetic.active():
        Q = apply_constraints(
            arithmetic.array(draw_parameters(Random(0), SQUARE, constraints)),
            constraints,
            arithmetic,
        )
        assert abs(Q.T @ Q - arithmetic.identity(4)).max() < 1e-47


def test_a_small_matrix_is_whole_and_invertible():
    for seed in range(10):
        A = draw_small_integers(Random(seed), (2, 2))
        assert not (A % 1).any() and np.linalg.matrix_rank(A) == 2
