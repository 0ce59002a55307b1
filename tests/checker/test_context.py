"""Definitions, premises and root causes, over several steps."""

import pytest

LEAST_SQUARES = r"""Let $X \in \mathbb{R}^{m \times n}$ have full column rank,
$y \in \mathbb{R}^m$ and $w \in \mathbb{R}^n$. Define
$$L(w) = \|Xw - y\|^2.$$
Then
$$\nabla_w L(w) = GRADIENT.$$
Setting the gradient to zero gives
$$EQUATIONS,$$
so
$$w = SOLUTION.$$
"""
SQUARES = r"Let $A, B \in \mathbb{R}^{n \times n}$ and $x \in \mathbb{R}^n$. Then "


def format_least_squares(gradient, equations, solution):
    text = LEAST_SQUARES.replace("GRADIENT", gradient).replace("EQUATIONS", equations)
    return text.replace("SOLUTION", solution)


def test_a_solved_form_is_checked_against_its_premise(list_verdicts):
    start = r"2 X^T X w - 2 X^T y", r"X^T X w = X^T y"
    assert list_verdicts(format_least_squares(*start, r"(X^T X)^{-1} X^T y")) == ["proved"] * 3
    assert list_verdicts(format_least_squares(*start, r"X^T X X^T y")) == [
        "proved",
        "proved",
        "wrong",
    ]


def test_what_follows_from_a_wrong_step_names_it(check_text):
    text = format_least_squares(r"2 X^T X w + 2 X^T y", r"X^T X w = -X^T y", r"-(X^T X)^{-1} X^T y")
    _, wrong, *later = check_text(text).steps
    assert wrong.verdict == "wrong"
    assert [(step.verdict, step.cause) for step in later] == [("inherited", wrong.location)] * 2


def test_a_right_result_after_an_error_is_proved_with_a_note(check_text):
    text = format_least_squares(r"X^T X w - X^T y", r"X^T X w = X^T y", r"(X^T X)^{-1} X^T y")
    _, wrong, _, result = check_text(text).steps
    assert (wrong.verdict, result.verdict) == ("wrong", "proved")
    assert "wrong steps of line 5" in result.note


def test_a_wrong_solved_form_is_flagged_without_declarations(list_verdicts):
    text = r"""Define $$S(b) = (y - Xb)^T X X^T (y - Xb).$$ Setting $\nabla_b S$ to zero:
$$\nabla_b S = 2 X^T X X^T (Xb - y) = 0,$$ whence $$b = SOLUTION$$"""
    assert list_verdicts(text.replace("SOLUTION", "(X^T X)^{-1} X^T y"))[-1] == "proved"
    assert list_verdicts(text.replace("SOLUTION", "(X^T X X^T X)^{-1} X^T y"))[-1] == "wrong"


def test_a_function_defined_after_where_is_in_force_before_it(list_verdicts):
    text = r"""Let $a \in \mathbb{R}$. Write $p = s(2a)$, where $s(z) = 1/(1 + e^{-z})$. Then
$$\frac{dp}{da} = 2 p (1 - p)$$"""
    assert list_verdicts(text) == ["proved"]


@pytest.mark.parametrize("count", "NMK")
def test_the_limit_of_a_sum_is_a_number_whatever_its_letter(list_verdicts, count):
    text = r"$$\sum_{i=1}^N (x_i - m)^T v = \left(\sum_{i=1}^N x_i - N m\right)^T v$$"
    assert list_verdicts(text.replace("N", count)) == ["proved"]


def test_a_chain_step_is_checked_against_its_neighbour(list_verdicts):
    chain = r"$$(A + B)^2 = A^2 + 2AB + B^2 = A(A + 2B) + B^2$$"
    assert list_verdicts(SQUARES + chain) == ["wrong", "proved"]


def test_the_line_that_recovers_is_not_flagged(check_text):
    chain = r"$$(A + B)^2 = A^2 - AB + BA + B^2 = A^2 + AB + BA + B^2$$"
    wrong, recovery = check_text(SQUARES + chain).steps
    assert (wrong.verdict, recovery.verdict) == ("wrong", "proved")
    assert "returns to the true value" in recovery.note


def test_the_chain_rule_goes_through_definitions(list_verdicts):
    text = r"""Let $W \in \mathbb{R}^{m \times n}$, $x \in \mathbb{R}^n$, $t \in \mathbb{R}^m$.
Define $$z = W x, \qquad L = \frac12 \|z - t\|^2.$$ Then $$\nabla_x L = RIGHT$$"""
    assert list_verdicts(text.replace("RIGHT", "W^T (z - t)")) == ["proved"]
    assert list_verdicts(text.replace("RIGHT", "W^T (t - z)")) == ["wrong"]


@pytest.mark.parametrize(("factor", "verdict"), [("-2", "proved"), ("+2", "wrong")])
def test_a_dropped_constant(list_verdicts, factor, verdict):
    text = rf"""Let $x, y \in \mathbb{{R}}^n$. As a function of $x$,
$$\|x - y\|^2 = x^T x {factor} x^T y + \text{{const}}$$"""
    assert list_verdicts(text) == [verdict]


def test_a_covariance_is_positive_definite_by_a_reported_default(check_text):
    text = r"""Let $x \in \mathbb{R}^n$ and let $S \in \mathbb{R}^{n \times n}$ be a covariance.
Then $$\nabla_x x^T S^{-1} x = 2 S^{-1} x$$"""
    (step,) = check_text(text).steps
    assert step.verdict == "proved"
    assert any("covariance" in line and "line 1" in line for line in step.assumptions)


def test_a_stated_layout_binds(list_verdicts):
    text = r"""We use LAYOUT layout. Let $W \in \mathbb{R}^{m \times n}$ and $x \in \mathbb{R}^n$.
Then $$\frac{\partial Wx}{\partial x} = W$$"""
    assert list_verdicts(text.replace("LAYOUT", "numerator")) == ["proved"]
    assert list_verdicts(text.replace("LAYOUT", "denominator")) == ["wrong"]


def test_a_switch_of_layout_is_a_warning(check_text):
    text = r"""Let $W, V \in \mathbb{R}^{m \times n}$ and $x \in \mathbb{R}^n$. Then
$$\frac{\partial Wx}{\partial x} = W$$ and $$\frac{\partial Vx}{\partial x} = V^T$$"""
    (problem,) = check_text(text).problems
    assert (problem.level, "layout" in problem.message) == ("warning", True)


def test_a_wrong_differential_is_flagged_without_declarations(list_verdicts):
    text = r"Use the differentials $$\delta(\Sigma^{-1}) = \Sigma^{-2} \delta \Sigma$$"
    assert list_verdicts(r"Let $\Sigma$ be a covariance matrix. " + text) == ["wrong"]


@pytest.mark.parametrize(
    ("definitions", "true_claim", "false_claim"),
    [
        ("z := x_i$$ $$v_i := z y_i", r"\sum_{j=1}^n v_j = x^T y", "v_j = x_i y_j"),
        ("z := x_i$$ $$v_k := z y_k", "v_k = x_i y_k", "v_k = x_k y_k"),
        ("z := x_i", r"\sum_{i=1}^n z y_i = x^T y", r"\sum_{j=1}^n z y_j = x^T y"),
        (
            "z := x_i",
            r"\sum_{j=1}^n z y_j = z \sum_{j=1}^n y_j",
            r"\sum_{i=1}^n z y_i = \sum_{j=1}^n z y_j",
        ),
        ("z := x_i", r"\sum_{i=1}^n z^2 = x^T x", r"\sum_{i=1}^n z^2 = n z^2"),
    ],
)
def test_a_letter_binds_the_index_of_that_name_in_a_definition(
    list_verdicts, definitions, true_claim, false_claim
):
    prefix = rf"Let $x, y \in \mathbb{{R}}^n$. Define $${definitions}$$ Then "
    assert list_verdicts(f"{prefix}$${true_claim}$$") == ["proved"]
    assert list_verdicts(f"{prefix}$${false_claim}$$") == ["wrong"]


def test_a_sum_in_a_function_does_not_capture_an_index_of_its_argument(list_verdicts):
    text = r"""Let $x, y \in \mathbb{R}^n$. Define $$f(x_i) := \sum_{j=1}^n x_i x_j.$$
Then $$f(y_j) = RIGHT$$"""
    assert list_verdicts(text.replace("RIGHT", r"y_j \sum_{k=1}^n x_k")) == ["proved"]
    assert list_verdicts(text.replace("RIGHT", "x^T y")) == ["wrong"]
