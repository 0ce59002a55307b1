"""Follow an argument from its first event to its last, giving each step its role and verdict."""

from collections.abc import Iterator

from derivations.argument import Cue, Relation, Step
from derivations.budget import Budget, BudgetExceededError
from derivations.checker import claims, givens
from derivations.checker.attempts import Bench
from derivations.checker.forms import has_derivative, isolated
from derivations.checker.state import NO_CHAIN, Chain, State
from derivations.diagnostics.diagnostic import CONFIRMED_VERDICTS, FAILING_VERDICTS, Diagnostic
from derivations.errors import report_internal_error
from derivations.terms.term import Term
from derivations.terms.traversal import is_comparable


class Follower(State):
    def run(self) -> Iterator[tuple[Step, Diagnostic]]:
        """Each step with its finding, in logical order."""
        conditions: dict[str, Diagnostic] = {}
        for event in self.argument.events:
            if not isinstance(event, Step):
                self.remark(event)
                continue
            finding = self._marked(event, self._guarded(event))
            if finding.verdict == "conditional":  # One cause, one finding.
                first = conditions.setdefault(finding.message, finding)
                finding.cause = None if first is finding else first.location
            self.findings.append(finding)
            if event.reading:
                self.seen.update(event.reading.lhs.free_symbols, event.reading.rhs.free_symbols)
            yield event, finding

    def _marked(self, step: Step, finding: Diagnostic) -> Diagnostic:
        if step.mark == "ignore":
            hidden, finding = finding.verdict, self.plain(step, "unchecked", "ignored by a comment")
            finding.suppressed_verdict = hidden
        finding.expected = step.mark == "expect wrong" and finding.verdict in FAILING_VERDICTS
        return finding

    def _guarded(self, step: Step) -> Diagnostic:
        """Each step has a budget of its own, and a fault of ours costs no other."""
        may_solve = step.reading and not (step.continues or has_derivative(*step.reading[:2]))
        may_guess = bool(may_solve) and step.cue is not Cue.CLAIM
        self.bench = Bench(self.world, self.knowledge, Budget(), may_guess)
        try:
            finding = self._finding(step)
            if (
                finding.verdict in FAILING_VERDICTS
                and self.bench.budget.is_exceeded
                and not finding.counterexample
            ):
                raise BudgetExceededError
            return finding
        except BudgetExceededError:
            return self.plain(step, "unchecked", "it takes more work than one step is allowed")
        except RecursionError:
            return self.plain(step, "unchecked", "its definitions are nested too deeply")
        except Exception as error:
            return self.plain(step, "unchecked", report_internal_error(error))

    def _finding(self, step: Step) -> Diagnostic:
        if step.cue is Cue.MISTAKE and step.mark != "expect wrong":
            judge = self.judge(step)
            if step.reading and (attempt := judge.attempts()[0]):
                return judge.passed(attempt)
            return self.plain(step, "given", "the text presents it as a mistake")
        if step.relation is Relation.STATES:
            return self.plain(step, "given", "a hypothesis, a range or an update")
        if step.reading is None:
            return givens.unread(self, step)
        (lhs, rhs, _), stationary, opens = step.reading, self.stationary, not step.continues
        repeats = opens and self.chain is not NO_CHAIN and self.chain.head is lhs
        if opens or self.chain is NO_CHAIN:
            self.chain = Chain(lhs)
        if opens and stationary.pending and stationary.latest and not has_derivative(lhs):
            stationary.set_to_zero(stationary.pending)
        finding = givens.stipulated(self, step, lhs, rhs) or claims.claim(self, step, repeats)
        if opens and not (rhs.is_zero and finding.verdict == "given"):
            stationary.note(lhs, step.place)
        if finding.verdict != "given" and has_derivative(self.chain.head):
            self._note_form(finding, rhs)
        return finding

    def _note_form(self, finding: Diagnostic, rhs: Term) -> None:
        """Keep the latest form of the derivative that heads the chain."""
        if not is_comparable(self.chain.head, rhs):
            return
        derivative, form = isolated(self.chain.head, rhs)
        self.blame.forms.pop(derivative, None)
        self.blame.forms[derivative] = form
        is_right = finding.verdict in CONFIRMED_VERDICTS and self.chain.slip is None
        if is_right and finding.equation and not has_derivative(rhs):
            self.stationary.simplify(derivative, finding.equation.rhs)
