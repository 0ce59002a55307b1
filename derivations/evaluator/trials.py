"""One trial: draw models until both sides are defined, and compare them there."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice

import numpy as np

from derivations.budget import Budget, BudgetExceededError
from derivations.evaluator.interpreter import Interpreter
from derivations.evaluator.model import Model
from derivations.evaluator.results import Agreement, Counterexample, NumericResult
from derivations.evaluator.sampler import Sampler
from derivations.logic.goals import Goal, Unknown, UnknownCause
from derivations.terms.traversal import list_free_indices
from numeric.arithmetic import DOUBLE, Arithmetic, Array, SingularMatrixError, Undefined
from numeric.comparison import Comparison, compare, compare_precisely
from numeric.roots import RootNotFoundError

TOO_LARGE = Unknown(UnknownCause.RESOURCE_LIMIT, "it is too large to evaluate")
_TOO_SENSITIVE = Unknown(
    UnknownCause.RESOURCE_LIMIT, "its values are too large or too sensitive to compare"
)

#: A smaller gap in double precision is compared again at 50 digits.
_MIN_SIGNIFICANT_GAP = 1e-7
#: The domain bias of each retry at one assignment of sizes.
_RETRY_BIASES = (0, 1, 1, 2, 2, 3, 1)
#: How many further assignments of sizes are tried after a failure with each cause.
_SIZE_RETRY_COUNTS = frozendict({UnknownCause.SINGULAR: 5, UnknownCause.UNSATISFIED_PREMISES: 1})


class TrialRunner:
    """Compares the sides of the conclusion of `goal` at single models."""

    def __init__(self, goal: Goal, budget: Budget) -> None:
        self.conclusion, self.sampler = goal.conclusion, Sampler(goal, budget)
        self.indices = list_free_indices(goal.conclusion.lhs, goal.conclusion.rhs)
        #: The domain bias of the latest model at which both sides were defined.
        self.bias = 0

    def run_trial(
        self, trial: int, size_set: Sequence[int], is_precise: bool, bias: int, scale: float = 1.0
    ) -> NumericResult:
        """Compare at the first usable model of `trial`. The first draw has `bias` and `scale`."""
        sampler = self.sampler
        for size_index, sizes in enumerate(islice(sampler.iter_sizes(size_set, trial % 3 == 2), 6)):
            for retry, retry_bias in enumerate((bias, *_RETRY_BIASES)):
                draw_model = partial(
                    sampler.draw_model, sizes, trial + 100 * retry, retry_bias, scale
                )
                result = self.compare_at(draw_model, is_precise)
                if not isinstance(result, Unknown):
                    self.bias = retry_bias
                    return result
                cause = result.cause
                if (
                    cause is UnknownCause.RESOURCE_LIMIT
                    or scale != 1
                    or size_index > _SIZE_RETRY_COUNTS.get(cause, 0)
                ):
                    return result
                if cause is UnknownCause.SINGULAR or (
                    cause is UnknownCause.UNSATISFIED_PREMISES and retry
                ):
                    break  # Other sizes may help, where other values will not.
        if cause is UnknownCause.SINGULAR and not is_precise:  # It may only be ill-conditioned.
            sizes = next(sampler.iter_sizes(size_set))
            return self.compare_at(partial(sampler.draw_model, sizes, trial), is_precise=True)
        return result

    def compare_at(self, draw_model: Callable[[], Model], is_precise: bool) -> NumericResult:
        """Compare at the model that `draw_model` returns; in doubles if allowed and conclusive."""
        try:
            model = draw_model()
            comparison = None if is_precise else self.compare_in_doubles(model)
        except (ArithmeticError, BudgetExceededError, np.linalg.LinAlgError) as error:
            return _classify_error(error)
        if comparison:
            return Agreement(model, is_precise=False)
        if comparison is not None and has_significant_gap(comparison):
            return Counterexample(model, comparison, self.indices, is_precise=False)
        return self.compare_at_high_precision(model, comparison)

    def compare_in_doubles(self, model: Model) -> Comparison | None:
        """Return the comparison at `model`, or None on overflow, underflow or division by zero."""
        try:
            with DOUBLE.active():
                interpreter = model.create_interpreter(DOUBLE).bind_indices(*self.indices)
                left, right = self._evaluate_sides(interpreter)
                return compare(left, right, interpreter.context.error_estimate)
        except FloatingPointError, OverflowError:
            return None

    def compare_at_high_precision(self, model: Model, previous: Comparison | None) -> NumericResult:
        """Compare at `model` with 50 digits or more. `previous` is the comparison in doubles."""

        def evaluate_sides(arithmetic: Arithmetic) -> tuple[Array, Array]:
            return self._evaluate_sides(
                model.create_interpreter(arithmetic).bind_indices(*self.indices)
            )

        suspected_gap = (
            float(previous.gap) if previous is not None and previous.outcome == "differ" else 0.0
        )
        try:
            comparison = compare_precisely(evaluate_sides, suspected_gap)
        except (ArithmeticError, BudgetExceededError) as error:
            return _classify_error(error)
        if comparison.outcome == "differ":
            return Counterexample(model, comparison, self.indices, is_precise=True)
        return Agreement(model, is_precise=True) if comparison else _TOO_SENSITIVE

    def _evaluate_sides(self, interpreter: Interpreter) -> tuple[Array, Array]:
        return interpreter.evaluate_term(self.conclusion.lhs), interpreter.evaluate_term(
            self.conclusion.rhs
        )


def has_significant_gap(comparison: Comparison) -> bool:
    return comparison.outcome == "differ" and bool(comparison.gap > _MIN_SIGNIFICANT_GAP)


def _classify_error(error: Exception) -> Unknown:
    """Return why a model whose evaluation raised `error` is unusable."""
    if isinstance(error, RootNotFoundError):
        return Unknown(
            UnknownCause.UNSATISFIED_PREMISES, "no point was found at which the premises hold"
        )
    if isinstance(error, SingularMatrixError | np.linalg.LinAlgError):
        return Unknown(
            UnknownCause.SINGULAR, f"every sampled point leads to {SingularMatrixError()}"
        )
    if isinstance(error, Undefined | ZeroDivisionError):
        operation = error if isinstance(error, Undefined) else "a division by zero"
        return Unknown(UnknownCause.OUTSIDE_DOMAIN, f"every sampled point leads to {operation}")
    return TOO_LARGE
