"""The text that all formats share: the summary, and the values of a counterexample."""

import re
from typing import Any

from derivations.diagnostics.check_result import CheckResult
from derivations.diagnostics.diagnostic import FAILING_VERDICTS, VERDICTS, Diagnostic, DisplayValue

_FAILING_FIRST = sorted(VERDICTS, key=lambda verdict: verdict not in FAILING_VERDICTS)
_MAX_COUNTEREXAMPLE_LENGTH = 600
# A factor, a shape, or a word that has LaTeX in it.
_MATH = r"(?<=a factor ).*(?= is missing)|[\w·]+×[\w·]+|[^\s,;]*[\\^_][^\s,;]*"


def format_summary(result: CheckResult[Any]) -> str:
    counts = result.counts
    parts = [f"{counts[verdict]} {verdict}" for verdict in _FAILING_FIRST if counts[verdict]]
    if ignored_count := sum(step.ignored for step in result.steps):
        parts.append(f"{ignored_count} ignored")
    details = ", ".join(parts)
    if expected_count := sum(step.expected for step in result.steps):
        details += f" ({expected_count} expected)"
    ratio = f"{result.checked_count} of {result.claim_count} steps"
    if not result.checked_count:
        return f"Nothing was checked: {ratio}" + (f" ({details})." if details else ".")
    return f"Checked {ratio} that make a claim: {details}."


def delimit_math(message: str) -> str:
    """Return `message` with dollar signs around the mathematics in it."""
    return re.sub(_MATH, r"$\g<0>$", message.replace("$", "")).replace("$ $", " ")


def list_rows(array: list[DisplayValue]) -> list[list[DisplayValue]]:
    """Return the rows of `array`. A vector is a column."""
    return [row if isinstance(row, list) else [row] for row in array]


def format_value(value: DisplayValue) -> str:
    if not isinstance(value, list):
        return str(value)
    if isinstance(value[0], list):
        return "[" + "; ".join(" ".join(map(str, row)) for row in list_rows(value)) + "]"
    return "(" + ", ".join(map(str, value)) + ")"


def format_value_latex(value: DisplayValue) -> str:
    if not isinstance(value, list):
        return re.sub(r"e\+?(-?)0*(\d+)", r" \\cdot 10^{\1\2}", str(value))
    rows = (" & ".join(map(format_value_latex, row)) for row in list_rows(value))
    return r"\begin{pmatrix} " + r" \\ ".join(rows) + r" \end{pmatrix}"


def format_counterexample(diagnostic: Diagnostic) -> str:
    """Return the counterexample of `diagnostic` on one line, or "" if it has none."""
    if (counterexample := diagnostic.counterexample_values) is None:
        return ""
    values = ", ".join(f"{name} = {format_value(value)}" for name, value in diagnostic.named_values)
    sides = f"left {format_value(counterexample.left)}, right {format_value(counterexample.right)}"
    text = f"With {values}: {sides}" if values else sides.capitalize()
    if len(text) > _MAX_COUNTEREXAMPLE_LENGTH:
        return "The counterexample is too large to show; --format json has it."
    return text
