"""Code against mathematics."""

import numpy as np
import pytest
import sympy as sp

from derivations import assert_computes, equation, matrices, norm, sizes, vectors
from derivations.errors import UsageError

n, m = sizes("n m")
A, S, x = matrices("A", m, n), matrices("S", n, n), vectors("x", n)
LOSS = norm(A * x) ** 2
PAPER = r"""
Let $\mathbf{X} \in \mathbb{R}^{n \times p}$, $\mathbf{y} \in \mathbb{R}^n$,
$\boldsymbol{\beta} \in \mathbb{R}^p$ and $\lambda > 0$. Define
\begin{align}
  \mathbf{r} &:= \mathbf{y} - \mathbf{X} \boldsymbol{\beta} \label{residual} \\
  J &:= \frac{1}{n} \|\mathbf{r}\|^2 + \lambda \|\boldsymbol{\beta}\|^2 \label{loss}
\end{align}
\begin{equation} K := \int_0^1 t \, dt \label{integral} \end{equation}
"""


@pytest.fixture
def paper(tmp_path):
    (path := tmp_path / "paper.tex").write_text(PAPER)
    return path


def test_trials_use_distinct_sizes():
    shapes = []

    def compute_loss(x, A):
        shapes.append(A.shape)
        return np.sum((A @ x) ** 2)

    assert_computes(compute_loss, LOSS)
    assert len(set(shapes)) >= 3
    assert {np.sign(rows - columns) for rows, columns in shapes} >= {-1, 1}


def test_a_gradient():
    assert_computes(lambda A, x: 2 * A.T @ A @ x, LOSS, gradient=x)
    assert_computes(lambda A, x: 2 * np.outer(A @ x, x), LOSS, gradient="A")


@pytest.mark.parametrize(
    "function",
    [
        lambda A, x: 2.001 * np.outer(A @ x, x),
        lambda A, x: -2 * np.outer(A @ x, x),
        lambda A, x: 2 * np.outer(x, A @ x),
        lambda A, x: 2 * np.outer(A @ x, x) + 1j,
        lambda A, x: np.full(A.shape, np.nan),
        lambda A, x: 0.0,
        lambda A, x: None,
    ],
)
def test_a_near_miss_fails_with_the_inputs_and_both_values(function):
    shown = r"(?s)A = array.*x = array.*the function gives.*the formula gives"
    with pytest.raises(AssertionError, match=shown):
        assert_computes(function, LOSS, gradient=A)


def test_the_hypotheses_hold_at_every_point():
    def apply_transpose(S, x):
        return S.T @ x

    assert_computes(apply_transpose, S * x, assuming=[sp.Q.symmetric(S)])
    with pytest.raises(AssertionError):
        assert_computes(apply_transpose, S * x)
    assert_computes(
        lambda S: 2 * np.log(np.diag(np.linalg.cholesky(S))).sum(),
        sp.log(sp.det(S)),
        assuming=[sp.Q.positive_definite(S)],
    )


def test_a_gradient_by_a_symmetric_matrix_is_checked_by_its_symmetric_part():
    form, symmetric = x.T * S * vectors("y", n), [sp.Q.symmetric(S)]
    assert_computes(lambda S, x, y: np.outer(y, x), form, gradient=S, assuming=symmetric)
    with pytest.raises(AssertionError):
        assert_computes(lambda S, x, y: np.outer(y, x), form, gradient=S)
    with pytest.raises(AssertionError):
        assert_computes(lambda S, x, y: 2 * np.outer(y, x), form, gradient=S, assuming=symmetric)


def test_arguments_name_the_parameters():
    assert_computes(np.matmul, A * x, arguments=[A, x])
    with pytest.raises(UsageError, match=r"\['A', 'x'\].*arguments="):
        assert_computes(lambda a, b: a @ b, A * x)


def test_an_exception_carries_the_inputs():
    with pytest.raises(ValueError, match="matmul") as error:
        assert_computes(lambda A, x: x @ A, A * x)
    assert error.value.__notes__[0].startswith("A = array")


def test_an_equation_has_its_definitions_unfolded(paper):
    def compute_loss(X, y, beta, lambda_, n, unused=None):
        assert lambda_ > 0
        return np.sum((y - X @ beta) ** 2) / n + lambda_ * beta @ beta

    def compute_gradient(X, y, beta, lambda_):
        return 2 * X.T @ (X @ beta - y) / len(y) + 2 * lambda_ * beta

    assert_computes(lambda X, y, beta: y - X @ beta, equation(paper, "residual"))
    assert_computes(compute_loss, equation(paper, "loss"))
    assert_computes(compute_gradient, equation(paper, "loss"), gradient="beta")


@pytest.mark.parametrize(
    ("name", "label", "message"),
    [
        ("paper.tex", "los", "its labels are: residual, loss, integral"),
        ("paper.tex", "integral", "cannot be used"),
        ("absent.tex", "loss", "cannot be read"),
    ],
)
def test_an_equation_that_is_missing_or_unusable(paper, name, label, message):
    with pytest.raises(UsageError, match=message):
        equation(paper.with_name(name), label)


def test_a_formula_that_is_nowhere_defined_does_not_pass():
    with pytest.raises(UsageError, match="not defined"):
        assert_computes(lambda x: 0.0, sp.log(-(norm(x) ** 2) - 1))


def test_a_gradient_by_a_symbol_that_is_not_there():
    with pytest.raises(UsageError, match="no symbol S"):
        assert_computes(lambda A, x: 0, LOSS, gradient=S)


def test_an_annotation_need_not_be_bound_at_run_time():
    def double_vector(x: NDArray) -> NDArray:  # noqa: F821
        return 2 * x

    assert_computes(double_vector, 2 * x)
    with pytest.raises(AssertionError, match="double_vector"):
        assert_computes(double_vector, 3 * x)
