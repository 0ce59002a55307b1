"""Settings files, and what each key does to a check."""

from pathlib import Path

import pytest

from derivations import check
from derivations.cli.main import main
from derivations.errors import UsageError

SQUARE = "Let $A, B \\in \\mathbb{R}^{n \\times n}$. Then\n"
NEEDS_SYMMETRY = SQUARE + r"$$(A + B)^\top = A + B^\top$$"
LET = "let = ['Let $A$ be symmetric']"


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_file(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return name


def check_verdicts(*paths):
    return [step.verdict for step in check(*paths).steps]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("derivations.toml", LET),
        ("derivations.toml", f"\ufeff{LET}\r\n"),
        ("pyproject.toml", f"[tool.derivations]\n{LET}"),
    ],
)
def test_declarations_hold_in_every_document_below(name, text):
    document = write_file("book/part/a.md", NEEDS_SYMMETRY)
    assert check_verdicts(document) == ["conditional"]
    write_file(name, text)
    assert check_verdicts(document) == ["proved"]


def test_the_nearest_settings_apply_unmerged():
    write_file("derivations.toml", LET)
    write_file("own/derivations.toml", "")
    write_file("python/pyproject.toml", "[tool.other]")
    documents = [write_file(f"{directory}/a.md", NEEDS_SYMMETRY) for directory in ("own", "python")]
    assert check_verdicts(*documents) == ["conditional", "proved"]


def test_macro_files():
    document = write_file("a.md", SQUARE + r"$$\flip{A B} = \flip{B} \flip{A}$$")
    assert check_verdicts(document) == ["unchecked"]
    write_file("style/macros.sty", r"\newcommand{\flip}[1]{\left(#1\right)^\top}")
    write_file("derivations.toml", "macros = ['style/macros.sty']")
    assert check_verdicts(document) == ["proved"]


@pytest.mark.parametrize(("layout", "verdict"), [("numerator", "proved"), ("denominator", "wrong")])
def test_a_layout_binds(layout, verdict):
    write_file("derivations.toml", f"layout = '{layout}'")
    text = r"""Let $A \in \mathbb{R}^{m \times n}$ and $x \in \mathbb{R}^n$. Then
        $$\frac{\partial (A x)}{\partial x} = A$$""".replace("        ", "")
    assert check_verdicts(write_file("a.md", text)) == [verdict]


def test_an_excluded_file_is_left_out_even_if_it_is_named():
    write_file("derivations.toml", "exclude = ['drafts/', '*.old.md', '!kept.old.md']")
    names = [write_file(n, "") for n in ("a.md", "a.old.md", "drafts/deep/b.md", "kept.old.md")]
    assert check(".").files == check(*names).files == ["a.md", "kept.old.md"]


def test_a_flag_overrides_min_checked():
    write_file("derivations.toml", "min-checked = 50")
    write_file("a.md", r"$$\int_0^1 t \, dt = \frac{1}{2}$$")
    assert main(["check", "."]) == 1
    assert main(["check", ".", "--min-checked", "0"]) == 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("exlude = []", "unknown key 'exlude'"),
        ("exclude = 'drafts'", "exclude must be a list"),
        ("let = [1]", "let must be a list"),
        (r'let = ["Let $\theta$ be positive"]', "single quotes"),
        ("layout = 'mixed'", "'numerator' or 'denominator'"),
        ("min-checked = true", "from 0 to 100"),
        ("min-checked = nan", "from 0 to 100"),
        ("baseline = ''", "a file name"),
        ("macros = ['absent.tex']", "absent.tex does not exist"),
        ("\nlet = ?", "line 2"),
    ],
)
def test_a_bad_setting_is_named(text, message):
    write_file("derivations.toml", text)
    with pytest.raises(UsageError, match=r"derivations\.toml: ") as error:
        check(write_file("a.md", ""))
    assert message in str(error.value)


def test_settings_that_are_not_a_table():
    write_file("pyproject.toml", "[tool]\nderivations = 1")
    with pytest.raises(UsageError, match="must be a table"):
        check(write_file("a.md", ""))
