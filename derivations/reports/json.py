"""The JSON report."""

import json

from derivations.diagnostics.check_result import CheckResult
from derivations.diagnostics.diagnostic import VERDICTS, Diagnostic
from derivations.source import FileDiagnostic

FORMAT_VERSION = 1


def render_json(result: CheckResult) -> str:
    counts: dict[str, int] = {verdict: result.counts[verdict] for verdict in VERDICTS}
    report = {
        "version": FORMAT_VERSION,
        "steps": list(map(_serialize_step, result.steps)),
        "problems": list(map(_serialize_problem, result.problems)),
        "summary": {"claims": result.claim_count, "checked": result.checked_count, **counts},
    }
    return json.dumps(report) + "\n"


def _serialize_step(step: Diagnostic) -> dict[str, object]:
    return step.location._asdict() | {
        "verdict": step.verdict,
        "message": step.message,
        "repair": step.repair,
        "counterexample": step.counterexample,
        "assumptions": step.assumptions,
        "note": step.note,
        "symbolic": step.symbolic,
        "numeric": step.numeric,
        "expected": step.expected,
        "ignored": step.ignored,
        "cause": step.cause._asdict() if step.cause else None,
    }


def _serialize_problem(problem: FileDiagnostic) -> dict[str, object]:
    location, message, level = problem
    return location._asdict() | {"line": location.line or 1, "message": message, "level": level}
