"""The notes of each bundled derivation compile, and say what was checked."""

import re
import shutil
import subprocess

import nbformat
import pytest
from sympy import Q

from derivations import Derivation, check, matrices, sizes, tr, write_notes
from derivations.api.scripts import BUNDLED_SCRIPTS, load_derivations

CORRECT = [name for name in BUNDLED_SCRIPTS if name != "gaussian-differentials"]
needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")


def list_tex_warnings(path):
    """Return the errors and warnings of pdflatex on `path`, after two runs."""
    for _ in range(2):
        command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", path.name]
        process = subprocess.run(command, cwd=path.parent, capture_output=True, check=False)
    assert path.with_suffix(".pdf").exists()
    log = process.stdout.decode(errors="replace")
    return re.findall(r"^(?:!|Overfull|LaTeX Warning).*", log, re.MULTILINE)


@needs_tex
@pytest.mark.parametrize("name", BUNDLED_SCRIPTS)
def test_notes_compile_with_no_overfull_line(name, tmp_path):
    write_notes(name, tmp_path / "notes.tex")
    assert list_tex_warnings(tmp_path / "notes.tex") == []


@pytest.mark.parametrize("suffix", [".tex", ".md", ".ipynb"])
@pytest.mark.parametrize("name", CORRECT)
def test_notes_read_back_as_proved_or_given(name, suffix, tmp_path):
    notes = tmp_path / f"notes{suffix}"
    write_notes(name, notes)
    report = check(notes)
    assert [step.formula for step in report.steps if step.verdict not in ("proved", "given")] == []
    # A printed hypothesis such as N > n is one more given step, so count the claims.
    assert report.counts["proved"] == load_derivations(name)[0].check().claim_count
    assert report.problems == []


@pytest.mark.parametrize(
    ("vectors", "transpose", "expected"),
    [
        ("bold", "sans", r"\mathbf{X}^{\mathsf{T}} \mathbf{y}"),
        ("arrow", "prime", r"X' \vec{y}"),
        ("plain", "T", "X^T y"),
    ],
)
def test_a_style_changes_the_look_and_no_verdict(vectors, transpose, expected, tmp_path):
    notes = tmp_path / "notes.md"
    write_notes("least-squares", notes, vectors=vectors, transpose=transpose)
    assert expected in notes.read_text()
    assert check(notes).counts == load_derivations("least-squares")[0].check().counts


def test_a_style_reaches_the_prose_and_the_families(tmp_path):
    write_notes("gaussian-gradients", tmp_path / "notes.md", vectors="bold")
    text = (tmp_path / "notes.md").read_text()
    assert r"Only the last term depends on $\boldsymbol{\mu}$." in text
    assert r"\mathbf{x}_i" in text
    assert not re.search(r"(?<!\{)(\\mu|\\Sigma|x_)", text)


def test_expected_mistakes_become_errata(tmp_path):
    write_notes("gaussian-differentials", tmp_path / "notes.tex")
    text = (tmp_path / "notes.tex").read_text()
    assert text.count("Erratum") == text.count("(false)") == 5
    first = text.split("Erratum")[1]
    assert "counterexample" in first
    assert r"-\frac{N}{2} \log" in first.split("should be")[1]
    report = check(tmp_path / "notes.tex")
    assert report.ok
    assert sum(step.expected for step in report.steps) == 5


@pytest.mark.parametrize("suffix", [".md", ".ipynb"])
def test_errata_read_back_as_expected(suffix, tmp_path):
    write_notes("gaussian-differentials", notes := tmp_path / f"notes{suffix}")
    report = check(notes)
    assert report.ok and report.checked_count == report.claim_count


def test_the_notebook_is_valid_and_the_same_on_every_run(tmp_path):
    for name in ("a.ipynb", "b.ipynb"):
        write_notes("gaussian-gradients", tmp_path / name)
    nbformat.validate(nbformat.read(tmp_path / "a.ipynb", 4))
    assert (tmp_path / "a.ipynb").read_bytes() == (tmp_path / "b.ipynb").read_bytes()


@needs_tex
def test_two_fragments_go_into_one_document(tmp_path):
    for name in ("ridge", "kalman-gain"):
        write_notes(name, tmp_path / f"{name}.tex", fragment=True)
    (tmp_path / "book.tex").write_text(
        r"\documentclass{article}\usepackage{amsmath,amssymb}\usepackage[margin=1in]{geometry}"
        r"\begin{document}\input{ridge}\input{kalman-gain}\end{document}"
    )
    assert list_tex_warnings(tmp_path / "book.tex") == []


@needs_tex
def test_long_rows_break_inside_the_margin(tmp_path):
    n = sizes("n")
    A, B, C, M = matrices("A B C M", n, n)
    words = [a * b * c for a in (A, B, C) for b in (A, B, C) for c in (M, M.T)]
    whole = words[0]
    for word in words[1:]:
        whole = whole + word
    d = Derivation("Long rows", [Q.symmetric(A)])
    total = A + B + C
    d.chain(tr(total * total * (M + M.T))).equals(tr(whole), "multiply every bracket out")
    d.claim(whole, total * total * (M + M.T))
    write_notes(d, tmp_path / "notes.tex")
    assert list_tex_warnings(tmp_path / "notes.tex") == []
    assert check(tmp_path / "notes.tex").counts == {"proved": 2}


@needs_tex
def test_an_authors_text_stays_text_in_latex(tmp_path):
    source = tmp_path / "source.md"
    source.write_text(
        "# 100% of R&D #1\n\nTyped \\input{other} and a_b^c, naïve ∑ 雪.\n\n"
        "$$\\input{other} = ^^5cinput x$$\n\nLet $a, b \\in \\mathbb{R}$.\n\n"
        "$$" + " = ".join(["(a + b)^2", "a^2 + 2 a b + b^2"] * 6) + "$$\n"
    )
    write_notes(source, tmp_path / "notes.tex")
    text = (tmp_path / "notes.tex").read_text()
    assert r"\input" not in text
    assert "^^" not in text
    assert list_tex_warnings(tmp_path / "notes.tex") == []
