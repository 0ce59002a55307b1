"""JSON, GitHub annotations and SARIF."""

import json
from pathlib import Path

import nbformat
import pytest

from derivations.diagnostics.check_result import CheckResult
from derivations.reports.github import render_github
from derivations.reports.options import DEFAULT_OPTIONS
from derivations.reports.sarif import render_sarif
from derivations.source import FileDiagnostic, SourceLocation

SPECIAL_FILENAME = "a,b: 100%\n::error::c.md"


def run_sarif(run_cli, path):
    return json.loads(run_cli("check", path, "--format", "sarif"))["runs"][0]


def build_result(message):
    return CheckResult(problems=[FileDiagnostic(SourceLocation("notes.md"), message)])


def test_json_has_every_step_and_problem(run_cli):
    report = json.loads(run_cli("check", "notes.md", "missing.md", "--format", "json"))
    given, wrong, inherited, proved, unchecked = report["steps"]
    assert report["version"] == 1
    assert [s["verdict"] for s in (given, proved, unchecked)] == ["given", "proved", "unchecked"]
    location = {"path": "notes.md", "cell": None, "line": 5, "column": 17}
    assert inherited["cause"] == location == {key: wrong[key] for key in location}
    assert wrong["repair"] == "2 A x"
    assert wrong["counterexample"].keys() == {"sizes", "values", "left", "right"}
    assert [problem["path"] for problem in report["problems"]] == ["missing.md"]
    assert report["summary"]["claims"] == 4
    assert report["summary"]["tested"] == 0


def test_github_escapes_properties_and_messages(run_cli):
    Path("notes.md").rename(SPECIAL_FILENAME)
    wrong, inherited, summary = run_cli(
        "check", SPECIAL_FILENAME, "--format", "github"
    ).splitlines()
    properties, message = wrong.removeprefix("::error ").split("::")
    assert properties.split(",") == [
        "file=a%2Cb%3A 100%25%0A%3A%3Aerror%3A%3Ac.md",
        "line=5",
        "col=17",
        "title=derivations (wrong)",
    ]
    assert message.endswith("%0ATry: 2 A x")
    assert inherited.startswith("::error ")
    assert summary.startswith("Checked")


def test_github_leaves_colons_and_commas_in_a_message():
    command = render_github(build_result("a, b: %0A\n::error::c"), DEFAULT_OPTIONS).splitlines()[0]
    assert command.endswith("::a, b: %250A%0A::error::c")


def test_sarif_quotes_paths_and_names_its_rules(run_cli):
    Path("notes.md").rename("a b#1.md")
    log = run_sarif(run_cli, "a b#1.md")
    assert [result["ruleId"] for result in log["results"]] == ["wrong", "inherited"]
    assert {"wrong", "inherited"} <= {rule["id"] for rule in log["tool"]["driver"]["rules"]}
    assert log["results"][0]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%20b%231.md"},
        "region": {"startLine": 5, "startColumn": 17},
    }


def test_sarif_doubles_braces(run_cli):
    Path("det.md").write_text(r"Let $X$ be invertible. $$\nabla_X \log \det X = -X^{-T}$$")
    (result,) = run_sarif(run_cli, "det.md")["results"]
    assert result["message"]["text"].endswith(r"Try: X^{{-\top}}")


@pytest.mark.parametrize(
    ("message", "text"),
    [
        ("x_{0}", "x_{{0}}"),
        ("[A B](1)", "[A B] (1)"),
        (r"\Sigma = [1 2; 3 4]", r"\Sigma = [1 2; 3 4]"),
    ],
)
def test_sarif_escapes_only_placeholders_and_links(message, text):
    (result,) = json.loads(render_sarif(build_result(message), DEFAULT_OPTIONS))["runs"][0][
        "results"
    ]
    assert result["message"] == {"text": text}


def test_a_fingerprint_survives_edits_elsewhere(run_cli):
    before = [result["partialFingerprints"] for result in run_sarif(run_cli, "notes.md")["results"]]
    Path("notes.md").write_text("# Title\n\n" + Path("notes.md").read_text())
    assert [
        result["partialFingerprints"] for result in run_sarif(run_cli, "notes.md")["results"]
    ] == before
    assert before[0] != before[1]


def test_a_position_in_a_notebook_goes_into_the_message(run_cli):
    cell = nbformat.v4.new_markdown_cell(Path("notes.md").read_text())
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), "notes.ipynb")
    first = run_cli("check", "notes.ipynb", "--format", "github").splitlines()[0]
    assert "line=1,col=1,title=derivations (wrong)::cell 1, line 5: " in first
