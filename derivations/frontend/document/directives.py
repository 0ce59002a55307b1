"""The `derivations:` comments that mark steps. One that marks no step is reported."""

from bisect import bisect_left
from typing import NamedTuple

from derivations.argument import Step
from derivations.frontend.document.loader import Source
from derivations.frontend.document.scanner import Passage
from derivations.source import FileDiagnostic, SourceLocation

_COMMANDS = ("given", "ignore", "ignore file", "off", "on", "expect wrong")


class Directive(NamedTuple):
    command: str
    location: SourceLocation
    is_on_own_line: bool


def parse_directive(source: Source, comment: Passage) -> Directive | FileDiagnostic:
    """Return the directive in the `comment` of `source`, or a diagnostic if it is unknown."""
    location, text, start = source.locate_offset(comment.offset), source.text, comment.offset
    command = " ".join(comment.text.split())
    if command.lower() not in _COMMANDS:
        message = (
            f"unknown comment {command[:40]!r}; the comments are: let ..., {', '.join(_COMMANDS)}"
        )
        return FileDiagnostic(location, message, "failure")
    rest_of_line = text[start - location.column + 1 : start]
    if not source.is_tex:
        end = text.find("-->", start) + len("-->")
        rest_of_line += text[end : end + 200].partition("\n")[0]
    return Directive(command.lower(), location, not rest_of_line.strip())


def apply_directives(
    directives: list[Directive], steps: list[tuple[int, Step]]
) -> list[FileDiagnostic]:
    """Mark the `steps` (with formula numbers) that `directives` cover; return the misuses."""
    if not directives:
        return []
    steps = sorted(steps, key=lambda item: item[1].place.sort_key)
    lines = [step.place.sort_key[:2] for _, step in steps]
    problems = []
    for index, (command, location, is_on_own_line) in enumerate(directives):
        cell, line, _ = location.sort_key
        start, end = bisect_left(lines, (cell, line)), bisect_left(lines, (cell, line + 1))
        if command == "on":
            if not any(earlier.command == "off" for earlier in directives[:index]):
                problems.append(
                    FileDiagnostic(location, "the comment 'on' has no 'off' before it", "failure")
                )
            continue
        if command == "ignore file":
            start, end = 0, len(lines)
        elif command == "off":
            closer = next((later for later in directives[index:] if later.command == "on"), None)
            end = bisect_left(lines, closer.location.sort_key[:2]) if closer else len(lines)
        elif is_on_own_line:  # It covers the next formula, or the rest of the one that it is in.
            while end < len(lines) and steps[end][0] == steps[start][0]:
                end += 1
        for _, step in steps[start:end]:
            step.mark = command if command in ("given", "expect wrong") else "ignore"
            step.marked_at = location
        if start == end:
            problems.append(
                FileDiagnostic(location, f"the comment {command!r} covers no step", "failure")
            )
    return problems
