"""One self-contained HTML page, and the fragment of it that Jupyter displays."""

from functools import cache
from itertools import groupby
from typing import Any

from jinja2 import Environment, PackageLoader
from markupsafe import Markup, escape

from derivations.diagnostics.check_result import CheckResult
from derivations.diagnostics.diagnostic import FAILING_VERDICTS
from derivations.reports.escaping import sanitize_text
from derivations.reports.mathml import render_mathml
from derivations.reports.messages import delimit_math, format_summary, format_value_latex

_VERDICT_ICONS = frozendict(
    proved="✓", tested="≈", given="▹", unchecked="?", conditional="!", wrong="✗", inherited="↳"
)


def render_page(result: CheckResult) -> str:
    return _render_template("page.html", result, format_summary(result), has_titles=True)


def render_fragment(result: CheckResult[Any]) -> str:
    """Render `result` with no summary if it has one step, and no title if it has one file."""
    summary = format_summary(result) if len(result.steps) != 1 else ""
    return _render_template("steps.html", result, summary, has_titles=len(result.files) > 1)


def _render_template(name: str, result: CheckResult, summary: str, has_titles: bool) -> str:
    files = [
        (path, [step for step in steps if not step.ignored])
        for path, steps in groupby(result.steps, lambda step: step.location.path)
    ]
    template = _create_environment().get_template(name)
    return template.render(
        files=files, problems=result.problems, summary=summary, has_titles=has_titles
    )


def _render_message(message: str) -> Markup:
    parts = enumerate(delimit_math(sanitize_text(message)).split("$"))
    return Markup().join(
        render_mathml(part, "inline") if index % 2 else part for index, part in parts
    )


def _escape_value(value: object) -> Markup:
    return value if isinstance(value, Markup) else escape(sanitize_text(str(value)))


@cache
def _create_environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("derivations.reports"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_escape_value,
    )
    environment.filters |= {
        "mathml": render_mathml,
        "message": _render_message,
        "latex": format_value_latex,
    }
    environment.globals |= {"icons": _VERDICT_ICONS, "failing": FAILING_VERDICTS}
    return environment
