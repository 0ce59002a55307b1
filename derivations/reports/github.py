"""GitHub Actions workflow commands."""

from derivations.diagnostics.check_result import CheckResult
from derivations.reports.annotations import Annotation, iter_annotations
from derivations.reports.escaping import sanitize_text
from derivations.reports.messages import format_summary
from derivations.reports.options import Options


def render_github(result: CheckResult, options: Options) -> str:
    return (
        "\n".join(
            [*map(_format_command, iter_annotations(result, options)), format_summary(result)]
        )
        + "\n"
    )


def _format_command(annotation: Annotation) -> str:
    properties = {
        "file": sanitize_text(annotation.location.path),
        "line": annotation.location.line,
        "col": annotation.location.column,
        "title": f"derivations ({annotation.rule})",
    }
    parameters = ",".join(
        f"{name}={_escape_data(str(value), ':,')}" for name, value in properties.items()
    )
    command = "notice" if annotation.level == "note" else annotation.level
    return f"::{command} {parameters}::{_escape_data(annotation.message)}"


def _escape_data(text: str, delimiters: str = "") -> str:
    """Percent-encode the line breaks, percent signs and `delimiters` in `text`."""
    return text.translate({ord(c): f"%{ord(c):02X}" for c in "%\r\n" + delimiters})
