"""One pytest test for each step."""

from collections.abc import Callable, Iterable
from functools import cache

lazy import pytest

from derivations.checker.driver import list_steps
from derivations.diagnostics.diagnostic import FAILING_VERDICTS, Diagnostic
from derivations.reports.escaping import sanitize_text
from derivations.reports.terminal import format_diagnostic
from derivations.source import FileDiagnostic
lazy from derivations.api.derivation import Derivation


def report_outcome(diagnostic: Diagnostic) -> None:
    """Fail, xfail or skip the running test by the verdict of `diagnostic`; return if it passes."""
    if diagnostic.is_failure:
        pytest.fail(format_diagnostic(diagnostic), pytrace=False)
    if diagnostic.verdict in FAILING_VERDICTS:
        pytest.xfail(sanitize_text(diagnostic.message))
    if diagnostic.verdict == "unchecked":
        pytest.skip(sanitize_text(f"{diagnostic.location}: {diagnostic.message}"))


def assert_no_problems(problems: Iterable[FileDiagnostic]) -> None:
    if lines := [f"{problem.location}: {problem.message}" for problem in problems]:
        pytest.fail(sanitize_text("\n".join(lines)), pytrace=False)


def step_tests(derivation: Derivation) -> Callable[[int], None]:
    """Return a test with a case for each step of `derivation`: `test_ridge = step_tests(ridge)`."""
    locations = [step.place for step in list_steps(derivation.argument)]
    check_derivation = cache(derivation.check)
    case_ids = [
        f"step {number}, line {location.line}" for number, location in enumerate(locations, 1)
    ]

    @pytest.mark.parametrize("index", range(len(locations)), ids=case_ids)
    def test_step(index: int) -> None:
        report = check_derivation()
        assert_no_problems(
            p for p in report.problems if p.location == locations[index] and p.level != "warning"
        )
        report_outcome(report.steps[index])

    return test_step
