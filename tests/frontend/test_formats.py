import json

import pytest

from derivations import check

LET = r"Let $A, B \in \mathbb{R}^{n \times n}$. Then" + "\n"
TRUE, FALSE = r"(AB)^T = B^T A^T", r"(AB)^T = A^T B^T"


def build_notebook(*cells):
    cells = [{"cell_type": kind, "metadata": {}, "source": text} for kind, text in cells]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 0})


@pytest.mark.parametrize(
    ("name", "display"),
    [
        *(("a.tex", rf"\begin{{{e}}} @ \end{{{e}}}") for e in ("equation", "align*", "multline")),
        ("a.tex", r"\[ \begin{split} @ \end{split} \]"),
        ("a.TEX", r"\( @ \)"),
        ("a.Rnw", "<<chunk>>=\nx$a = y$b\n@\n$$@$$"),
        ("a.tex", r"\def\beq{\begin{equation}} \def\eeq{\end{equation}} \beq @ \eeq"),
        ("a.md", "$$\n@\n$$"),
        ("a.md", "```math\n@\n```"),
        ("a.md", "```{math}\n:label: rule\n@\n```"),
        ("a.md", r"\\[ @ \\]"),
        ("a.md", "> $$@$$"),
        ("a.qmd", "$$@$$ {#eq-rule}"),
    ],
)
def test_each_way_to_write_a_display(list_verdicts, name, display):
    before, _, after = display.rpartition("@")
    assert list_verdicts(LET + before + TRUE + after, name) == ["proved"]
    assert list_verdicts(LET + before + FALSE + after, name) == ["wrong"]


@pytest.mark.parametrize(
    ("name", "hidden"),
    [
        ("a.tex", f"% ${FALSE}$"),
        ("a.tex", rf"\begin{{verbatim}} ${FALSE}$ \end{{verbatim}}"),
        ("a.tex", rf"\iffalse ${FALSE}$ \fi"),
        ("a.md", f"<!-- ${FALSE}$ -->"),
        ("a.md", f"`${FALSE}$`"),
        ("a.md", f"```python\n${FALSE}$\n```"),
        ("a.md", "It costs $5 = 500 cents, or $6 with tax."),
    ],
)
def test_comments_code_and_money_are_not_mathematics(list_verdicts, name, hidden):
    assert list_verdicts(f"{LET}$${TRUE}$$\n\n{hidden}\n", name) == ["proved"]


@pytest.mark.parametrize(
    "encode_text",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace(" ", "\N{NO-BREAK SPACE}").encode(),
        lambda text: ("Fréchet. " + text).encode("latin-1"),
    ],
)
@pytest.mark.parametrize("name", ["a.md", "a.tex"])
def test_files_as_people_save_them(check_text, encode_text, name):
    steps = check_text(encode_text(f"{LET}$${TRUE}$$\n$${FALSE}$$\n"), name).steps
    assert [(step.line, step.verdict) for step in steps] == [(2, "proved"), (3, "wrong")]


def test_a_notebook_gives_cell_and_line_and_its_code_is_not_read(check_text):
    text = build_notebook(
        ("markdown", LET), ("code", f"'${FALSE}$'"), ("markdown", f"\n$${FALSE}$$")
    )
    (step,) = check_text(text, "a.ipynb").steps
    assert (step.location.cell, step.line, step.verdict) == (3, 2, "wrong")


@pytest.mark.parametrize(
    ("preamble", "left"),
    [
        (r"\newcommand{\tp}[1]{(#1)^T}", r"\tp{AB}"),
        (r"\newcommand\tp[2][T]{(#2)^{#1}}", r"\tp{AB}"),
        (r"\newcommand{\tp}{A}\renewcommand{\tp}{(AB)^T}", r"\tp"),
        (r"\def\tp#1#2{(#1#2)^T}", r"\tp AB"),
        (r"\DeclarePairedDelimiter{\round}{(}{)}", r"\round*{AB}^T"),
    ],
)
def test_macros(list_verdicts, preamble, left):
    assert list_verdicts(f"{preamble}\n{LET}$${left} = B^T A^T$$", "a.tex") == ["proved"]


def test_a_chapter_takes_the_macros_of_its_main_file(tmp_path):
    (tmp_path / "book.sty").write_text(r"\newcommand{\tp}[1]{(#1)^T}")
    (tmp_path / "main.tex").write_text(r"\documentclass{book}\usepackage{book}\include{one}")
    (tmp_path / "one.tex").write_text(LET + r"$$\tp{AB} = B^T A^T$$")
    assert [step.verdict for step in check(tmp_path / "one.tex").steps] == ["proved"]


def test_an_input_from_outside_supplies_macros_only(tmp_path):
    (tmp_path / "private.tex").write_text(rf"\def\tp#1{{(#1)^T}} {LET} $${FALSE}$$")
    (course := tmp_path / "course").mkdir()
    (course / "a.tex").write_text(r"\input{../private}" + LET + r"$$\tp{AB} = B^T A^T$$")
    assert [step.verdict for step in check(course).steps] == ["proved"]
