"""The full and concise reports, and `explain`."""

from pathlib import Path

import pytest

LET = "Let $x \\in \\mathbb{R}^n$.\n\n"


def test_one_message_for_a_cause_with_its_effects_under_it(run_cli):
    lines = run_cli("check", "notes.md").splitlines()
    assert lines[0].startswith("notes.md:5:17: wrong: ")
    assert lines[1] == r"  5 | $$\nabla_x f(x) = 3 A x$$"
    assert lines[3].startswith("  With n = ")
    assert lines[4] == "  Try: 2 A x   (checked)"
    assert lines[5].startswith("  notes.md:7:19: inherited: ")
    assert "  A symmetric (line 1)" in lines
    assert "1 wrong, 1 inherited, 1 proved, 1 given, 1 unchecked." in lines[-2]


@pytest.mark.parametrize("padding", ["", "\t", "and so on " * 30])
def test_the_caret_stands_under_the_sign(padding, run_cli):
    Path("long.md").write_text(f"{LET}So {padding}$$\\nabla_x x^T x = 3 x$$ {padding}\n")
    source, caret = run_cli("check", "long.md").splitlines()[1:3]
    assert source[caret.index("^")] == "="
    assert len(source) <= 100


@pytest.mark.parametrize(("show", "count"), [("failures", 2), ("unchecked", 3), ("all", 5)])
def test_concise_has_a_line_for_each_step_shown(show, count, run_cli):
    *lines, closing = run_cli(
        "check", "notes.md", "--format", "concise", "--show", show
    ).splitlines()
    assert [line[:9] for line in lines] == ["notes.md:"] * count
    assert closing.startswith("Checked 3 of 4")


def test_escapes_come_only_from_the_colour_option(run_cli):
    Path("loud.md").write_text(f"{LET}\x1b[2J\u202e So $$\\nabla_x x^T x = 3 x$$\n")
    plain = run_cli("check", "loud.md")
    assert "wrong" in plain
    assert not {"\x1b", "\u202e"} & set(plain)
    assert "\x1b[1;31mwrong\x1b[0m" in run_cli("check", "loud.md", "--color", "always")


def test_explain_shows_the_reading_and_both_checks(run_cli):
    text = run_cli("explain", "notes.md:5")
    expected = [
        r"Written:  \nabla_x f(x) = 3 A x",
        r"Read as:  \frac{\partial f(x)}{\partial x} = 3 A x",
        "A is n×n",
        "Using:    f from line 3",
        "Assuming: A symmetric (line 1)",
        "Symbolic: ",
        "Numeric:  differs at 50 digits",
    ]
    assert [row for row in expected if row not in text] == []
