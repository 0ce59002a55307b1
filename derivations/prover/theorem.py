"""The entry point of the prover, and the only code that constructs a `Theorem`."""

from dataclasses import dataclass
from typing import Self, final

from derivations.budget import Budget, BudgetExceededError
from derivations.logic.goals import Goal, Unknown, UnknownCause
from derivations.logic.propositions import Equality, Proposition
from derivations.prover.tactics import search_proof
from derivations.terms.term import UnsupportedTermError
from derivations.terms.traversal import is_comparable


@final
@dataclass(frozen=True, init=False, slots=True)
class Theorem:
    """`conclusion` holds for all sizes and values that satisfy `hypotheses`."""

    hypotheses: tuple[Proposition, ...]
    conclusion: Equality
    #: How the proof ended, in words.
    method: str

    def __new__(cls, *args: object, **kwargs: object) -> Self:
        raise TypeError("a Theorem cannot be constructed directly; call prove_goal")


def prove_goal(goal: Goal, budget: Budget) -> Theorem | Unknown:
    """Prove `goal` within `budget`. `Unknown` does not imply that `goal` is false."""
    if not is_comparable(goal.conclusion.lhs, goal.conclusion.rhs):
        return Unknown(UnknownCause.ILL_SHAPED, "the goal is ill-shaped")
    try:
        proof = search_proof(goal, budget)
    except UnsupportedTermError as error:
        return Unknown(UnknownCause.UNSUPPORTED, f"no rule for {error}")
    except BudgetExceededError, RecursionError:
        return Unknown(UnknownCause.RESOURCE_LIMIT, "the budget for a proof was exceeded")
    if proof is None:
        return Unknown(UnknownCause.INCOMPLETE, "the normal forms differ")
    hypotheses = goal.hypotheses if proof.uses_premises else goal.constraint_table.constraints
    theorem = object.__new__(Theorem)
    object.__setattr__(theorem, "hypotheses", hypotheses)
    object.__setattr__(theorem, "conclusion", goal.conclusion)
    object.__setattr__(theorem, "method", proof.method)
    return theorem
