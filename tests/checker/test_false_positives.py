"""Equations that are not identities, and are no mistakes either."""

import itertools
import string

import pytest

from derivations.diagnostics.diagnostic import FAILING_VERDICTS

SQUARES = r"Let $A, B \in \mathbb{R}^{n \times n}$ and $x, b \in \mathbb{R}^n$. "
#: A vocabulary wide enough to hide a condition.
LONG_PROSE = (
    " ".join(map("q".join, itertools.product(string.ascii_lowercase[:14], repeat=2))) + ".\n\n"
)


@pytest.mark.parametrize(
    "text",
    [
        r"Suppose that $$AB = BA.$$",
        r"We solve the system $$Ax = b.$$",
        r"Repeat the update $$x = x - A^T (Ax - b).$$",
        r"It is tempting, but wrong, to write $$(AB)^T = A^T B^T.$$",
        r"Minimise subject to $$x^T A x = 1.$$",
        r"假设 $$AB = BA$$",
    ],
)
def test_a_premise_or_update_is_given(check_text, text):
    assert [step.verdict for step in check_text(SQUARES + text).steps] == ["given"]


def test_a_premise_is_used(list_verdicts):
    claim = r"Then $$(A + B)^2 = A^2 + 2AB + B^2$$"
    assert list_verdicts(SQUARES + r"Suppose that $AB = BA$. " + claim) == ["proved"]
    assert list_verdicts(SQUARES + claim) == ["wrong"]


def test_a_symbol_with_an_unparsed_definition_is_not_flagged(list_verdicts):
    text = SQUARES + r"Define $$B = \int_0^1 A \, dt.$$ Then $$(A + B)^2 = A^2 + 2AB + B^2$$"
    assert list_verdicts(text)[-1] == "unchecked"


@pytest.mark.parametrize(
    "text",
    [
        r"For an interval, $$CI(a + c \beta) = a + c CI(\beta)$$",
        r"The laws $$u^1_t = -K^1_t x^1_t \quad u^2_t = -K^2_t x^2_t$$ are optimal.",
        r"Hence $$\sum_n \sum_k y_{nk} \log p_k = \sum_k m_k \log p_k$$ with the counts.",
        r"$$\operatorname{tr}(V A^T A V^T) \\ \text{apply } tr(X X^T) = tr(X^T X)$$",
        r"Let $M = A + B$. In the next part $$x^T M x = x^T (A - B) x$$",
        r"$$\mathbb{H}(X) - \mathbb{H}(X|Y) = \mathbb{H}(X) + \mathbb{H}(Y) - \mathbb{H}(X, Y)$$",
        r"This is because $w_i^T w_j = 0, (i \neq j)$.",
    ],
)
def test_loose_writing_in_a_long_text_is_not_flagged(check_text, text):
    steps = check_text(LONG_PROSE + text).steps
    assert steps and not [step for step in steps if step.verdict in FAILING_VERDICTS]


def test_a_sign_error_in_a_long_text_is_still_flagged(list_verdicts):
    chain = r"$$\|x - y\|^2 = (x - y)^T (x - y) = x^T x - x^T y + y^T x + y^T y$$"
    assert list_verdicts(LONG_PROSE + "Expanding, " + chain) == ["proved", "wrong"]


def test_a_sign_error_outweighs_an_unparsed_definition(list_verdicts):
    text = LONG_PROSE + r"Let $x = \int f$. Then $$\|x - y\|^2 = (x - y)^T (x - y) = RIGHT$$"
    assert list_verdicts(text.replace("RIGHT", "x^T x + 2 x^T y + y^T y"))[-1] == "wrong"
    assert list_verdicts(text.replace("RIGHT", "x^T x + y^T y"))[-1] == "unchecked"


@pytest.mark.parametrize(
    "text",
    [
        r"Let $y \in \mathbb{R}$ be one-hot. Then $$y^2 + (1 - y) = y^2 - (1 - y)$$",
        r"It is zero only if $v = 0$. Then $$(u + v)^T w = u^T w - v^T w$$",
        r"Let $E(y) = X b$. Then $$E(X^T y) = E(X^T X b - X^T y)$$",
        r"Let $y \in \mathbb{R}^n$ and $E(z) = m$. Then $$E(y + 2 y) = E(y - 2 y)$$",
        r"Suppose $$C z = y.$$ Define $$z := C^{-1} y.$$ Hence $$y = X b - e$$",
        r"Minimise it subject to $g(x) = 0$. Then $$(a + g(x)) b = a b - g(x) b$$",
        r"Take $f(x) = x^2$. Now take the constant $f(x) = 1$. Then $$(x f(x))^2 = 1$$",
        r"Suppose $Ax = y$, for vectors $x$ and $y$. Then $$d\|Ax\|^2 = y^T A \, dx$$",
        r"It rests at $t = 0$, and $$(a + t)^2 = a^2 - 2 a t + t^2$$",
        r"So $$\text{const} + (a + x)^2 = \text{const} + a^2 + 3 a x + x^2$$",
        r"Let $$L = \nabla_x f(x_0)^T b + a^T b.$$ Then $$2 L = 2 a^T b$$",
    ],
)
def test_a_special_case_passes_nothing_false(check_text, text):
    assert check_text(text).steps[-1].verdict not in ("proved", "tested")


def test_a_constraint_on_a_function_is_no_definition(list_verdicts):
    text = r"Minimise it subject to $g(x) = 0$. Then $$(a + g(x)) b = a b SIGN g(x) b$$"
    assert list_verdicts(text.replace("SIGN", "+")) == ["proved"]
    assert list_verdicts(text.replace("SIGN", "-")) == ["unchecked"]


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        (
            r"Consider the system $$Ax = b.$$ Varied, it is $$\delta A \, x + RIGHT = \delta b$$",
            r"A \, \delta x",
            r"2 A \, \delta x",
        ),
        (
            r"Define $$J(w) = \sum_{i=1}^m (w^T x_i)^2.$$ One term is $$J_i(w) = (w^T x_i)^2.$$"
            r"Then $$\nabla_w J(w) = RIGHT (w^T x_i) x_i$$",
            r"2 \sum_{i=1}^m",
            r"\sum_{i=1}^m",
        ),
        (
            r"Let $x \in \mathbb{R}^n$, with $x_1 = 2$."
            r"Then $$\frac{\partial}{\partial x_1} (x_1^2 + x_1 x_2) = RIGHT + x_2$$",
            "2 x_1",
            "3 x_1",
        ),
        (
            r"Let $$p(x) = x^2 + 1.$$ Take a different polynomial $$p(x) = x^3 + 1.$$"
            r"Then $$p'(x) = RIGHT$$",
            "3 x^2",
            "2 x",
        ),
        (
            r"\begin{align} u &= \frac{1}{2}(x - v) & v &= \frac{1}{2}(x - u) \end{align}"
            r"Hence $$RIGHT v = x$$",
            "3",
            "4",
        ),
        (
            r"\begin{align} (a + b)^2 &= (a + b)(a + b) & (a - b)^2 &= (a - b)(a - b) \\"
            r"&= a^2 + 2ab + b^2 & &= a^2 RIGHT 2ab + b^2 \end{align}",
            "-",
            "+",
        ),
        (r"\begin{align} a + a &= 2a & (a - b)^2 = a^2 RIGHT 2ab + b^2 \end{align}", "-", "+"),
        (
            r"\begin{alignat}{2} (a + b)^2 &= a^2 + & 2ab + b^2 &= RIGHT + b^2 \end{alignat}",
            "a^2 + 2ab",
            "2ab",
        ),
        (
            r"Let $x \in \mathbb{R}^n$, $A \in \mathbb{R}^{n \times n}$ and $f(x) = Ax$."
            r"Then $$\frac{\partial f_i(x)}{\partial x_j} = RIGHT$$",
            "A_{ij}",
            "A_{ji}",
        ),
    ],
)
def test_a_step_is_checked_in_its_context(check_text, text, right, wrong):
    steps = check_text(text.replace("RIGHT", right)).steps
    assert steps[-1].verdict == "proved"
    assert not [step for step in steps if step.verdict in FAILING_VERDICTS]
    assert check_text(text.replace("RIGHT", wrong)).steps[-1].verdict not in ("proved", "tested")


@pytest.mark.parametrize(
    "text",
    [
        r"Let $y \in \mathbb{R}^p$. $$\sum_{j=1}^p y_j a_j = \sum_{j=p+1}^n y_j a_j$$",
        r"Let $x \in \mathbb{R}^n$ and $f = x_1 x_2$. Let $x_1 = 2$. So $$\partial_{x_2} f = 2$$",
        r"Let $f(w) = w^T w$. Then $$\frac{\partial f}{w} = 2 w$$",
    ],
)
def test_unclear_notation_is_unchecked(list_verdicts, text):
    assert list_verdicts(text) == ["unchecked"]


def test_what_follows_the_end_of_a_document_is_not_read(list_verdicts):
    text = "\\begin{document}\n$$a + a = 2a$$\n\\end{document}\n$$b + b = 2b$$\n"
    assert list_verdicts(text, "notes.tex") == ["proved"]
    guarded = text.replace(r"\end{document}", r"\ifshort\end{document}\fi")
    assert list_verdicts(guarded, "notes.tex") == ["proved", "proved"]


def test_a_let_directive_supplies_the_assumption(list_verdicts):
    claim = r"Then $$\nabla_x x^T A x = 2 A x$$"
    assert list_verdicts(SQUARES + claim) == ["conditional"]
    assert list_verdicts(SQUARES + "<!-- derivations: let $A$ be symmetric -->" + claim) == [
        "proved"
    ]


def test_a_premise_may_be_a_quantity_that_a_wrong_step_rewrote(list_verdicts):
    text = SQUARES + r"Suppose $Ax = b$. Then $$Ax - b = A^T x$$ and $$x^T A x = 2 x^T b$$"
    first, second = list_verdicts(text)
    assert first == "wrong" and second in FAILING_VERDICTS
