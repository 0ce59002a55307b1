"""The verdict on a claim that holds under no reading: inherited, doubted, or accused."""

from dataclasses import dataclass

from derivations.argument import Relation
from derivations.checker import conditions
from derivations.checker.attempts import Attempt
from derivations.checker.counterexample_values import round_counterexample
from derivations.checker.failing.doubts import excuse, incomplete
from derivations.checker.failing.evidence import is_evident, is_slip, may_be_a_slip
from derivations.checker.failing.failures import Failure
from derivations.checker.failing.repairs import Repair, Search
from derivations.checker.judging import Judge, checked_value
from derivations.checker.shape_errors import describe_shape_error
from derivations.diagnostics.diagnostic import (
    FAILING_VERDICTS,
    CounterexampleValues,
    Diagnostic,
    Verdict,
)
from derivations.logic.propositions import Constraint
from derivations.terms.latex_printer import format_latex
from derivations.terms.operators import Operator
from derivations.terms.traversal import is_comparable
from numeric.arithmetic import compute_max_norm

_HOW_TO_CLOSE = "mark it `derivations: given`, or declare its symbols with `derivations: let`"


def _values(attempt: Attempt) -> CounterexampleValues | None:
    found = None if attempt.decision is None else attempt.decision.counterexample
    return None if found is None else round_counterexample(found)


@dataclass
class Hearing:
    judge: Judge
    #: One for each reading, the likeliest that is well-shaped first.
    attempts: list[Attempt]
    failure: Failure

    def __post_init__(self) -> None:
        self.first, self.step, self.bench = self.attempts[0], self.judge.step, self.judge.bench
        self.style = self.judge.style

    def verdict(self, slip: Diagnostic | None) -> Diagnostic:
        """`slip` is the failing link of its chain. A "given" is for the caller to adopt."""
        failure = self.failure
        for attempt in self.attempts:
            if attempt.decision is not None and attempt.outcome == "undefined":
                if not failure.calculates and (failure.relates or failure.restates):
                    return self._finding("given")
                return self.judge.finding("unchecked", attempt.decision.numeric_summary, attempt)
        blame, readings = self.judge.blame, [attempt.reading for attempt in self.attempts[:3]]
        may_be_premise = failure.rhs.is_zero and not (failure.calculates or failure.is_plain)
        if cause := blame.cause_of(self.first, readings, self.bench, slip, FAILING_VERDICTS):
            return self._finding("given") if may_be_premise else self._inherited(cause)
        finding = self._on_its_own()
        if isinstance(finding, str):
            finding = self._despite_doubts() or self._doubted(finding)
        if finding.verdict != "unchecked":
            if cause := blame.cause_of(self.first, readings, self.bench, slip, ["unchecked"]):
                finding = self._finding(
                    "unchecked", f"it follows from {cause.location.line_label}, which is unchecked"
                )
                finding.cause = cause.location
        return finding

    def _finding(self, verdict: Verdict, message: str = "") -> Diagnostic:
        return self.judge.finding(verdict, message, self.first)

    def _doubted(self, reason: str) -> Diagnostic:
        return self._finding("unchecked", f"{reason}; {_HOW_TO_CLOSE}")

    def _inherited(self, cause: Diagnostic) -> Diagnostic:
        first = self.first
        if first.decision is not None:
            first.decision = first.decision.confirm_at_high_precision()
        if first:
            return self.judge.passed(first)
        if first.outcome == "undefined":
            return self._doubted("its values are too sensitive to compare")
        finding = self._finding(
            "inherited", f"false, but it follows from {cause.location.line_label}"
        )
        finding.counterexample_values = _values(first)
        finding.cause = cause.location
        return finding

    def _on_its_own(self) -> Diagnostic | str:
        """A finding, or the doubt that stands in the way of one."""
        failure, first = self.failure, self.first
        if doubt := incomplete(failure):
            return self._finding("given") if failure.may_stipulate and failure.relates else doubt
        repair = self._repair()
        options = (conditions.missing_hypotheses(a, self.bench) for a in self.attempts[:4])
        needed = next(filter(None, options), ())
        if not (
            is_evident(failure, repair) or (needed and failure.calculates and failure.declared)
        ):
            is_far = repair is None or repair.is_trivial
            if (failure.may_stipulate and is_far) or (failure.is_relation and repair is None):
                return self._finding("given")
            if first.decision is None:
                return describe_shape_error(first.lhs, first.rhs, self.style)
            return "it is not an identity, but may rest on something that the text says in words"
        return excuse(failure, self.bench, needed) or self._accusation(repair, needed)

    def _despite_doubts(self) -> Diagnostic | None:
        """That one stroke makes an identity of it shows that the step was read as it was meant."""
        if not may_be_a_slip(self.failure):
            return None
        repair = Search(self.first, self.bench, self.style, decisive=True).best()
        return self._accusation(repair, ()) if repair and is_slip(self.failure, repair) else None

    def _repair(self) -> Repair | None:
        for attempt in self.attempts[:3]:
            if repair := Search(attempt, self.bench, self.style).best():
                return repair
        # Misfitting shapes may follow from a step that is in doubt.
        if self.first.decision is None and (view := self.judge.blame.latest_view(self.bench)):
            if repair := Search(self.first, view, self.style).best():
                return repair._replace(is_checked=False)
        return None

    def _accusation(self, repair: Repair | None, needed: tuple[Constraint, ...]) -> Diagnostic:
        if acquittal := self._at_fifty_digits():
            return acquittal
        first, reading = self.first, self.first.reading
        if first.decision is None:
            lhs, rhs = (
                (first.lhs, first.rhs) if is_comparable(reading.lhs, reading.rhs) else reading[:2]
            )
            finding = self._finding("wrong", describe_shape_error(lhs, rhs, self.style))
            finding.symbolic = finding.numeric = "the shapes do not fit"
        else:
            first.decision.cross_check_refutation()
            unmet = "the premise is not met at this value"
            message = unmet if first.by_substitution else "the two sides differ"
            finding = self._finding("wrong", repair.message if repair else message)
            finding.counterexample_values = _values(first)
        if needed:
            finding.verdict, words = "conditional", " and ".join(map(str, needed))
            finding.message = f"true only with {words}, which the text does not say"
        if (
            self.step.relation.is_loose
            and reading.lhs.operator is Operator.GRADIENT
            and reading.notes
        ):
            self._offer_up_to_constant(finding, repair)
        else:
            self._offer(finding, repair if repair and repair.is_checked else None)
        return finding

    def _at_fifty_digits(self) -> Diagnostic | None:
        """The finding on a reading whose disagreement was only rounding."""
        for attempt in self.attempts:
            if attempt.decision is None:
                continue
            if attempt.decision.counterexample and self.step.rounding:
                sides = attempt.decision.counterexample.comparison
                scale = float(max(compute_max_norm(sides.left), compute_max_norm(sides.right)))
                if float(sides.gap) <= self.step.rounding * scale:
                    message = "it holds only to the digits that are written; use ≈"
                    return self.judge.finding("unchecked", message, attempt)
            attempt.decision = attempt.decision.confirm_at_high_precision()
            if attempt:
                return self.judge.passed(attempt)
            if attempt.outcome != "false":
                return self.judge.finding("unchecked", attempt.decision.numeric_summary, attempt)
        return None

    def _offer(self, finding: Diagnostic, repair: Repair | None) -> None:
        """Give the finding a corrected right side: the small edit, or else the true value."""
        lhs, rhs, _ = self.first.reading
        if repair and repair.reading.rhs is rhs:
            finding.note = (
                f"it holds with {format_latex(repair.reading.lhs, self.style)} on the left"
            )
        elif repair and not repair.is_trivial:
            finding.repaired_rhs = repair.reading.rhs
            return
        itself = lhs if repair and repair.is_trivial else None
        finding.repaired_rhs = checked_value(lhs, self.bench) or itself

    def _offer_up_to_constant(self, finding: Diagnostic, repair: Repair | None) -> None:
        """What was compared, and repaired, are the derivatives of the two sides."""
        lhs, _, notes = self.first.reading
        finding.message = f"the two sides differ by more than a constant ({notes[-1]})"
        if repair and self.step.relation is Relation.UP_TO_CONSTANT:
            if repair.reading.lhs is lhs and repair.reading.rhs.operator is Operator.GRADIENT:
                finding.repaired_rhs = repair.reading.rhs.args[0]
