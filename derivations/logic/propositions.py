"""Propositions. Each holds for all values of its free indices."""

from dataclasses import dataclass

from derivations.logic.properties import Property
from derivations.terms.symbols import Symbol
from derivations.terms.term import Number, Term


@dataclass(frozen=True, slots=True)
class Equality:
    lhs: Term
    rhs: Term

    @property
    def sides(self) -> tuple[Term, Term]:
        return self.lhs, self.rhs

    @property
    def difference(self) -> Term:
        """A term that is zero exactly where the equality holds."""
        return self.lhs if self.rhs.is_zero else self.lhs - self.rhs


@dataclass(frozen=True, slots=True)
class Inequality:
    """`greater` > `lesser`: a symbol's entries or a size against a number, or two sizes."""

    greater: Term
    lesser: Term

    @property
    def subject(self) -> Term:
        """The side that is bounded."""
        return self.lesser if isinstance(self.greater, Number) else self.greater

    def __str__(self) -> str:
        if self.subject is self.greater:
            return f"{self.greater!r} > {self.lesser!r}"
        return f"{self.lesser!r} < {self.greater!r}"


@dataclass(frozen=True, slots=True)
class HasProperty:
    subject: Symbol
    property: Property

    def __str__(self) -> str:
        return f"{self.subject!r} {self.property}"


#: A proposition that constrains one symbol or size, and that the sampler meets by construction.
type Constraint = Inequality | HasProperty
type Proposition = Equality | Constraint
