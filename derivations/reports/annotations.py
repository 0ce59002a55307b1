"""Diagnostics as the annotations on a file that a code host shows."""

from collections.abc import Iterator
from typing import NamedTuple

from derivations.diagnostics.check_result import CheckResult
from derivations.diagnostics.diagnostic import FAILING_VERDICTS
from derivations.reports.escaping import sanitize_text
from derivations.reports.messages import format_counterexample
from derivations.reports.options import Options
from derivations.source import SourceLocation

RULE_DESCRIPTIONS = frozendict(
    wrong="An error enters at this step",
    conditional="True only under a hypothesis that the text does not state",
    inherited="False, but follows from a wrong step",
    unchecked="Not understood, or out of budget",
    problem="A file, a comment or a setting needs attention",
)


class Annotation(NamedTuple):
    location: SourceLocation
    rule: str
    level: str
    message: str
    #: Identifies it in spite of edits elsewhere in the file.
    fingerprint: str


def iter_annotations(result: CheckResult, options: Options) -> Iterator[Annotation]:
    """Yield the problems of `result`, after the unexpected diagnostics that `options` list."""
    for step in result.steps:
        if options.is_listed(step) and step.verdict in RULE_DESCRIPTIONS and not step.expected:
            lines = [
                step.message,
                format_counterexample(step),
                step.repair and f"Try: {step.repair}",
            ]
            level = "error" if step.verdict in FAILING_VERDICTS else "note"
            message, fingerprint = "\n".join(filter(None, lines)), "".join(step.formula.split())
            yield _locate_in_file(
                Annotation(step.location, step.verdict, level, message, fingerprint)
            )
    for problem in result.problems:
        level = "warning" if problem.level == "warning" else "error"
        yield _locate_in_file(
            Annotation(problem.location, "problem", level, problem.message, problem.message)
        )


def _locate_in_file(annotation: Annotation) -> Annotation:
    """Return `annotation` with a position in the file. That in a cell moves to its message."""
    location, message = annotation.location, annotation.message
    if location.cell:
        location, message = SourceLocation(location.path), f"{location.line_label}: {message}"
    return annotation._replace(
        location=location._replace(line=location.line or 1), message=sanitize_text(message)
    )
