"""Inject one error at a time into the proved steps of real documents, and count the verdicts.

python benchmarks/injected_errors.py COUNT DIRECTORY...
"""

import random
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from derivations import Finding, check
from derivations.diagnostics.diagnostic import CONFIRMED_VERDICTS, FAILING_VERDICTS, Diagnostic
from derivations.workspace.runner import Workspace

#: A sign between terms, or a coefficient, outside scripts.
_MUTABLE_TOKEN = re.compile(
    r"[\^_](?:\{[^{}]*\}|.)|(?<=[\w})|] )([+-])(?= )|(?<![\w.])(2)(?![\d.])"
)
_REPLACEMENTS = {"+": "-", "-": "+", "2": "3"}


def iter_edits(step: Finding) -> Iterator[tuple[int, str]]:
    """Yield each column and replacement for the right side of `step`, if on the sign's line."""
    line = Path(step.path).read_text("utf-8", "replace").split("\n")[step.line - 1]
    side = step.formula.rpartition(" = ")[2]
    if (start := line.find(side, step.column)) >= 0:
        for match in _MUTABLE_TOKEN.finditer(line, start, start + len(side)):
            if match.lastindex:
                yield match.start(), _REPLACEMENTS[match[0]]


def check_with_error(step: Finding, column: int, character: str) -> Diagnostic:
    lines = Path(step.path).read_text("utf-8", "replace").split("\n")
    line = lines[step.line - 1]
    lines[step.line - 1] = line[:column] + character + line[column + 1 :]
    result = Workspace().check_file(step.path, "\n".join(lines).encode()).result
    return next(finding for finding in result.steps if finding.location == step.location)


def main(count: str, *directories: str) -> None:
    steps = check(*directories, jobs=2).steps
    proved = [step for step in steps if step.verdict == "proved" and step.cell is None]
    candidates = [(step, edits) for step in proved if (edits := list(iter_edits(step)))]
    rng, outcomes = random.Random(0), Counter[str]()
    for step, edits in rng.sample(candidates, min(int(count), len(candidates))):
        finding = check_with_error(step, *rng.choice(edits))
        if finding.verdict in CONFIRMED_VERDICTS:  # The change may be harmless, so each is shown.
            print(f"{finding.location}: {finding.verdict}: {finding.formula} {finding.assumptions}")
        outcomes["caught" if finding.verdict in FAILING_VERDICTS else finding.verdict] += 1
    print(f"{outcomes.total()} errors: {dict(outcomes.most_common())}")


if __name__ == "__main__":
    main(*sys.argv[1:])
