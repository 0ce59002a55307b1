"""Each notation with a true claim and a near miss: only a correct parse distinguishes them."""

import pytest

DECLARATIONS = r"""Let $A, B \in \mathbb{R}^{n \times n}$, $W \in \mathbb{R}^{m \times n}$,
$x, y \in \mathbb{R}^n$ and $a, b \in \mathbb{R}$. Then
"""
CLAIMS = [
    (r"(AB)^\top", r"B^\top A^\top", r"A^\top B^\top"),
    (r"(AB)^{\mathsf T}", r"B^\intercal A^{\mathrm{T}}", r"A^\intercal B^{\mathrm{T}}"),
    (r"(AB)'", r"B'A'", r"A'B'"),
    (r"(AB)^{-T}", r"A^{-T} B^{-T}", r"B^{-T} A^{-T}"),
    (r"(AB)⁻¹", r"B⁻¹A⁻¹", r"A⁻¹B⁻¹"),
    (r"\left\lVert Wx \right\rVert_2^2", r"x^T W^T W x", r"2 x^T W^T W x"),
    (r"||x - y||^2", r"x^T x - 2 x^T y + y^T y", r"x^T x - x^T y + y^T y"),
    (r"\|W\|_F^2", r"\mathrm{Tr}(W^T W)", r"\mathrm{Tr}(W^T W)^2"),
    (r"\langle Ax, y \rangle", r"x \cdot (A^T y)", r"x \cdot (A^T x)"),
    (r"|aA|", r"a^n \det A", r"a \det A"),
    (r"\text{trace}[x y^T]", r"\sum_{i=1}^n x_i y_i", r"\sum_{i=1}^n x_i x_i"),
    (r"(AB)_{ij}", r"\sum_k A_{ik} B_{kj}", r"\sum_k B_{ik} A_{kj}"),
    (r"x \odot y", r"\operatorname{diag}(x) y", r"\operatorname{diag}(x) x"),
    (r"\text{vec}(AB)", r"(B^T \otimes I) \text{vec}(A)", r"(I \otimes B^T) \text{vec}(A)"),
    (r"\frac{\partial}{\partial x} x^T A x", r"(A + A^T) x", r"(A - A^T) x"),
    (r"\frac{\partial x^T A y}{\partial A}", r"x y^T", r"-x y^T"),
    (r"\nabla_x^2 (x^T A x)", r"A + A^T", r"A - A^T"),
    (r"\frac{d}{da} e^{ab}", r"b \exp(ab)", r"a \exp(ab)"),
    (r"\pdv{a} \tanh(ab)", r"b (1 - \tanh^2(ab))", r"b (1 + \tanh^2(ab))"),
    (r"\mathrm{d}(A^{-1})", r"-A^{-1} (\mathrm{d}A) A^{-1}", r"A^{-1} (\mathrm{d}A) A^{-1}"),
    (r"\left. \frac{d}{da} a^3 \right|_{a = b}", r"3 b^2", r"2 b^2"),
    (r"{A (B^T B)}^{-1} B^T", r"A B^{-1}", r"B^{-1} A"),
    (r"{a + b \over 2}", r"\tfrac12 a + b/2", r"\tfrac12 a - b/2"),
    (r"\underbrace{(a + b)^2}_{s}", r"a^2 + \boxed{2ab} + b^2", r"a^2 + \boxed{ab} + b^2"),
]  # fmt: skip


@pytest.mark.parametrize(("left", "right", "near_miss"), CLAIMS)
def test_a_notation_is_read(list_verdicts, left, right, near_miss):
    assert list_verdicts(f"{DECLARATIONS}$${left} = {right}$$") == ["proved"]
    assert list_verdicts(f"{DECLARATIONS}$${left} = {near_miss}$$") == ["wrong"]


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        (r"\int_0^1 a \, da = b", "integrals"),
        (r"\mathbb{E}[x] = y", "expectations"),
        (r"x^T A x \le x^T B x + y^T y", "inequalities"),
        (r"A x = \begin{pmatrix} a \\ b \end{pmatrix}", "written-out matrices"),
        (r"\mystery{A} x = y", r"\mystery is not known"),
        (r"(A x = y", "brackets"),
    ],
)
def test_what_is_not_read_is_unchecked_with_its_reason(check_text, formula, reason):
    unread, neighbour = check_text(f"{DECLARATIONS}$${formula}$$\n\n$$(A^T)^T = A$$").steps
    assert (unread.verdict, neighbour.verdict) == ("unchecked", "proved")
    assert reason in unread.message


def test_shapes_are_inferred_from_use(list_verdicts):
    assert list_verdicts(r"$$\nabla_w \|Xw - y\|^2 = 2 X^T (Xw - y)$$") == ["proved"]


def test_a_declaration_may_follow_its_step(list_verdicts):
    step = r"$$\nabla_x x^T A x = 2 A x$$ where $A \in \mathbb{R}^{n \times n}$"
    assert list_verdicts(step + " is symmetric.") == ["proved"]
    assert list_verdicts(step + ".") == ["conditional"]


def test_a_name_takes_a_new_shape_in_a_later_section(list_verdicts):
    text = r"""# One
Let $x \in \mathbb{R}$. Then $$(x + 1)^2 = x^2 + 2x + 1$$
# Two
Let $x \in \mathbb{R}^n$. Then $$\nabla_x x^T x = 2x$$"""
    assert list_verdicts(text) == ["proved", "proved"]


def test_a_transposed_letter_is_never_read_as_a_scalar(list_verdicts):
    text = r"Let $c \in \mathbb{R}$ and $u = c v$ and $c = v$. Then $$(I - u v^T) w = w - u^T v w$$"
    assert not {"proved", "tested"} & set(list_verdicts(text))


def test_an_evaluation_bar_acts_after_the_differential(list_verdicts):
    text = r"""Let $x, y \in \mathbb{R}^n$ and define $$L(x) = \exp(x^T x).$$ The differential is
$$\left. \mathrm{d} \log L(x) \right|_{x = y} = 2 y^T \mathrm{d}x$$"""
    assert list_verdicts(text) == ["proved"]


def test_a_sum_over_a_variable_is_printed_with_that_variable(check_text):
    (step,) = check_text(r"$$p(x) = \sum_z p(z) q(x, z)$$").steps
    assert step.latex == r"p(x) = \sum_z p(z) q(x, z)"
