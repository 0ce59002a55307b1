import pytest

from derivations.frontend.limits import MAX_FILE_BYTES, MAX_FORMULA_LENGTH

AFTER = "\n\n" + r"Let $A \in \mathbb{R}^{n \times n}$. Then $$(A^T)^T = A$$"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (r"\def\a{\a\a} $$\a = 1$$", "macros expand"),
        ("$$" + "(" * 500 + "x" + ")" * 500 + " = x$$", "nested"),
        ("$$x + " + "9" * 5000 + " = y + 1$$", "digits"),
        ("$$x = " + "y + " * MAX_FORMULA_LENGTH + "y$$", "characters long"),
        ("$$x + y = y + x\n\nThis display never ends", "never closed"),
    ],
    ids=["macros", "nesting", "digits", "length", "unclosed"],
)
def test_past_a_limit_the_rest_is_still_checked(check_text, text, reason):
    first, *_, last = check_text(text + AFTER, "a.tex").steps
    assert (first.verdict, last.verdict) == ("unchecked", "proved")
    assert reason in first.message


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.md", "$x = x$".encode("utf-16"), "NUL bytes"),
        ("a.md", b" " * (MAX_FILE_BYTES + 1), "exceeds the limit"),
        ("a.ipynb", b'{\n"cells": [', "not valid JSON at line 2"),
        ("a.ipynb", b"[1]", "not a Jupyter notebook"),
        ("a.ipynb", b'{"cells": [{"cell_type": "markdown"}]}', "not a Jupyter notebook"),
    ],
    ids=["utf-16", "size", "json", "structure", "version"],
)
def test_a_file_that_cannot_be_read_names_the_cause(check_text, name, data, cause):
    (problem,) = check_text(data, name).problems
    assert cause in problem.message


MALFORMED_TEXTS = [
    r"$$y = 1 + (x + 1)_{} + z$$",
    r"Let $T \in \mathbb{R}^{n \times n}$. Assume $p_i T_{ij} = p_j T_{ji}$. Then "
    r"$$\sum_i p_i T_{ij} = \sum_i p_j T_{ji} = p_j$$",
    r"$$\hat{x} = \tilde{}'\tilde{Y} X^T$$",
    r"$$\frac{\partial f}{\partial \pi} = \mathbb{E}[x]$$",
]


@pytest.mark.parametrize("text", MALFORMED_TEXTS)
def test_malformed_text_causes_no_internal_error(check_text, text):
    report = check_text(text + AFTER)
    assert report.steps[-1].verdict == "proved"


def format_network(layers):
    text = r"Let $A \in \mathbb{R}^{n \times n}$ and $x, y \in \mathbb{R}^n$. $$h_{0} := x$$"
    for k in range(1, layers + 1):
        text += rf" $$h_{{{k}}} := \tanh(A h_{{{k - 1}}})$$"
    text += rf" $$g_{{{layers}}} := y$$"
    for k in range(layers, 0, -1):
        text += (
            rf" $$g_{{{k - 1}}} := A^T (g_{{{k}}} - g_{{{k}}} \odot h_{{{k}}} \odot h_{{{k}}})$$"
        )
    return text + rf" Then $$\nabla_x y^T h_{{{layers}}} = g_{{0}}$$"


@pytest.mark.parametrize(("layers", "verdict"), [(6, "proved"), (20, "tested"), (200, "unchecked")])
def test_a_deep_network_falls_back_as_its_budget_runs_out(list_verdicts, layers, verdict):
    assert list_verdicts(format_network(layers)) == [verdict]
