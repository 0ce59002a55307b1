"""Plain SymPy expressions, as a user would pass them."""

import pytest
import sympy as sp
from sympy import Q

from derivations import Differential, Family, Grad, Hessian, check, has, matrices, unit, vec, verify

n, m = sp.symbols("n m", integer=True, positive=True)
A, B, X = sp.MatrixSymbol("A", n, n), sp.MatrixSymbol("B", n, n), sp.MatrixSymbol("X", m, n)
x, y, u = sp.MatrixSymbol("x", n, 1), sp.MatrixSymbol("y", n, 1), sp.MatrixSymbol("u", 1, 1)
a, (i, j), w = sp.Symbol("a"), sp.symbols("i j", integer=True), sp.IndexedBase("w")


def build_sum(term, index=i, start=0, size=n):
    return sp.Sum(term, (index, start, size - 1 + start))


@pytest.mark.parametrize(
    ("lhs", "rhs"),
    [
        (Grad(sp.Trace(A * B), A), B.T),
        (Grad((x.T * A * x)[0, 0], x), (A + A.T) * x),
        (Hessian(x.T * X.T * X * x, x), 2 * X.T * X),
        (Differential(A.I, A), -A.I * Differential(A) * A.I),
        (Grad(u * u, u), 2 * u),
        (sp.Derivative(a**3, a, 2), 6 * a),
        (sp.Trace(sp.HadamardProduct(A, B)), build_sum(A[i, i] * B[i, i])),
        (build_sum(x[i - 1, 0] * y[i - 1, 0], start=1), x.T * y),
        (build_sum(sp.KroneckerDelta(i, j) * x[j, 0], j), x[i, 0]),
        (build_sum(X[i, :].T * X[i, :], size=m), X.T * X),
        (Grad(build_sum(w[i] ** 2, start=1), w[j]), 2 * w[j]),
        (sp.Product(sp.exp(w[i]), (i, 1, n)), sp.exp(build_sum(w[i], start=1))),
        (vec(X * A * B), sp.KroneckerProduct(B.T, X) * vec(A)),
        (A.applyfunc(lambda t: t**2), sp.HadamardProduct(A, A)),
        (0.1 * A + 0.2 * A, 0.3 * A),
        (1 / 3 * A, A / 3),
    ],
    ids=str,
)
def test_sympy_classes_keep_their_semantics(lhs, rhs):
    assert verify(lhs, rhs).verdict == "proved"
    assert verify(lhs, 2 * rhs).verdict == "wrong"


@pytest.mark.parametrize(
    ("lhs", "rhs", "assumption"),
    [
        (Grad(sp.log(sp.det(A)), A), A.I, Q.positive_definite(A)),
        (A.T * A, sp.Identity(n), Q.orthogonal(A)),
        (A * B, B * A, Q.diagonal(A) & Q.diagonal(B)),
        (A * A * B, B * A * A, sp.Eq(A * B, B * A)),
        (A * A, A, has(A, "idempotent")),
        (sp.sqrt(a**2), a, a > 0.5),
        (sp.sqrt(a**2), -a, Q.nonpositive(a)),
    ],
    ids=str,
)
def test_an_assumption_is_needed_and_enough(lhs, rhs, assumption):
    assert verify(lhs, rhs, assuming=assumption).verdict == "proved"
    assert verify(lhs, rhs).verdict in ("wrong", "conditional")


@pytest.mark.parametrize(
    ("lhs", "rhs", "reason"),
    [
        (sp.Integral(a, a), a**2 / 2, "Integral is not supported"),
        (build_sum(w[i]), build_sum(w[i], start=1), "all count from 0"),
        (build_sum(w[i] * w[i - 1], start=1), build_sum(w[i] ** 2, start=1), "all count from 0"),
        (build_sum(x[i, 0], size=2), x[0, 0] + x[1, 0], "whole range"),
        (i * x[i, 0], x[i, 0], "two different things"),
        (sp.Dummy("t"), sp.Dummy("t"), "two different things"),
        (Grad(A, A), A, "more than two indices"),
        (Grad(sp.Trace(A), A * B), A, "must be by a symbol"),
        (Family("z", m), 0, "needs an index"),
    ],
)
def test_what_cannot_be_translated_is_unchecked(lhs, rhs, reason):
    result = verify(lhs, rhs)
    assert result.verdict == "unchecked" and reason in result.message


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: verify("A", A), TypeError, "not str"),
        (lambda: verify(A, None), TypeError, "not NoneType"),
        (lambda: verify(A, A, ["symmetric"]), ValueError, "not supported"),
        (lambda: verify(A, A, [Q.symmetric(A * B)]), ValueError, "only a symbol"),
        (lambda: has(A, "round"), ValueError, "unknown property"),
        (lambda: unit(1), TypeError, "indices"),
        (lambda: list(matrices("v", n, 1)), TypeError, "not iterable"),
    ],
)
def test_bad_input_is_explained(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_the_sides_of_a_document_step_are_sympy_expressions(tmp_path):
    path = tmp_path / "notes.md"
    path.write_text(r"Let $A, B \in \mathbb{R}^{n \times n}$. Then $$(AB)^\top = B^\top A^\top$$")
    (step,) = check(path).steps
    assert step.lhs.doit() == step.rhs.doit() == B.T * A.T


def test_an_inner_sum_shadows_the_variable_of_an_outer_one():
    nested = sp.Sum(sp.Sum(i, (i, 1, n)), (i, 1, m))
    assert verify(nested, m * sp.Sum(i, (i, 1, n))).verdict == "proved"
    assert verify(nested, n * sp.Sum(i, (i, 1, m))).verdict == "wrong"


def test_a_limit_that_depends_on_an_outer_index_is_unchecked():
    inner = sp.Sum(j, (j, 1, i))
    for lhs in (sp.Sum(inner, (i, 1, n)), sp.Sum(1 + inner, (i, 1, n)) - n):
        result = verify(lhs, n * inner)
        assert result.verdict == "unchecked" and "depends on the index i" in result.message
