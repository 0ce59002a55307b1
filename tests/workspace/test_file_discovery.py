"""Which files a run checks."""

from pathlib import Path

import pytest

from derivations import check


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def create_files(*names, text=""):
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def test_a_directory_gives_its_documents_in_order():
    expected = ["a.tex", "b/c.Rmd", "b/d.qmd", "e.Rnw", "f.md"]
    create_files(*expected, "code.py", "notes.txt")
    assert check(".").files == expected


def test_hidden_and_installed_files_are_left_out_unless_named():
    skipped = [".a.md", ".ipynb_checkpoints/a.md", "node_modules/a.md", "env/a.md", "a.txt"]
    create_files(*skipped, "env/pyvenv.cfg")
    assert check(".").files == []
    assert check(*skipped).files == skipped


def test_gitignore_is_followed_as_git_does():
    create_files(".git/HEAD", "book/a.md", "book/a.out.md", "book/kept.out.md", "book/build/b.md")
    create_files(".gitignore", text="*.out.md\nbuild/\n")
    create_files("book/.gitignore", text="!kept.out.md\n")
    assert check(".").files == check("book").files == ["book/a.md", "book/kept.out.md"]
    assert check("book/a.out.md").files == ["book/a.out.md"]


def test_a_gitignore_outside_the_repository_has_no_effect():
    create_files(".gitignore", text="*.md")
    create_files("repository/.git/HEAD", "repository/book/a.md")
    assert check("repository/book").files == ["repository/book/a.md"]


def test_a_malformed_pattern_matches_nothing():
    create_files("a.md", "b.md")
    create_files(".gitignore", text="!\n\\\n[z-a]\nb.md\n")
    assert check(".").files == ["a.md"]


def test_external_and_cyclic_symlinks_are_skipped():
    create_files("book/a.md", "outside.md")
    for link, target in {"out.md": "../outside.md", "up": "..", "loop.md": "loop.md"}.items():
        Path("book", link).symlink_to(target)
    report = check("book")
    assert (report.files, report.problems) == (["book/a.md"], [])


def test_a_file_is_checked_once():
    create_files("a.md")
    assert check("a.md", ".", Path("a.md").resolve()).files == ["a.md"]


def test_a_main_file_brings_its_inputs_from_its_own_directory():
    create_files("book/main.tex", text=r"\input{parts/one} \input{../outside}")
    create_files("book/parts/one.tex", text=r"\input{two} \input{../main}")
    create_files("book/parts/two.tex", "book/unused.tex", "outside.tex")
    assert check("book/main.tex").files == [
        "book/main.tex",
        "book/parts/one.tex",
        "book/parts/two.tex",
    ]


def test_an_unreadable_directory_does_not_suppress_the_others(monkeypatch):
    create_files("closed/a.md", "open/a.md")
    iterdir = Path.iterdir

    def list_directory(path):  # Permissions would not stop root.
        if path.name == "closed":
            raise PermissionError(13, "Permission denied")
        return iterdir(path)

    monkeypatch.setattr(Path, "iterdir", list_directory)
    report = check(".")
    assert report.files == ["open/a.md"]
    assert [(p.location.path, p.level) for p in report.problems] == [("closed", "error")]


@pytest.mark.parametrize("name", ["absent/a.md", "a" * 300 + "/a.md", "loop/a.md"])
def test_a_path_that_leads_nowhere(name):
    Path("loop").symlink_to("loop")
    (problem,) = check(name).problems
    assert problem.message.startswith("cannot be read")
