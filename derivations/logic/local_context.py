"""The assumptions that are in scope at a step."""

from enum import Enum, auto
from typing import NamedTuple

from derivations.logic.goals import Goal
from derivations.logic.propositions import Constraint, Equality, Proposition
from derivations.source import SourceSpan


class Origin(Enum):
    STATED = auto()  # By the author.
    DEFAULT = auto()  # By a convention, such as that a covariance is positive definite.


class Assumption(NamedTuple):
    """A `proposition` that is taken as true because of the source text at `span`."""

    proposition: Proposition
    span: SourceSpan
    origin: Origin = Origin.STATED
    #: For a default assumption, the convention in words.
    reason: str = ""

    def __str__(self) -> str:
        reason = f", since {self.reason}" if self.origin is Origin.DEFAULT else ""
        return f"{self.proposition}{reason} ({self.span.start.line_label})"


class LocalContext(NamedTuple):
    assumptions: tuple[Assumption, ...] = ()

    @property
    def constraints(self) -> tuple[Constraint, ...]:
        """The assumed propositions other than equalities."""
        propositions = (assumption.proposition for assumption in self.assumptions)
        return tuple(p for p in propositions if not isinstance(p, Equality))

    def create_goal(self, conclusion: Equality, *hypotheses: Proposition) -> Goal:
        """Return the goal of `conclusion` under the assumptions and the further `hypotheses`."""
        assumed = (assumption.proposition for assumption in self.assumptions)
        return Goal((*assumed, *hypotheses), conclusion)
