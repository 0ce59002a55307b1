"""The search for a counterexample: quick trials, thorough trials, and minimisation."""

from collections.abc import Iterator
from functools import partial

from derivations.budget import Budget, BudgetExceededError
from derivations.evaluator.model import Model
from derivations.evaluator.results import Agreement, Counterexample, NumericResult
from derivations.evaluator.sampler import SIZE_SETS
from derivations.evaluator.trials import TOO_LARGE, TrialRunner, has_significant_gap
from derivations.logic.constraint_table import ConstraintTable
from derivations.logic.goals import Goal, Unknown, UnknownCause
from derivations.terms.applications import Elementwise
from derivations.terms.elementwise import ELEMENTWISE_FUNCTIONS
from derivations.terms.operators import Operator
from derivations.terms.term import Number, Term
from derivations.terms.traversal import traverse_preorder
from numeric.arithmetic import DOUBLE
from numeric.comparison import Comparison

_QUICK_TRIALS = range(2)
_THOROUGH_TRIALS = range(len(SIZE_SETS))
_BRANCH_TRIALS = range(len(SIZE_SETS), len(SIZE_SETS) + 24)
_BRANCH_SIZE_SET = SIZE_SETS[2]
_SMALL_SIZE_SETS = ((1,), (1, 2), (2,), (2, 3))


def find_counterexample(goal: Goal, budget: Budget) -> NumericResult:
    """Test `goal` thoroughly within `budget`. A counterexample is precise and minimised.

    The checker runs the stages of `CounterexampleSearch` itself, to try a proof between them.
    """
    search = CounterexampleSearch(goal, budget)
    result = search.run_thorough_trials()
    return search.confirm_counterexample(result) if isinstance(result, Counterexample) else result


class CounterexampleSearch:
    """The stages of `find_counterexample`, for a caller that tries a proof between them."""

    def __init__(self, goal: Goal, budget: Budget) -> None:
        self.goal, self.budget, self._runner = goal, budget, TrialRunner(goal, budget)

    @property
    def size_names(self) -> list[str]:
        return self._runner.sampler.size_names

    def run_quick_trials(self) -> NumericResult:
        """Compare at two models in doubles: enough to back a proof, but not for a verdict alone."""
        return self._run_trials(_QUICK_TRIALS, is_precise=False)

    def run_thorough_trials(self) -> NumericResult:
        """Compare at more sizes and signs at 50 digits, and on each branch of every function."""
        try:
            result = self._run_trials(_THOROUGH_TRIALS, is_precise=True)
            return (self._search_branches() if isinstance(result, Agreement) else None) or result
        except ArithmeticError, BudgetExceededError:
            return Unknown(UnknownCause.RESOURCE_LIMIT, "its constants are too large to test")

    def confirm_counterexample(self, candidate: Counterexample) -> NumericResult:
        """Repeat the disagreement `candidate` at 50 digits, at a smaller model if possible."""
        for model, comparison in self._iter_small_disagreements():
            result = self._runner.compare_at_high_precision(model, comparison)
            if isinstance(result, Counterexample):
                return result
        if candidate.is_precise:
            return candidate
        return self._runner.compare_at_high_precision(candidate.model, candidate.comparison)

    def has_agreement_at(self, fixed_sizes: dict[str, int]) -> bool:
        """Return whether the sides agree at two models with `fixed_sizes`, where defined."""
        runner = self._runner
        sizes = next(runner.sampler.iter_sizes(SIZE_SETS[0])) | fixed_sizes
        draws = (partial(runner.sampler.draw_model, sizes, seed, runner.bias) for seed in (0, 1))
        return {type(runner.compare_at(draw, is_precise=False)) for draw in draws} - {Unknown} == {
            Agreement
        }

    def _run_trials(self, trials: range, is_precise: bool, scale: float = 1.0) -> NumericResult:
        """Return the first counterexample of `trials`, else their agreement, else `Unknown`."""
        runner, agreements, failure = self._runner, list[Agreement](), TOO_LARGE
        for trial in trials:
            size_set = _BRANCH_SIZE_SET if trial in _BRANCH_TRIALS else SIZE_SETS[trial]
            # A bias would hide the signs at which a function takes its other branch.
            bias = 0 if trial in _BRANCH_TRIALS and scale == 1 else runner.bias
            result = runner.run_trial(trial, size_set, is_precise, bias, scale)
            if self.budget.is_exceeded:
                return TOO_LARGE
            if isinstance(result, Counterexample):
                return result
            if isinstance(result, Agreement):
                agreements.append(result)
            elif agreements or trial == trials.start:
                failure = result
            else:
                return result
        if len(agreements) < (2 if is_precise else 1):
            return failure
        return Agreement(agreements[0].model, is_precise, len(agreements))

    def _search_branches(self) -> Counterexample | None:
        """Search at values above, and below, every constant of the conclusion."""
        subterms = list(traverse_preorder(self.goal.conclusion.lhs, self.goal.conclusion.rhs))
        if not any(map(_has_branches, subterms)):
            return None
        interpreter = Model({}, {}, ConstraintTable(), self.budget).create_interpreter(DOUBLE)
        constants = (
            t
            for t in subterms
            if t.operator in (Operator.NUMBER, Operator.POWER) and not t.free_symbols
        )
        radius = 10 * float(max([1, *(abs(interpreter.evaluate_term(t)).max() for t in constants)]))
        for scale in (1.0, 4.0, radius**2, radius**-2):
            if isinstance(result := self._run_trials(_BRANCH_TRIALS, False, scale), Counterexample):
                if isinstance(result := self.confirm_counterexample(result), Counterexample):
                    return result
        return None

    def _iter_small_disagreements(self) -> Iterator[tuple[Model, Comparison]]:
        """Yield the models with small sizes and integer parameters at which doubles differ."""
        if self.goal.premises:
            return
        sampler, previous_sizes = self._runner.sampler, []
        for size_set in _SMALL_SIZE_SETS:
            if (sizes := next(sampler.iter_sizes(size_set))) in previous_sizes:
                continue
            previous_sizes.append(sizes)
            for seed in range(2):
                try:
                    model = sampler.draw_small_model(sizes, seed)
                    comparison = self._runner.compare_in_doubles(model)
                except ArithmeticError, BudgetExceededError:
                    continue
                if comparison is not None and has_significant_gap(comparison):
                    yield model, comparison


def _has_branches(term: Term) -> bool:
    """Return whether the head of `term` has a kink, a jump or a branch cut."""
    if isinstance(term, Elementwise):
        return ELEMENTWISE_FUNCTIONS[term.function_name].has_branches
    if term.operator is Operator.POWER:
        exponent = term.args[1]
        return not (isinstance(exponent, Number) and isinstance(exponent.value, int))
    return term.operator in (Operator.NORM, Operator.HADAMARD_POWER)
