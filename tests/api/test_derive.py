"""`derive` ends in the form that a textbook gives, and `check` proves what it prints."""

import numpy as np
import pytest
import sympy as sp

from derivations import check, derive
from derivations.cli.main import main
from derivations.errors import UsageError, VerificationError

LET = r"$A, B, X \in \mathbb{R}^{n \times n}$, $x, a, b \in \mathbb{R}^n$ and $t \in \mathbb{R}$"

FORMS = [
    (r"x^T A x", "x", r"(A + A^T) x"),
    (r"\|A x - b\|^2", "x", r"2 A^\top (A x - b)"),
    (r"\sqrt{x^T x}", "x", r"\frac{1}{\sqrt{x^T x}} x"),
    (r"\frac{x^T A x}{x^T x}", "x", r"\frac{1}{x^T x} (A + A^T) x - \frac{2 x^T A x}{(x^T x)^2} x"),
    (r"\sum_{i=1}^n x_i \log x_i", "x", r"\log(x) + \mathbf{1}_n"),
    (
        r"a^T \log \operatorname{softmax}(x)",
        "x",
        r"a - (a^T \mathbf{1}_n) \operatorname{softmax}(x)",
    ),
    (r"x^T \log x", "x", r"\log(x) + \mathbf{1}_n"),
    (
        r"a^T \log \operatorname{sigmoid}(x)",
        "x",
        r"(\mathbf{1}_n - \operatorname{sigmoid}(x)) \odot a",
    ),
    (
        r"a^T \operatorname{relu}(x)",
        "x",
        r"\frac{1}{2} ((\mathbf{1}_n + \operatorname{sign}(x)) \odot a)",
    ),
    (r"a^T x - x^T a", "x", "0"),
    (r"\log \det X", "X", r"X^{-\top}"),
    (r"a^T X^{-1} b", "X", r"-X^{-T} a b^T X^{-T}"),
    (r"\operatorname{tr}(A X B)", "X", r"A^\top B^\top"),
    (r"\operatorname{tr}(X^3)", "X", r"3 (X^\top)^2"),
    (r"\operatorname{vec}(X)^T \operatorname{vec}(A)", "X", "A"),
    (r"\|A \odot X - B\|_F^2", "X", r"2 (A \odot (A \odot X - B))"),
    (r"\log \det(A + t B)", "t", r"\operatorname{tr}((A + t B)^{-1} B)"),
]


@pytest.mark.parametrize(("function", "variable", "expected"), FORMS)
def test_the_closed_form_is_simplified_and_reads_back_as_proved(
    function, variable, expected, tmp_path
):
    result = derive(function, variable, LET)
    assert result.latex == expected
    (tmp_path / "passage.md").write_text(result.markdown)
    assert check(tmp_path / "passage.md").counts == {"proved": len(result.steps)}


@pytest.mark.parametrize(
    ("function", "variable", "let", "expected"),
    [
        ("x^T A x", "x", "$A$ be symmetric", "2 A x"),
        (r"\|r\|^2", "x", LET + ", and let $r = A x - b$", r"2 A^\top (A x - b)"),
        (
            r"\sum_{i=1}^N (y_i - w^T x_i)^2",
            "w",
            r"$x_i, w \in \mathbb{R}^d$",
            r"-2 \sum_{i=1}^N (y_i - w^T x_i) x_i",
        ),
    ],
)
def test_declarations_are_used(function, variable, let, expected):
    assert derive(function, variable, let).latex == expected


@pytest.mark.parametrize(
    ("function", "variable"),
    [
        (r"\|A \tanh(x) - b\|^2", "x"),
        (r"\|A \operatorname{sigmoid}(x) - b\|^2", "x"),
        (r"\|B \tanh(X x + a) - b\|^2", "X"),
        (r"\det(X^T X + (X^T X - 2 A^T A))", "X"),
        (r"\frac{1}{2} \|B \operatorname{relu}(X x + a) - b\|^2", "X"),
        (r"-b^T \log \operatorname{softmax}(B \tanh(X x))", "X"),
        (r"\|x - X^T \tanh(X x)\|^2", "X"),
        (r"b^T (X X^T + t I)^{-1} b + \log \det(X X^T + t I)", "X"),
        (r"\frac{x^T a}{\|x\| \|a\|}", "x"),
    ],
)
def test_everyday_losses_read_back_as_proved(function, variable, check_text):
    result = derive(function, variable, LET)
    assert check_text(result.markdown).counts == {"proved": len(result.steps)}


def test_each_step_of_the_chain_is_named():
    text = derive(r"a^T X^{-1} X^T b + \log \det X", "X", LET).markdown
    rules = ("product rule", "Jacobi's formula", "differential of an inverse", "collect terms")
    assert [rule for rule in rules if rule not in text] == []


def test_sympy_in_and_out_agrees_with_finite_differences():
    X, A = sp.MatrixSymbol("X", 3, 3), sp.MatrixSymbol("A", 3, 3)
    gradient = derive(sp.Trace(A * X.I * X.T), X).gradient
    a, x, step = np.random.default_rng(0).normal(size=(3, 3, 3))
    named = {"A": sp.ImmutableMatrix(a), "X": sp.ImmutableMatrix(x)}
    value = gradient.xreplace({s: named[s.name] for s in gradient.atoms(sp.MatrixSymbol)}).doit()
    up, down = (np.trace(a @ np.linalg.inv(y) @ y.T) for y in (x + 1e-6 * step, x - 1e-6 * step))
    assert np.sum(np.array(value, float) * step) == pytest.approx((up - down) / 2e-6, rel=1e-5)


def test_it_reports_when_there_is_no_matrix_form():
    with pytest.raises(VerificationError, match="no closed form in matrix notation"):
        derive(r"\operatorname{tr}(X^k)", "X", LET)


@pytest.mark.parametrize(
    ("function", "variable", "message"),
    [
        ("A x", "x", "not a scalar"),
        ("a^T b", "x", "does not depend on x"),
        ("(x^T x", "x", "brackets"),
        ("", "x", "function is empty"),
        ("x^T x", "", "variable is empty"),
        ("x^T x", "x_1", "whole scalar, vector or matrix"),
        ("x^T x = 1", "x", "equals sign"),
        ("x^T x $$ and $$ a", "x", "cannot be parsed"),
        ("g(x)", "x", "not defined"),
    ],
)
def test_bad_requests_get_a_message(function, variable, message):
    with pytest.raises(UsageError, match=message):
        derive(function, variable, LET)


def test_the_command_takes_a_formula_that_starts_with_a_minus_sign(capsys):
    assert main(["derive", r"-\log\det X", "--wrt", "X", "--let", LET]) == 0
    assert r"= -X^{-\top}" in capsys.readouterr().out


def test_a_wrong_gradient_with_no_small_repair_gets_its_value(tmp_path):
    document = tmp_path / "notes.md"
    claim = rf"Let {LET}. $$\nabla_X \log \det(X^T A X + B) = %s$$"
    document.write_text(claim % "A B")
    (step,) = check(document).steps
    assert step.verdict == "wrong"
    assert "X^T A X + B" in step.repair
    document.write_text(claim % step.repair)
    assert check(document).counts == {"proved": 1}


def test_a_sum_whose_letter_is_a_label_in_a_definition_is_refused():
    with pytest.raises(UsageError, match="not defined"):
        derive(r"\sum_{k=1}^N z^2", "w", "$z = w^T x_k$")
