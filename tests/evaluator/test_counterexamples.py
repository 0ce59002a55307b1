"""The numeric check on its own."""

from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest

from derivations.budget import Budget
from derivations.evaluator.counterexamples import find_counterexample
from derivations.evaluator.results import Agreement, Counterexample
from derivations.logic.goals import Goal, Unknown, UnknownCause
from derivations.logic.properties import Property
from derivations.logic.propositions import Equality, HasProperty, Inequality
from derivations.terms.applications import Elementwise
from derivations.terms.builders import build_determinant, build_length, build_sum, build_trace
from derivations.terms.constants import build_identity, build_zero
from derivations.terms.sizes import Size
from derivations.terms.symbols import Symbol
from derivations.terms.term import ZERO, Number

n, m, p = (Size("n"),), (Size("m"),), (Size("p"),)
A, B, x, y = Symbol("A", (n, n)), Symbol("B", (n, n)), Symbol("x", (n, ())), Symbol("y", (n, ()))
a, b = Symbol("a"), Symbol("b")


def find_result_type(lhs, rhs, *constraints, premises=()):
    equalities = [Equality(premise, build_zero(premise.shape)) for premise in premises]
    return type(
        find_counterexample(Goal((*constraints, *equalities), Equality(lhs, rhs)), Budget())
    )


@pytest.mark.parametrize(
    ("lhs", "rhs"),
    [
        (2 * build_determinant(A), build_trace(A) ** 2 - build_trace(A * A)),  # true for n = 2
        (build_determinant(-A), -build_determinant(A)),  # true for odd n
        (build_length(n), build_length(m)),
        (a + Fraction(1, 10**12), a),
        (Elementwise("exp", -2000 - a**2), 2 * Elementwise("exp", -2000 - a**2)),
        (Elementwise("sqrt", a**2), a),
        (Elementwise("abs", a - 50), 50 - a),
        (Elementwise("log", a * b) + Elementwise("abs", a), Elementwise("log", a * b) + a),
    ],
)
def test_a_near_identity_is_refuted(lhs, rhs):
    assert find_result_type(lhs, rhs) is Counterexample


@pytest.mark.parametrize(
    ("lhs", "rhs"),
    [
        ((a + 10**20) - 10**20, a),
        (Elementwise("log", a * b), Elementwise("log", a) + Elementwise("log", b)),
        (build_trace(A * B - B * A), Number(0)),
    ],
)
def test_rounding_and_domains_refute_nothing(lhs, rhs):
    assert find_result_type(lhs, rhs) is Agreement


@pytest.mark.parametrize("sizes", [(n, m), (n, m, p)])
def test_two_sizes_take_every_pair_of_parities(sizes):
    total = build_sum(map(build_length, sizes))
    for pair, shifts in product(combinations(sizes, 2), product((0, 1), repeat=2)):
        first, second = (
            build_length(size) + shift for size, shift in zip(pair, shifts, strict=True)
        )
        assert find_result_type(total * Number(-1) ** (first * second), total) is Counterexample


@pytest.mark.parametrize("name", "bcdxyz")
def test_the_signs_of_two_scalars_are_independent(name):
    signed = a * Symbol(name)
    assert find_result_type(Elementwise("abs", signed), signed) is Counterexample
    assert find_result_type(Elementwise("abs", signed), -signed) is Counterexample


def test_points_meet_the_hypotheses():
    assert (
        find_result_type(A.T * A, build_identity(n), HasProperty(A, Property.ORTHOGONAL))
        is Agreement
    )
    assert find_result_type(A.T, A, HasProperty(A, Property.ORTHOGONAL)) is Counterexample


def test_a_bound_does_not_fix_a_binary_symbol():
    constraints = HasProperty(x, Property.ZERO_OR_ONE), Inequality(x, ZERO)
    assert find_result_type(x.T * x, build_length(n), *constraints) is Counterexample


def test_points_meet_the_premises():
    assert find_result_type(x, A.I * y, premises=[A * x - y]) is Agreement
    assert find_result_type(x, A * y, premises=[A * x - y]) is Counterexample


@pytest.mark.parametrize("definite", [False, True])
def test_the_stationary_point_of_a_covariance_is_found(definite):
    S, Y, X = Symbol("S", (m, m)), Symbol("Y", (n, m)), Symbol("X", (n, p))
    residuals = Y - X * (X.T * X).I * X.T * Y
    scatter, constraints = (
        residuals.T * residuals,
        [HasProperty(S, Property.POSITIVE_DEFINITE)] * definite,
    )
    premises = [S.I * scatter * S.I - build_length(n) * S.I]
    assert (
        find_result_type(build_length(n) * S, scatter, *constraints, premises=premises) is Agreement
    )
    assert find_result_type(S, scatter, *constraints, premises=premises) is Counterexample


def test_nothing_passes_where_nothing_is_defined():
    assert find_result_type(Elementwise("log", -1 - a**2), Elementwise("log", -1 - a**2)) is Unknown
    assert find_result_type((x * x.T).I, (x * x.T).I) is Unknown
    assert find_result_type(a, b, premises=[a**2 + 1]) is Unknown


def test_a_counterexample_is_small_precise_and_deterministic():
    results = [find_counterexample(Goal((), Equality(A * B, B * A)), Budget()) for _ in range(2)]
    first, second = (result.model.compute_values()[A] for result in results)
    assert results[0].is_precise and first.shape == (2, 2) and not (first % 1).any()
    assert np.array_equal(first, second)


def test_an_exceeded_budget_gives_unknown():
    result = find_counterexample(Goal((), Equality(A * B, B * A)), Budget(1))
    assert result.cause is UnknownCause.RESOURCE_LIMIT
