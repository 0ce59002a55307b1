"""What each command does. Each returns the exit code."""

import os
import re
import sys
from argparse import Namespace
from pathlib import Path

from derivations.checker.driver import check_argument
from derivations.cli.progress import show_progress
from derivations.diagnostics.check_result import CheckResult, build_error_result, merge_results
from derivations.errors import UsageError, VerificationError, report_internal_error
from derivations.frontend.limits import MAX_NOTEBOOK_BYTES
from derivations.reports import FORMATS
from derivations.reports.escaping import sanitize_text
from derivations.reports.options import Options
from derivations.source import FileDiagnostic, SourceLocation
from derivations.workspace.runner import Workspace, raise_recursion_limit
lazy from derivations.api.derive import derive
lazy from derivations.api.notes import write_notes
lazy from derivations.api.scripts import DEFAULT_NAMES, load_derivations
lazy from derivations.diagnostics.baseline import Baseline
lazy from derivations.reports.explain import render_explanation

_NOTEBOOK_POSITION = r"(?i)(.+\.ipynb):(?:cell ?)?(\d{1,9}):(\d{1,9})(?::\d+)?:?"
_FILE_POSITION = r"(.+?)():(\d{1,9})(?::\d+)?:?"


def run_command(options: Namespace) -> int:
    """Run `options.command`. An exception becomes one line on standard error."""
    try:
        if sys.stdout is None:
            raise UsageError("standard output is closed")
        with raise_recursion_limit():
            return _COMMANDS[options.command](options)
    except BrokenPipeError:
        raise
    except Exception as error:
        print(f"derivations: {sanitize_text(_describe_error(error))}", file=sys.stderr)
        return 1 if isinstance(error, VerificationError) else 2


def _describe_error(error: Exception) -> str:
    if isinstance(error, OSError):
        return f"{error.filename or 'output'}: {error.strerror}"
    return (
        str(error)
        if isinstance(error, UsageError | VerificationError)
        else report_internal_error(error)
    )


def _write_output(text: str) -> None:
    """Write `text` to standard output in UTF-8, whatever the locale."""
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode(errors="replace"))
    sys.stdout.buffer.flush()


def _should_use_color(color: str) -> bool:
    if color != "auto":
        return color == "always"
    is_terminal = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    return not os.environ.get("NO_COLOR") and (bool(os.environ.get("FORCE_COLOR")) or is_terminal)


def _print_report(result: CheckResult, options: Namespace, default_show: str) -> int:
    render = FORMATS[options.format]
    _write_output(
        render(result, Options(_should_use_color(options.color), options.show or default_show))
    )
    return 0 if options.exit_zero and result.exit_code == 1 else result.exit_code


def _run_check(options: Namespace) -> int:
    workspace, paths = Workspace(), [path for path in options.paths if path != "-"]
    if (reads_stdin := "-" in options.paths) and sys.stdin is None:
        raise UsageError("standard input is closed")
    with show_progress() as on_progress:
        results = [
            workspace.check_paths(paths, options.jobs or os.process_cpu_count() or 1, on_progress)
        ]
    if reads_stdin and not workspace.discover_files([]).is_excluded(options.stdin_filename):
        content = sys.stdin.buffer.read(MAX_NOTEBOOK_BYTES + 1)
        results.append(workspace.check_file(options.stdin_filename, content).result)
    result = merge_results(results)
    _apply_baselines(workspace, result, options)
    _require_coverage(
        workspace, result, Path(paths[0] if paths else options.stdin_filename), options.min_checked
    )
    return _print_report(result, options, "failures")


def _apply_baselines(workspace: Workspace, result: CheckResult, options: Namespace) -> None:
    documents: dict[Path, list[str]] = {options.baseline: []} if options.baseline else {}
    for path in result.files:
        if (
            baseline_path := options.baseline
            or workspace.config_loader.load_for_file(path).baseline
        ):
            documents.setdefault(baseline_path, []).append(path)
    if options.update_baseline and not documents:
        raise UsageError("--update-baseline needs --baseline FILE, or the setting `baseline`")
    for baseline_path, paths in documents.items():
        Baseline(workspace.file_system, baseline_path, paths).apply_to(
            result, options.update_baseline
        )


def _require_coverage(
    workspace: Workspace, result: CheckResult, path: Path, min_percent: float | None
) -> None:
    """Add a failure to `result` if it is below `min_percent`, by default the setting for `path`."""
    if min_percent is None:
        directory = path if workspace.file_system.is_directory(path) else path.parent
        min_percent = workspace.config_loader.load_for_directory(directory).min_checked
    if 100 * result.checked_count < min_percent * max(result.claim_count, 1):
        ratio = f"{result.checked_count} of {result.claim_count}"
        message = f"{ratio} claims were checked, and {min_percent:g}% must be"
        result.problems.append(
            FileDiagnostic(SourceLocation(str(path), line=0), message, "failure")
        )


def _run_audit(options: Namespace) -> int:
    results = []
    for source in options.sources or DEFAULT_NAMES:
        try:
            results += [
                check_argument(derivation.argument) for derivation in load_derivations(source)
            ]
        except UsageError as error:
            results.append(build_error_result(source, str(error)))
    return _print_report(merge_results(results), options, "all")


def _run_explain(options: Namespace) -> int:
    match = re.fullmatch(_NOTEBOOK_POSITION, options.position) or re.fullmatch(
        _FILE_POSITION, options.position
    )
    if not match:
        raise UsageError("give the position as PATH:LINE, or as PATH:CELL:LINE in a notebook")
    path, cell, line = match[1], int(match[2]) if match[2] else None, int(match[3])
    result = Workspace().check_file(path).result
    if errors := [problem for problem in result.problems if problem.level == "error"]:
        raise UsageError(f"{path}: {errors[0].message}")
    steps = [
        step for step in result.steps if (step.location.cell, step.location.line) == (cell, line)
    ]
    if not steps:
        locations = (step.location for step in result.steps)
        nearest = min(
            locations, key=lambda other: (other.cell != cell, abs(other.line - line)), default=None
        )
        hint = f"; the nearest is on {nearest.line_label}" if nearest else ""
        raise UsageError(f"no relation sign is at {options.position}{hint}")
    _write_output(
        "\n".join(
            render_explanation(step, Options(_should_use_color(options.color))) for step in steps
        )
    )
    return CheckResult(steps).exit_code


def _run_notes(options: Namespace) -> int:
    write_notes(
        options.source,
        options.output,
        fragment=options.fragment,
        vectors=options.vectors,
        transpose=options.transpose,
    )
    return 0


def _run_derive(options: Namespace) -> int:
    _write_output(sanitize_text(derive(options.function, options.wrt, options.let).markdown))
    return 0


_COMMANDS = frozendict(
    check=_run_check, audit=_run_audit, explain=_run_explain, notes=_run_notes, derive=_run_derive
)
