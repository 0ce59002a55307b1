"""Only findings that are not in the baseline fail."""

import json
from pathlib import Path

import pytest

from derivations.cli.main import main

LET = "Let $A, B \\in \\mathbb{R}^{n \\times n}$."
OLD = r"$$(A B)^\top = A^\top B^\top$$"
NEW = r"$$(A + B)^\top = A^\top - B^\top$$"
FILE = Path("known.json")


def write_document(name, *paragraphs):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("\n\n".join([LET, *paragraphs]))


def run_check(*arguments):
    return main(["check", "--baseline", str(FILE), *arguments])


def list_recorded_paths():
    return [entry["path"] for entry in json.loads(FILE.read_text())["findings"]]


@pytest.fixture(autouse=True)
def recorded_baseline(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_document("a.md", OLD)
    assert run_check(".", "--update-baseline") == 0


def test_the_format():
    entry = {"path": "a.md", "formula": OLD.strip("$")}
    assert json.loads(FILE.read_text()) == {"version": 1, "findings": [entry]}


def test_a_known_finding_may_move_and_be_laid_out_anew():
    write_document(
        "a.md", "# A new heading", "$$A + B = B + A$$", "$$\n(AB)^\\top\n  = A^\\top B^\\top\n$$"
    )
    assert main(["check", "."]) == 1
    assert run_check(".") == 0


@pytest.mark.parametrize("paragraphs", [[NEW], [NEW, OLD], [OLD, OLD]])
def test_a_new_finding_fails(paragraphs):
    write_document("a.md", *paragraphs)
    assert run_check(".") == 1


def test_a_new_mistake_in_a_chain_with_a_known_one_fails():
    write_document("a.md", r"$$(A B)^\top = A^\top B^\top = (B A)^\top$$")
    assert run_check(".", "--update-baseline") == 0
    write_document("a.md", r"$$(A B)^\top = A^\top B^\top = 2 (B A)^\top$$")
    assert run_check(".") == 1


def test_an_entry_belongs_to_its_file():
    write_document("b.md", OLD)
    assert run_check("b.md") == 1


def test_it_holds_from_any_directory(monkeypatch):
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    assert main(["check", "../a.md", "--baseline", f"../{FILE}"]) == 0


def test_each_document_uses_the_baseline_of_its_own_settings():
    write_document("a.md")
    write_document("book/b.md", NEW)
    Path("book/derivations.toml").write_text("baseline = 'own.json'")
    assert main(["check", "book", "--update-baseline"]) == 0
    assert main(["check", "a.md", "book/b.md"]) == 0


def test_an_entry_that_is_no_longer_needed_is_a_warning(capsys):
    write_document("a.md")
    assert run_check(".") == 0
    assert "match no finding" in capsys.readouterr().out


def test_an_update_keeps_what_it_did_not_check():
    write_document("b.md", NEW)
    assert run_check("b.md", "--update-baseline") == 0
    assert list_recorded_paths() == ["a.md", "b.md"]
    Path("a.md").write_bytes(b"\0")
    assert run_check(".", "--update-baseline") == 2
    assert list_recorded_paths() == ["a.md", "b.md"]


def test_an_update_drops_what_was_fixed_or_deleted():
    write_document("b.md", NEW)
    run_check(".", "--update-baseline")
    write_document("a.md")
    Path("b.md").unlink()
    assert run_check(".", "--update-baseline") == 0
    assert list_recorded_paths() == []


@pytest.mark.parametrize("update", [[], ["--update-baseline"]])
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{\n<<<<<<< HEAD", "not valid JSON at line 2"),
        ("[]", "not a baseline file"),
        ('{"version": 1, "findings": [{"path": 1}]}', "not a baseline file"),
        ('{"version": 2}', "has version 2"),
    ],
)
def test_a_bad_baseline_is_left_alone_and_the_report_is_written(text, message, update, capsys):
    FILE.write_text(text)
    capsys.readouterr()
    assert run_check(".", *update) == 2
    out = capsys.readouterr().out
    assert message in out
    assert "a.md:3:14: wrong" in out
    assert FILE.read_text() == text


def test_a_missing_baseline_explains_how_to_make_one(capsys):
    FILE.unlink()
    assert run_check(".") == 2
    assert "--update-baseline" in capsys.readouterr().out
