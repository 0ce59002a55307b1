"""The full and the concise text formats: one message for each root cause, then a summary."""

from collections.abc import Iterator
from itertools import groupby
lazy from unicodedata import combining, east_asian_width

from derivations.diagnostics.check_result import CheckResult
from derivations.diagnostics.diagnostic import CONFIRMED_VERDICTS, FAILING_VERDICTS, Diagnostic
from derivations.reports.escaping import sanitize_line
from derivations.reports.messages import format_counterexample, format_summary
from derivations.reports.options import DEFAULT_OPTIONS, Options
from derivations.source import SourceLocation

_RED, _GREEN, _YELLOW, _MAGENTA, _CYAN = 31, 32, 33, 35, 36
_COLORS = frozendict(
    wrong=_RED, error=_RED, failure=_RED,
    proved=_GREEN, tested=_GREEN,
    conditional=_YELLOW, warning=_YELLOW,
    inherited=_MAGENTA,
    unchecked=_CYAN, note=_CYAN,
)  # fmt: skip
_MAX_ASSUMPTION_COUNT = 12
#: How many characters of a source line are shown before and after the relation sign.
_PREFIX_LENGTH, _SUFFIX_LENGTH = 32, 56


def render_full(result: CheckResult, options: Options) -> str:
    files = groupby(result.steps, lambda step: step.location.path)
    lines = [line for _, steps in files for line in _format_file(list(steps), options)]
    lines += _format_footer(result, options)
    if result.counts["unchecked"] and options.show == "failures":
        lines.append("To see why steps are unchecked, add --show unchecked.")
    return "\n".join(lines) + "\n"


def render_concise(result: CheckResult, options: Options) -> str:
    lines = []
    for step in filter(options.is_listed, result.steps):
        advice = f"; try {step.repair}" if step.repair else ""
        lines.append(_format_header(step.location, step.verdict, step.message + advice, options))
    return "\n".join(lines + _format_footer(result, options)) + "\n"


def format_diagnostic(diagnostic: Diagnostic, options: Options = DEFAULT_OPTIONS) -> str:
    """Return the header line of `diagnostic`, and its indented details."""
    message = f"{diagnostic.message} (expected)" if diagnostic.expected else diagnostic.message
    details = (f"  {sanitize_line(line)}" for line in _format_details(diagnostic, options))
    return "\n".join(
        [_format_header(diagnostic.location, diagnostic.verdict, message, options), *details]
    )


def _format_header(
    location: SourceLocation | str, label: str, message: str, options: Options
) -> str:
    if options.has_color and label in _COLORS:
        label = f"\x1b[1;{_COLORS[label]}m{label}\x1b[0m"
    return f"{sanitize_line(str(location))}: {label}: {sanitize_line(message)}"


def _format_excerpt(diagnostic: Diagnostic) -> Iterator[str]:
    """Yield the source line around the relation sign, and a line with a caret under the sign."""
    prefix, suffix = diagnostic.excerpt[: diagnostic.caret], diagnostic.excerpt[diagnostic.caret :]
    max_suffix_length = _SUFFIX_LENGTH + max(0, _PREFIX_LENGTH - len(prefix))
    if len(prefix) > _PREFIX_LENGTH:
        prefix = "..." + prefix[3 - _PREFIX_LENGTH :]
    if len(suffix) > max_suffix_length:
        suffix = suffix[: max_suffix_length - 3] + "..."
    column_count = sum(2 if east_asian_width(c) in "WF" else 1 for c in prefix if not combining(c))
    line_number = str(diagnostic.location.line)
    yield f"{line_number} | {prefix}{suffix}"
    yield f"{' ' * len(line_number)} | {' ' * column_count}^"


def _format_details(diagnostic: Diagnostic, options: Options) -> Iterator[str]:
    if diagnostic.verdict in FAILING_VERDICTS:
        if diagnostic.excerpt:
            yield from _format_excerpt(diagnostic)
        if counterexample := format_counterexample(diagnostic):
            yield counterexample
        if diagnostic.repair:
            yield f"Try: {diagnostic.repair}   (checked)"
    elif options.show == "all" and diagnostic.formula:
        yield f"| {diagnostic.formula}"
    if options.show == "all" and diagnostic.verdict != "given":
        yield f"symbolic: {diagnostic.symbolic}; numeric: {diagnostic.numeric}"
    if diagnostic.note and diagnostic.verdict in (*FAILING_VERDICTS, *CONFIRMED_VERDICTS):
        yield f"Note: {diagnostic.note}"


def _format_steps(steps: list[Diagnostic], options: Options) -> Iterator[str]:
    """Yield the messages for `steps`. A cascading error is listed under its root cause."""
    roots: dict[SourceLocation | None, SourceLocation] = {}
    groups: dict[SourceLocation, list[Diagnostic]] = {}
    for step in steps:
        if step.verdict in FAILING_VERDICTS and not step.ignored:
            root = roots.get(step.cause) if options.show != "all" else None
            roots[step.location] = root or step.location
            groups.setdefault(root or step.location, []).append(step)
    for step in steps:
        if step.location in roots:
            group = groups.pop(step.location, [])
            if any(map(options.is_listed, group)):
                yield from (_format_group_member(member, group[0], options) for member in group)
                yield ""
        elif options.is_listed(step):
            yield format_diagnostic(step, options)
        elif step.note and step.verdict in CONFIRMED_VERDICTS:
            yield _format_header(step.location, "note", step.note, options)


def _format_group_member(member: Diagnostic, root_cause: Diagnostic, options: Options) -> str:
    if member.location == root_cause.location:
        return format_diagnostic(member, options)
    message = "for the same reason" if member.verdict == "conditional" else member.message
    return _format_header(f"  {member.location}", member.verdict, message, options)


def _format_file(steps: list[Diagnostic], options: Options) -> Iterator[str]:
    """Yield the messages for the `steps` of one file, then the assumptions that they used."""
    messages = list(_format_steps(steps, options))
    yield from messages
    if messages and messages[-1]:
        yield ""
    used = (
        assumption
        for step in steps
        if step.verdict != "unchecked"
        for assumption in step.assumptions
        if assumption not in step.choices
    )
    if assumptions := list(dict.fromkeys(used)):
        yield sanitize_line(f"{steps[0].location.path} was read with:")
        yield from (f"  {sanitize_line(text)}" for text in assumptions[:_MAX_ASSUMPTION_COUNT])
        if omitted_count := len(assumptions[_MAX_ASSUMPTION_COUNT:]):
            yield f"  and {omitted_count} more; `derivations explain` lists those of each step"
        yield ""


def _format_footer(result: CheckResult, options: Options) -> list[str]:
    lines = [
        _format_header(
            location if level != "error" and location.line else location.path,
            level,
            message,
            options,
        )
        for location, message, level in result.problems
    ]
    return [*lines, format_summary(result)]
