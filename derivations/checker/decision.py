"""Decide one goal with both checks. The evaluator runs first, since it fails faster."""

from dataclasses import dataclass
from typing import Literal

from derivations.budget import Budget
from derivations.diagnostics.diagnostic import NOT_RUN
from derivations.errors import InternalError
from derivations.evaluator.counterexamples import CounterexampleSearch
from derivations.evaluator.results import Agreement, Counterexample, NumericResult
from derivations.logic.goals import Goal, Unknown, UnknownCause
from derivations.prover.tactics import TACTIC_WORK_LIMIT
from derivations.prover.theorem import Theorem, prove_goal

type Outcome = Literal["proved", "tested", "false", "undefined"]

_PROOF_WORK_LIMIT = 3 * TACTIC_WORK_LIMIT
_CROSS_CHECK_WORK_LIMIT = TACTIC_WORK_LIMIT // 40
_NUMERIC_OUTCOMES: frozendict[type, Outcome] = frozendict(
    {Agreement: "tested", Counterexample: "false", Unknown: "undefined"}
)


@dataclass
class Decision:
    """The results of both checks on the goal of `search`. It is true if the goal holds."""

    search: CounterexampleSearch
    numeric: NumericResult
    #: None if the prover has not run.
    symbolic: Theorem | Unknown | None = None

    def __bool__(self) -> bool:
        return isinstance(self.numeric, Agreement)

    @property
    def goal(self) -> Goal:
        return self.search.goal

    @property
    def outcome(self) -> Outcome:
        """A "false" may be due to rounding until `confirm_at_high_precision` has been called."""
        return (
            "proved"
            if isinstance(self.symbolic, Theorem)
            else _NUMERIC_OUTCOMES[type(self.numeric)]
        )

    @property
    def counterexample(self) -> Counterexample | None:
        return self.numeric if isinstance(self.numeric, Counterexample) else None

    @property
    def has_unsatisfied_premises(self) -> bool:
        return (
            isinstance(self.numeric, Unknown)
            and self.numeric.cause is UnknownCause.UNSATISFIED_PREMISES
        )

    @property
    def numeric_summary(self) -> str:
        return self.numeric.reason if isinstance(self.numeric, Unknown) else str(self.numeric)

    @property
    def symbolic_summary(self) -> str:
        if self.symbolic is None:
            return NOT_RUN
        return self.symbolic.method if isinstance(self.symbolic, Theorem) else self.symbolic.reason

    def confirm_at_high_precision(self) -> Decision:
        """Return the decision once its counterexample, if any, has been repeated at 50 digits."""
        if not isinstance(self.numeric, Counterexample):
            return self
        return _complete_decision(self.search, self.search.confirm_counterexample(self.numeric))

    def cross_check_refutation(self) -> None:
        """Run the prover briefly on this refuted goal; raise `InternalError` on a proof."""
        self.symbolic = prove_goal(self.goal, Budget(_CROSS_CHECK_WORK_LIMIT, self.search.budget))
        if isinstance(self.symbolic, Theorem):
            raise InternalError(f"goal={self.goal} has both a proof and a counterexample")


def decide_goal(goal: Goal, budget: Budget) -> Decision:
    """Test `goal` within `budget`. If it passes, prove it or, failing that, test it thoroughly."""
    search = CounterexampleSearch(goal, budget)
    if (symbol := goal.constraint_table.find_conflict()) is not None:
        reason = f"the hypotheses on {symbol!r} cannot all be met"
        return Decision(search, Unknown(UnknownCause.CONFLICTING_CONSTRAINTS, reason))
    return _complete_decision(search, search.run_quick_trials())


def _complete_decision(search: CounterexampleSearch, numeric: NumericResult) -> Decision:
    if not isinstance(numeric, Agreement):
        return Decision(search, numeric)
    symbolic = prove_goal(search.goal, Budget(_PROOF_WORK_LIMIT, search.budget))
    return Decision(
        search, numeric if isinstance(symbolic, Theorem) else search.run_thorough_trials(), symbolic
    )
