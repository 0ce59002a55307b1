"""Directives that expect or suppress a failure where there is none."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from derivations.diagnostics.diagnostic import CONFIRMED_VERDICTS, Diagnostic
from derivations.source import FileDiagnostic, SourceLocation


class Suppression(NamedTuple):
    command: str
    location: SourceLocation


def find_unused_suppressions(
    suppressed: Iterable[tuple[Suppression, Diagnostic]],
) -> list[FileDiagnostic]:
    """Report each suppression in `suppressed` that none of the diagnostics paired with it needs."""
    covered: defaultdict[Suppression, list[Diagnostic]] = defaultdict(list)
    for suppression, diagnostic in suppressed:
        covered[suppression].append(diagnostic)
    problems, passing = [], (*CONFIRMED_VERDICTS, "given")
    for (command, location), diagnostics in covered.items():
        if command == "expect wrong" and not any(d.expected for d in diagnostics):
            message = f"a step is marked 'expect wrong', but it is {diagnostics[0].verdict}"
            problems.append(FileDiagnostic(location, message, "failure"))
        elif command == "ignore" and all(d.suppressed_verdict in passing for d in diagnostics):
            message = "the comment 'ignore' is not needed: its steps pass"
            problems.append(FileDiagnostic(location, message, "warning"))
    return problems
