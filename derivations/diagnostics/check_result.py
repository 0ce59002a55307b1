"""The diagnostics of a whole run."""

from collections import Counter
from dataclasses import dataclass, field

from derivations.diagnostics.diagnostic import Diagnostic, Verdict
from derivations.source import FileDiagnostic, SourceLocation


@dataclass
class CheckResult[StepDiagnostic: Diagnostic = Diagnostic]:
    steps: list[StepDiagnostic] = field(default_factory=list)
    problems: list[FileDiagnostic] = field(default_factory=list)
    #: The paths of the documents that were loaded, with or without steps.
    files: list[str] = field(default_factory=list)

    @property
    def counts(self) -> Counter[Verdict]:
        return Counter(step.verdict for step in self.steps if not step.ignored)

    @property
    def claim_count(self) -> int:
        """The number of steps that are neither given nor ignored."""
        counts = self.counts
        return counts.total() - counts["given"]

    @property
    def checked_count(self) -> int:
        return self.claim_count - self.counts["unchecked"]

    @property
    def exit_code(self) -> int:
        levels = {problem.level for problem in self.problems}
        if "error" in levels:
            return 2
        return int("failure" in levels or any(step.is_failure for step in self.steps))

    @property
    def ok(self) -> bool:
        return self.exit_code == 0


def merge_results(results: list[CheckResult]) -> CheckResult:
    """Concatenate `results` in order."""
    return CheckResult(
        [step for result in results for step in result.steps],
        [problem for result in results for problem in result.problems],
        [path for result in results for path in result.files],
    )


def build_error_result(path: str, message: str) -> CheckResult:
    """Return the result for the file at `path`, which cannot be checked because of `message`."""
    return CheckResult(problems=[FileDiagnostic(SourceLocation(path), message)])
