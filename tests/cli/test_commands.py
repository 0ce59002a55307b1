"""The command line: exit codes, streams, signals, and directives."""

import io
import json
import os
import pty
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from derivations import check
from derivations.cli import commands, progress
from derivations.cli.main import main
from derivations.errors import ERROR_LOG_VARIABLE
from derivations.reports import FORMATS
from derivations.workspace import runner

LET = "Let $A, B \\in \\mathbb{R}^{n \\times n}$.\n"
TRUE = r"$$(A B)^\top = B^\top A^\top$$"
FALSE = r"$$(A B)^\top = A^\top B^\top$$"
ALSO_FALSE = r"$$(A + B)^\top = A^\top - B^\top$$"
UNCHECKED = r"$$\int_0^1 t \, dt = \frac{1}{2}$$"
PROGRAM = [sys.executable, "-m", "derivations"]


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("NO_COLOR", "FORCE_COLOR"):
        monkeypatch.delenv(name, raising=False)
    write_document("true.md", TRUE)
    write_document("false.md", FALSE)


@pytest.fixture
def run_cli(capsys):
    def run_cli(*arguments):
        code = main(arguments)
        return code, *capsys.readouterr()

    return run_cli


def write_document(name, *paragraphs):
    Path(name).write_text("\n".join([LET, *(f"{p}\n" for p in paragraphs)]), encoding="utf-8")
    return name


def list_claims(count):
    return [rf"$$({k} A B)^\top = {k} B^\top A^\top$$" for k in range(2, count + 2)]


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ("true.md", 0),
        ("false.md", 1),
        ("false.md --exit-zero", 0),
        ("absent.md", 2),
        ("absent.md false.md --exit-zero", 2),
    ],
)
def test_exit_codes(run_cli, arguments, code):
    assert run_cli("check", *arguments.split())[0] == code


@pytest.mark.parametrize(
    "arguments",
    ["", "check", "check . --jobs 0", "check . --min-checked 101", "check . --min-checked nan"],
)
def test_bad_usage(arguments, capsys):
    with pytest.raises(SystemExit) as stop:
        main(arguments.split())
    assert stop.value.code == 2
    assert "usage:" in capsys.readouterr().err


@pytest.mark.parametrize("name", FORMATS)
def test_an_unreadable_file_does_not_suppress_the_report(run_cli, name):
    Path("broken.ipynb").write_text("{")
    code, out, err = run_cli("check", "broken.ipynb", "false.md", "--format", name)
    assert (code, err) == (2, "")
    assert "not valid JSON" in out
    assert "false.md" in out


def test_a_concise_line_points_at_the_sign(run_cli):
    out = run_cli("check", "false.md", "--format", "concise")[1]
    assert out.startswith(f"false.md:3:{FALSE.index('=') + 1}: wrong: ")


def test_standard_input_is_read_in_the_format_of_its_name(run_cli, monkeypatch):
    def run_with_stdin(*arguments):
        data = io.BytesIO(f"{LET}% {FALSE}\n".encode())
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(data))
        return run_cli("check", "-", *arguments)

    code, out, _ = run_with_stdin()
    assert code == 1
    assert out.startswith("stdin.md:2:")
    assert run_with_stdin("--stdin-filename", "commented.tex")[0] == 0


@pytest.mark.parametrize(
    ("variables", "flag", "is_terminal", "has_color"),
    [
        ({}, "auto", False, False),
        ({"TERM": "xterm"}, "auto", True, True),
        ({"TERM": "dumb"}, "auto", True, False),
        ({"TERM": "xterm", "NO_COLOR": "1"}, "auto", True, False),
        ({"FORCE_COLOR": "1"}, "auto", False, True),
        ({"FORCE_COLOR": "1", "NO_COLOR": "1"}, "auto", False, False),
        ({"NO_COLOR": "1"}, "always", False, True),
        ({"FORCE_COLOR": "1"}, "never", True, False),
    ],
)
def test_color(run_cli, monkeypatch, variables, flag, is_terminal, has_color):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: is_terminal)
    assert ("\x1b[" in run_cli("check", "false.md", "--color", flag)[1]) == has_color


@pytest.mark.parametrize("name", ["full", "concise", "github"])
def test_a_document_cannot_inject_escape_sequences_or_workflow_commands(run_cli, name):
    file = write_document(
        "a\n::warning::b.md", FALSE + " \x1b[2J\u202e", "<!-- derivations: \x1b[2J -->"
    )
    out = run_cli("check", file, "--format", name)[1]
    assert "wrong" in out
    assert not {"\x1b", "\u202e"} & set(out)
    assert "\n::warning" not in out


@pytest.mark.parametrize(("min_percent", "code"), [("50", 0), ("50%", 0), ("51", 1)])
def test_min_checked(run_cli, min_percent, code):
    assert (
        run_cli("check", write_document("half.md", TRUE, UNCHECKED), "--min-checked", min_percent)[
            0
        ]
        == code
    )


def test_min_checked_fails_when_no_claim_is_left(run_cli):
    assert run_cli("check", write_document("empty.md"), "--min-checked", "1")[0] == 1


# Each case: the paragraphs, in which <...> is a comment; the exit code; a part of the report.
DIRECTIVES = [
    ([f"<ignore>\n{FALSE}", TRUE], 0, "1 proved, 1 ignored"),
    ([f"{FALSE} <ignore>", TRUE], 0, "1 proved, 1 ignored"),
    ([f"<ignore>\n{FALSE}", ALSO_FALSE], 1, "1 wrong, 1 ignored"),
    ([FALSE, "<ignore file>", FALSE], 0, "2 ignored"),
    (["<off>", FALSE, FALSE, "<on>", TRUE], 0, "1 proved, 2 ignored"),
    (["<off>", FALSE, "<on>", ALSO_FALSE], 1, "1 wrong, 1 ignored"),
    ([TRUE, "<off>", FALSE], 0, "1 proved, 1 ignored"),
    ([TRUE, "<on>"], 1, "has no 'off'"),
    ([f"<expect wrong>\n{FALSE}"], 0, "1 expected"),
    ([f"<expect wrong>\n{TRUE}"], 1, "but it is proved"),
    (["<given>\n$$A B = B A$$"], 0, "1 given"),
    (["Then $$(A + B)^\\top = A + B^\\top$$"], 1, "conditional"),
    (["<let $A$ be symmetric>", "Then $$(A + B)^\\top = A + B^\\top$$"], 0, "1 proved"),
    ([f"<ignore>\n{TRUE}"], 0, "is not needed"),
    ([TRUE, "<ignore>"], 1, "covers no step"),
    ([f"<ignroe>\n{TRUE}"], 1, "unknown comment 'ignroe'"),
]


@pytest.mark.parametrize(
    ("name", "opening", "closing"),
    [("a.tex", "% derivations: ", ""), ("a.md", "<!-- derivations: ", " -->")],
)
@pytest.mark.parametrize(("paragraphs", "code", "text"), DIRECTIVES)
def test_directives(run_cli, name, opening, closing, paragraphs, code, text):
    write_document(name, *(p.replace(">", closing).replace("<", opening) for p in paragraphs))
    result = run_cli("check", name)
    assert text in result[1]
    assert result[0] == code


def test_explain(run_cli):
    code, out, _ = run_cli("explain", "false.md:3")
    assert code == 1
    assert "wrong" in out
    assert run_cli("explain", "true.md:3:14:")[0] == 0  # As copied from a report.


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("explain true.md", "PATH:LINE"),
        ("explain true.md:1", "the nearest is on line 3"),
        ("explain absent.md:1", "cannot be read"),
        ("notes true.md -o absent/notes.md", "absent/notes.md"),
        ("check true.md --update-baseline", "needs --baseline"),
    ],
)
def test_a_request_that_cannot_be_met(run_cli, arguments, message):
    code, out, err = run_cli(*arguments.split())
    assert (code, out) == (2, "")
    assert message in err


def test_derive_takes_a_formula_that_starts_with_a_minus(run_cli):
    code, out, _ = run_cli(
        "derive", r"-x^\top{}y", "--wrt", "x", "--let", r"$x, y \in \mathbb{R}^n$"
    )
    assert code == 0
    assert "-y" in out


def test_audit_goes_on_after_an_unknown_name(run_cli):
    code, out, _ = run_cli("audit", "absent", "ridge", "--format", "json")
    report = json.loads(out)
    assert code == 2
    assert [problem["path"] for problem in report["problems"]] == ["absent"]
    assert "proved" in {step["verdict"] for step in report["steps"]}


def test_an_internal_error_is_one_line_and_is_logged(run_cli, monkeypatch):
    monkeypatch.setenv(ERROR_LOG_VARIABLE, "errors.log")
    monkeypatch.setattr(commands, "Workspace", lambda: 1 / 0)
    code, _, err = run_cli("check", ".")
    assert code == 2
    assert err.startswith("derivations: internal error (ZeroDivisionError")
    assert "Traceback" in Path("errors.log").read_text()


def test_jobs_give_the_same_report(run_cli, monkeypatch):
    monkeypatch.setattr(runner, "_MIN_PARALLEL_BYTES", 0)
    for k in range(6):
        write_document(f"{k}.md", *list_claims(k), FALSE, UNCHECKED)
    one, two = (run_cli("check", ".", "absent.md", "--format=json", f"--jobs={k}") for k in (1, 2))
    assert one == two
    assert len(json.loads(one[1])["steps"]) == 29


def test_progress_advances_within_a_file_and_across_files():
    updates = []
    check(write_document("a.md", TRUE, FALSE), "true.md", progress=lambda *now: updates.append(now))
    assert updates == sorted(updates)
    assert {(0.5, 2), (1, 2), (2, 2)} <= set(updates)


@pytest.mark.parametrize(("flags", "has_color"), [([], True), (["--color", "never"], False)])
def test_a_usage_error_follows_the_color_option(flags, has_color):
    environment = os.environ | {"FORCE_COLOR": "1"}
    process = subprocess.run([*PROGRAM, "check", *flags], env=environment, capture_output=True)
    assert process.returncode == 2 and b"usage:" in process.stderr
    assert (b"\x1b[" in process.stderr) == has_color


@pytest.mark.parametrize("is_terminal", [True, False])
def test_the_progress_bar_is_for_terminals(run_cli, monkeypatch, is_terminal):
    monkeypatch.setattr(progress, "_DELAY_SECONDS", -1)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    monkeypatch.setenv("TERM", "xterm")
    _, out, err = run_cli("check", write_document("one.md", TRUE, FALSE), "--format", "json")
    assert ("Checking" in err) == is_terminal
    assert len(json.loads(out)["steps"]) == 2


@pytest.mark.parametrize(
    ("arguments", "excluded_modules"),
    [
        ("--version", {"numpy", "sympy"}),
        ("check true.md false.md", {"sympy", "rich", "nbformat", "jinja2", "multiprocessing"}),
    ],
)
def test_only_what_is_needed_is_imported(arguments, excluded_modules):
    command = [sys.executable, "-X", "importtime", *PROGRAM[1:], *arguments.split()]
    lines = subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "derivations.cli.main" in imported
    assert not imported & excluded_modules


def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    process = subprocess.run([*PROGRAM, "check", "false.md"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (process.returncode, process.stderr) == (141, b"")


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_ctrl_c_ends_quietly(jobs):
    for k in range(200):
        write_document(f"{k}.md", *list_claims(100))
    controller, terminal = pty.openpty()
    with subprocess.Popen(
        [*PROGRAM, "check", ".", "--jobs", jobs],
        stdout=subprocess.PIPE,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm"},
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(terminal)
        output = b""
        while b"Checking" not in output:
            output += os.read(controller, 4096)
        os.killpg(process.pid, signal.SIGINT)
        with suppress(OSError):  # The terminal closes when the last process has ended.
            while chunk := os.read(controller, 4096):
                output += chunk
        os.close(controller)
        assert process.stdout.read() == b""
    assert process.returncode == 130
    assert b"Traceback" not in output
    assert b"\x1b[?25h" in output  # The cursor is back.


@pytest.mark.parametrize(("stream", "name"), [("stdin", "input"), ("stdout", "output")])
def test_a_closed_stream_is_named(stream, name, capsys, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, stream, None)
        assert main(["check", "-"]) == 2
    assert f"standard {name} is closed" in capsys.readouterr().err
