"""What the notes refuse, and what they keep of a document."""

import re
from pathlib import Path

import pytest
from sympy import Q

from derivations import Derivation, check, kron, matrices, sizes, write_notes
from derivations.cli.main import main
from derivations.errors import UsageError, VerificationError
from derivations.notes.escaping import sanitize_math

LET = "Let $A \\in \\mathbb{R}^{n \\times n}$ and $x \\in \\mathbb{R}^n$.\n\n"
RIGHT = "$$\\nabla_x x^T A x = (A + A^T) x$$\n"
WRONG = "$$\\nabla_x x^T x = 3 x$$\n"

n = sizes("n")
A, B = matrices("A B", n, n)


@pytest.fixture
def render_notes(tmp_path):
    def render_notes(source, name="source.md", **options):
        if isinstance(source, str):
            (tmp_path / name).write_text(source)
            source = tmp_path / name
        write_notes(source, tmp_path / "notes.md", **options)
        return (tmp_path / "notes.md").read_text()

    return render_notes


@pytest.mark.parametrize("comment", ["", "<!-- derivations: ignore -->\n"])
def test_a_failing_step_is_refused_and_the_output_is_kept(comment, tmp_path, capsys):
    (tmp_path / "source.md").write_text(LET + comment + WRONG)
    (tmp_path / "notes.tex").write_text("earlier notes")
    assert main(["notes", str(tmp_path / "source.md"), "-o", str(tmp_path / "notes.tex")]) == 1
    assert "wrong" in capsys.readouterr().err
    assert (tmp_path / "notes.tex").read_text() == "earlier notes"
    assert len(list(tmp_path.iterdir())) == 2


def test_a_true_step_is_not_printed_as_a_mistake(render_notes):
    with pytest.raises(VerificationError, match="expect wrong"):
        render_notes(LET + "<!-- derivations: expect wrong -->\n" + RIGHT)


def test_a_documents_expected_mistake_gets_its_erratum(render_notes):
    text = render_notes(LET + "<!-- derivations: expect wrong -->\n" + WRONG)
    assert "**Erratum.** Equation (1) is false" in text
    assert "2 x." in text.split("should be")[1]


def test_the_source_is_not_overwritten_even_through_a_link(tmp_path):
    source = tmp_path / "source.md"
    source.write_text(LET + RIGHT)
    (tmp_path / "link.md").symlink_to(source)
    for output in (source, tmp_path / "link.md"):
        with pytest.raises(UsageError, match="not overwritten"):
            write_notes(source, output)
    assert source.read_text() == LET + RIGHT


def test_an_included_file_is_not_overwritten(tmp_path):
    (tmp_path / "main.tex").write_text("\\input{macros}\n" + LET + RIGHT)
    (tmp_path / "macros.tex").write_text("\\newcommand{\\R}{\\mathbb{R}}")
    with pytest.raises(UsageError, match="not overwritten"):
        write_notes(tmp_path / "main.tex", tmp_path / "macros.tex")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ridge", "-o", "notes.pdf"], "must end in"),
        (["ridge", "-o", "notes.md", "--fragment"], "--fragment"),
        (["ridge", "-o", "missing/notes.md"], "cannot be written"),
        (["missing.md", "-o", "notes.md"], "missing.md"),
        (["missing.py", "-o", "notes.md"], "missing.py"),
    ],
)
def test_bad_requests_get_a_message(arguments, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["notes", *arguments]) == 2
    assert message in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


def test_references_follow_the_new_numbers(render_notes):
    text = render_notes(
        LET + "\\[ x^T x = \\|x\\|^2 \\]\n"
        "\\begin{equation}\\label{eq:g} \\nabla_x x^T x = 2x \\end{equation}\nSee \\eqref{eq:g}.",
        "source.tex",
    )
    assert "See (2)." in text


def test_an_unchecked_step_keeps_its_sign_and_is_labelled(render_notes):
    text = render_notes(LET + "$$x^T A x = \\operatorname{tr}(A x x^T) \\le \\int_0^1 f(t) dt$$\n")
    assert r"\le" in text
    assert "Not checked: step 2 of (1)" in text


def test_a_style_may_not_merge_two_symbols(render_notes):
    source = "Let $\\mathbf{x} \\in \\mathbb{R}^n$ and $x \\in \\mathbb{R}$.\n\n"
    with pytest.raises(UsageError, match="would both be x"):
        render_notes(source + "$$x \\mathbf{x} = \\mathbf{x} x$$\n", vectors="plain")


def test_text_stays_text_in_markdown(render_notes):
    d = Derivation("<script>alert(1)</script>")
    d.say("[a](javascript:b) <img src=c> $\\href{javascript:d}{e}$ <!-- derivations: off -->")
    d.claim((A * B).T, B.T * A.T, "<b>} $")
    text = render_notes(d)
    assert not [part for part in ("<", "[a]", "\\href") if part in text]


@pytest.mark.parametrize(
    "latex",
    [r"\input{a}", r"\def\a{b}", "^^5cinput", "a}", "{a", "a % b", "a $ b", r"\left( a", "<b>"],
)
def test_sanitize_math_rejects_unsafe_latex(latex):
    assert sanitize_math(latex) is None


def test_chains_that_are_interleaved_are_not_joined(render_notes, tmp_path):
    d = Derivation()
    first = d.chain((A + B).T).equals(A.T + B.T)
    d.claim((A * B).T, B.T * A.T)
    first.equals(B.T + A.T)
    render_notes(d)
    assert check(tmp_path / "notes.md").counts == {"proved": 3}


def test_a_hypothesis_is_printed_from_where_it_holds(render_notes):
    d = Derivation()
    d.claim((A * B).T, B.T * A.T)
    d.assume(Q.symmetric(A), Q.symmetric(B))
    d.claim((A * B).T, B * A)
    before, after = render_notes(d).split(r"\tag{1}")
    assert "symmetric" not in before
    assert "$A$ and $B$ are symmetric" in after


def test_a_leading_kronecker_product_keeps_its_brackets(render_notes):
    d = Derivation()
    d.claim(kron(A, B) * kron(B, A), kron(A * B, B * A))
    assert r"(A \otimes B) (B \otimes A)" in render_notes(d)


def test_jupyter_shows_a_failing_step_with_its_erratum():
    d = Derivation()
    d.claim((A * B).T, A.T * B.T)
    shown = d._repr_markdown_()
    assert "(false)" in shown
    assert r"B^\top A^\top" in shown.split("Erratum")[1]


def test_the_examples_in_the_manual_run(tmp_path, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs" / "notes.md").read_text()
    monkeypatch.chdir(tmp_path)
    for example in re.findall(r"```python\n(.*?)```", manual, re.DOTALL):
        exec(example, {})
    assert check("quadratic.tex").counts == {"proved": 2}


def test_a_slide_loses_its_effects_and_keeps_its_steps(render_notes, tmp_path):
    rows = r"x^T A x &= \textcolor{red}{x^T A^T x} && \text{($x$ is real)} \\ \uncover<2->{&= %s}"
    text = render_notes(rf"{LET}\begin{{align*}}{rows % '(A x)^T x'}\end{{align*}}", "slides.tex")
    assert "not typeset" not in text
    assert check(tmp_path / "notes.md").counts == {"proved": 2}


def test_a_reason_may_hold_a_formula(render_notes, tmp_path):
    d = Derivation(assuming=[Q.symmetric(A)])
    d.claim((A * B).T, B.T * A, "since $A$ is symmetric")
    assert r"\text{(since $A$ is symmetric)}" in render_notes(d)
    assert check(tmp_path / "notes.md").counts == {"proved": 1}
