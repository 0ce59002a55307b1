"""Renderers of a `CheckResult`. A format is one row of `FORMATS`, and is imported on first use."""

from collections.abc import Callable

lazy from derivations.diagnostics.check_result import CheckResult
lazy from derivations.reports.github import render_github
lazy from derivations.reports.html import render_page
lazy from derivations.reports.json import render_json
lazy from derivations.reports.options import Options
lazy from derivations.reports.sarif import render_sarif
lazy from derivations.reports.terminal import render_concise, render_full

FORMATS: dict[str, Callable[[CheckResult, Options], str]] = {
    "full": lambda result, options: render_full(result, options),
    "concise": lambda result, options: render_concise(result, options),
    "json": lambda result, options: render_json(result),
    "github": lambda result, options: render_github(result, options),
    "sarif": lambda result, options: render_sarif(result, options),
    "html": lambda result, options: render_page(result),
}
