"""The pytest plugin and `step_tests`, through pytest in a process of its own."""

import os
import re
import subprocess
import sys

import pytest

RIGHT = r"""Let $A, B \in \mathbb{R}^{n \times n}$. Then

$$(A B)^\top = B^\top A^\top$$

$$(A - B)^\top = A^\top - B^\top$$

$$\int_0^1 t \, dt = \frac{1}{2}$$
"""
WRONG = RIGHT.replace(r"\top - B", r"\top + B")


@pytest.fixture
def run_pytest(tmp_path):
    def run_pytest(files, *arguments):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text)
        command = [sys.executable, "-m", "pytest", "-v", "-rs", "--color=no", *arguments]
        # The plugin of Hypothesis would take most of the time.
        env = os.environ | {"PYTEST_ADDOPTS": "-p no:hypothesispytest"}
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    return run_pytest


def parse_outcomes(process):
    return dict(re.findall(r"(?m)^(\S+::.*?) (PASSED|FAILED|SKIPPED|XFAIL)", process.stdout))


def test_a_right_document_passes(run_pytest):
    process = run_pytest({"a.md": RIGHT}, "--derivations", "a.md", "-W", "error")
    assert process.returncode == 0, process.stdout
    assert list(parse_outcomes(process).values()) == ["PASSED", "PASSED", "SKIPPED"]
    assert re.search(r"a\.md:7:\d+: .*integral", process.stdout)


def test_one_changed_sign_fails_at_that_step(run_pytest):
    process = run_pytest({"a.md": WRONG}, "--derivations", "a.md")
    assert process.returncode == 1
    assert [k for k, v in parse_outcomes(process).items() if v == "FAILED"] == [
        "a.md::line 5, column 16"
    ]
    assert "a.md:5:16: wrong: " in process.stdout
    assert "Try: " in process.stdout


def test_it_works_under_xdist(run_pytest):
    process = run_pytest({"a.md": RIGHT, "b.md": WRONG}, "--derivations", "-n", "2")
    assert "1 failed, 3 passed, 2 skipped" in process.stdout


def test_one_step_can_be_chosen(run_pytest):
    process = run_pytest({"a.md": WRONG}, "--derivations", "a.md::line 3, column 14")
    assert parse_outcomes(process) == {"a.md::line 3, column 14": "PASSED"}


def test_a_main_file_brings_its_chapters(run_pytest):
    process = run_pytest(
        {"main.tex": r"\input{one}", "one.tex": WRONG}, "--derivations", "main.tex"
    )
    assert parse_outcomes(process)["one.tex::line 5, column 16"] == "FAILED"


def test_a_directory_follows_the_settings_and_the_comments(run_pytest):
    entry = r'{"path": "known.md", "formula": "(A - B)^\\top = A^\\top + B^\\top"}'
    files = {
        "derivations.toml": "exclude = ['drafts']\nbaseline = 'known.json'",
        "known.json": f'{{"version": 1, "findings": [{entry}]}}',
        "known.md": WRONG,
        "drafts/a.md": WRONG,
        "solved.md": "<!-- derivations: expect wrong -->\n" + RIGHT,
        "main.tex": r"\input{one}",
        "one.tex": RIGHT,
    }
    process = run_pytest(files, "--derivations")
    assert parse_outcomes(process)["known.md::line 5, column 16"] == "XFAIL"
    assert parse_outcomes(process)["solved.md::comments"] == "FAILED"
    assert "1 failed, 5 passed, 3 skipped, 1 xfailed" in process.stdout


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.ipynb": "{"}, "a.ipynb: is not valid JSON"),
        ({"a.md": RIGHT, "derivations.toml": "colour = 1"}, "unknown key 'colour'"),
    ],
)
def test_bad_input_is_an_error_without_a_traceback(run_pytest, files, message):
    process = run_pytest(files, "--derivations")
    assert process.returncode not in (0, 1, 5)
    assert message in process.stdout + process.stderr
    assert ".py:" not in process.stdout + process.stderr


def test_without_the_option_nothing_is_collected_or_loaded(run_pytest):
    test = """
import sys
def test():
    loaded = {name for name in sys.modules if name.startswith(("derivations", "numeric", "sympy"))}
    assert loaded == {"derivations", "derivations.pytest_plugin"}
"""
    assert parse_outcomes(run_pytest({"a.md": WRONG, "test_a.py": test})) == {
        "test_a.py::test": "PASSED"
    }


def test_a_derivation_in_python_is_one_test_for_each_step(run_pytest):
    test = """from derivations import Derivation, matrices, sizes, step_tests
n, m = sizes("n m")
A, B = matrices("A B", n, n)
d = Derivation()
d.claim(A * (A + B), A * A + A * B)
d.claim(A * B, B * A)
d.claim(A + B, A - B, expect="wrong")
d.claim(B * (A + B), B * A + B * B, expect="wrong")
test_d = step_tests(d)
"""
    process = run_pytest({"test_a.py": test})
    assert list(parse_outcomes(process).values()) == ["PASSED", "FAILED", "XFAIL", "FAILED"]
    assert "test_a.py:6:1: wrong" in process.stdout
