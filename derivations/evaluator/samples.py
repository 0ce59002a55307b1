"""Values of one term at sampled models, for comparison with a user's code."""

from collections.abc import Iterator

from derivations.budget import Budget
from derivations.evaluator.interpreter import Interpreter
from derivations.evaluator.results import Agreement
from derivations.evaluator.sampler import SIZE_SETS
from derivations.evaluator.trials import TrialRunner
from derivations.logic.goals import Goal
from derivations.logic.propositions import Constraint, Equality
from derivations.terms.term import Term
from numeric.arithmetic import DOUBLE, Array


def iter_defined_values(
    term: Term, constraints: tuple[Constraint, ...], trial_count: int, budget: Budget
) -> Iterator[tuple[Interpreter, Array]]:
    """Yield an interpreter and the value of `term` at `trial_count` models of `constraints`."""
    runner = TrialRunner(Goal(constraints, Equality(term, term)), budget)
    for trial, size_set in enumerate(SIZE_SETS[:trial_count]):
        if isinstance(result := runner.run_trial(trial, size_set, False, runner.bias), Agreement):
            with DOUBLE.active():
                interpreter = result.model.create_interpreter(DOUBLE).bind_indices(*runner.indices)
                value = interpreter.evaluate_term(term)
            yield interpreter, value
