"""A step that does not hold, and the marks that tell a claim from a stipulation."""

from collections.abc import Callable
from dataclasses import dataclass

from derivations.argument import Argument, Cue, Relation, Step
from derivations.checker.attempts import Attempt
from derivations.checker.forms import (
    has_derivative,
    is_constant,
    is_dropped_constant,
    is_name,
    isolated,
    symbols_of,
)
from derivations.checker.knowledge import Knowledge
from derivations.terms.operators import Operator
from derivations.terms.symbols import Symbol, get_root_symbol
from derivations.terms.term import Term
from derivations.terms.traversal import count_subterms

_ASSERTING = (Cue.NONE, Cue.CONCLUDES, Cue.UNIVERSAL)
_SUPPOSING = (Cue.ASSUMES, Cue.CASE)
_STIPULATING = (*_SUPPOSING, Cue.DEFINES, Cue.UPDATES)
_PRODUCTS = {
    Operator.SYMBOL,
    Operator.MULTIPLY,
    Operator.TRANSPOSE,
    Operator.POWER,
    Operator.NUMBER,
    Operator.INVERSE,
    Operator.NEGATE,
}


@dataclass
class Failure:
    step: Step
    attempt: Attempt
    argument: Argument
    knowledge: Knowledge
    #: Whether its left side is that of the row before.
    repeats: bool
    #: Whether its chain began as a definition.
    defining: bool
    #: Gives the checked closed form of a term, if one is found.
    worked_out: Callable[[Term], Term | None]

    def __post_init__(self) -> None:
        premises = self.attempt.premises
        self.lhs, self.rhs = self.attempt.reading[:2]
        self.left, self.right = map(self.symbols, (self.lhs, self.rhs))
        self.differentiates = has_derivative(self.lhs, self.rhs)
        self.is_asserted = self.step.cue in _ASSERTING
        self.is_supposed = self.step.cue in _SUPPOSING
        #: The symbols for which the premises are solved.
        self.estimates = {premise.unknown for premise in premises if premise.unknown}
        free = self.left | self.right
        #: Whether it has no symbol that a premise in force lacks, and so rearranges that premise.
        self.rearranges = any(
            p.stated
            and free <= symbols_of(p.lhs, p.rhs) | {p.unknown}
            and (p.unknown or self.step.cue not in _STIPULATING)
            for p in premises
        )
        self.declared = all(
            symbol in self.argument.declared and symbol not in self.knowledge.described
            for symbol in free - self.estimates
        )

    def symbols(self, side: Term) -> set[Symbol]:
        """Those of a side that is written out, without the name of a dropped constant."""
        found = symbols_of(self.attempt.expansion(side))
        if self.step.relation is not Relation.UP_TO_CONSTANT:
            return found
        return {s for s in found if not is_dropped_constant(s)}

    @property
    def is_ill_shaped(self) -> bool:
        return self.attempt.decision is None

    @property
    def new_symbols(self) -> set[Symbol]:
        return set() if self.rearranges else self.right - self.left

    @property
    def relates(self) -> bool:
        """Each side has a symbol of its own, as in Ax = b."""
        return bool(self.new_symbols and self.left - self.right)

    @property
    def constrains(self) -> bool:
        """It looks like a condition: one side is constant, or both are short, as in AB = BA."""
        sides = self.lhs, self.rhs
        are_short = all(count_subterms(side) < 5 and side.operators <= _PRODUCTS for side in sides)
        return bool(self.left | self.right) and (are_short or any(map(is_constant, sides)))

    @property
    def restates(self) -> bool:
        """It gives a name another value."""
        return is_name(self.lhs) and not (self.step.continues or self.rearranges or self.evaluates)

    @property
    def evaluates(self) -> bool:
        """The left side is a known function at a point that has been worked out, as in f(x*)."""
        if self.lhs.operator is not Operator.CALL:
            return False
        (function, *arguments), used = self.lhs.args, self.attempt.expansion.used
        return function in used and any(a in used or (a.args and not is_name(a)) for a in arguments)

    @property
    def calculates(self) -> bool:
        """It has the form of a step in a calculation, rather than of a statement."""
        step = self.step
        if self.defining and self.relates and not self.differentiates:
            return False
        if step.continues or self.differentiates or self.rearranges:
            return True
        follows = self.repeats and step.cue not in _STIPULATING
        leads = step.goes_on and not self.restates
        return (follows or leads or self.evaluates) and not self.new_symbols

    @property
    def is_relation(self) -> bool:
        """It ties symbols to each other, outside any calculation."""
        return self.relates and not (self.calculates or self.is_ill_shaped)

    @property
    def may_stipulate(self) -> bool:
        """Neither its form nor its cue says that it is not a condition."""
        if self.calculates or self.is_ill_shaped or self.step.cue is Cue.CONCLUDES:
            return False
        return self.relates or self.restates or self.constrains

    @property
    def is_vouched(self) -> bool:
        """Whether the author has marked it as a claim, so that no prose can excuse it."""
        return self.step.cue is Cue.CLAIM or self.step.mark == "expect wrong"

    @property
    def is_well_declared(self) -> bool:
        """Its symbols are declared, in a text too short to hide a condition."""
        return self.declared and self.argument.is_short

    @property
    def is_plain(self) -> bool:
        return self.is_well_declared and self.step.explicit

    @property
    def claims_a_zero(self) -> bool:
        """Whether a derivative that equals zero is said to be so everywhere, and not set to it."""
        return self.is_plain and self.step.cue in (Cue.NONE, Cue.UNIVERSAL)

    def stipulates(self) -> bool:
        """Whether it is a premise or a new definition by its form and cue alone."""
        step, lhs, rhs = self.step, self.lhs, self.rhs
        if self.is_vouched or (self.is_ill_shaped and not self.restates):
            return False
        is_value = not self.left or (step.inline and not rhs.free_symbols)
        if self.restates and is_value and not self.is_plain:
            return True  # One value after another, as in "for t = 0 and t = 1".
        if get_root_symbol(lhs) in rhs.free_symbols and not (step.continues or self.is_asserted):
            return True  # An update.
        if self.differentiates and (rhs.is_zero or lhs.is_zero):
            body = isolated(lhs, rhs)[0].args[:1]
            is_named = (
                not body
                or body[0].operator is Operator.CALL
                or body[0] in self.attempt.expansion.used
            )
            return is_named or not self.claims_a_zero
        if self.calculates and step.continues:
            return self.is_supposed and (self.relates or is_constant(rhs))
        if self.calculates:  # A constraint may have only the symbols of a derivative set to zero.
            is_bound = is_constant(rhs) and not (rhs.is_zero or is_name(lhs) or self.differentiates)
            return step.cue is Cue.ASSUMES and self.rearranges and is_bound
        if step.cue is Cue.DEFINES:
            return step.inline or self.constrains or self.relates or self.restates
        return step.cue in _STIPULATING or (self.restates and bool(self.new_symbols))
