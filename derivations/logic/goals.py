"""The input of the prover and of the evaluator, and the answer that either may give."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from derivations.logic.constraint_table import ConstraintTable, build_constraint_table
from derivations.logic.propositions import Equality, Proposition
from derivations.terms.term import Term


@dataclass(frozen=True)
class Goal:
    """Does `conclusion` follow from `hypotheses`? It has no source locations, and is hashable."""

    hypotheses: tuple[Proposition, ...]
    conclusion: Equality

    @cached_property
    def constraint_table(self) -> ConstraintTable:
        constraints = (h for h in self.hypotheses if not isinstance(h, Equality))
        return build_constraint_table(tuple(constraints))

    @cached_property
    def premises(self) -> tuple[Term, ...]:
        """For each equality among the hypotheses, a term that it makes zero."""
        return tuple(h.difference for h in self.hypotheses if isinstance(h, Equality))

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        """The two sides of the conclusion, then the premises."""
        return self.conclusion.lhs, self.conclusion.rhs, *self.premises


class UnknownCause(Enum):
    ILL_SHAPED = auto()
    UNSUPPORTED = auto()
    INCOMPLETE = auto()  # Every tactic ran, and none closed the goal.
    RESOURCE_LIMIT = auto()
    OUTSIDE_DOMAIN = auto()
    SINGULAR = auto()
    CONFLICTING_CONSTRAINTS = auto()
    UNSATISFIED_PREMISES = auto()


class Unknown(NamedTuple):
    """A check did not decide its goal. Logic reads `cause`; `reason` is for the user."""

    cause: UnknownCause
    reason: str
