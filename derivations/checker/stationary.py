"""Derivatives that are set to zero, in a formula or only in words."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from derivations.checker.forms import first_derivative, named_by, owner_of, stem
from derivations.checker.world import Definition, Premise, World
from derivations.source import SourceLocation
from derivations.terms.builders import build_term
from derivations.terms.constants import build_zero
from derivations.terms.operators import Operator
from derivations.terms.symbols import get_root_symbol
from derivations.terms.term import Term
from derivations.terms.traversal import list_free_symbols


class AtHand(NamedTuple):
    """A derivative that may be set to zero."""

    function: Term
    #: The derivative as it was written, and the cheapest form that is zero where it is.
    written: Term
    form: Term
    place: SourceLocation


@dataclass
class Stationary:
    world: World
    #: Gives a checked closed form of a derivative, or else the derivative itself.
    worked_out: Callable[[Term], Term]
    #: The derivatives worked out last, by variable: all of one function.
    latest: dict[Term, AtHand] = field(default_factory=dict)
    #: Where the prose has asked for a zero that no step has used yet.
    pending: SourceLocation | None = None
    #: Definitions, such as a theorem's, that are set aside until the text derives them.
    announced: dict[Term, Definition] = field(default_factory=dict)

    def note(self, head: Term, place: SourceLocation, restated: bool = False) -> None:
        """Keep a derivative at hand. Until the text sets it to zero it can only excuse a step."""
        if (found := first_derivative(derivative := named_by(head))) is None:
            return
        function, targets = found
        others = [at_hand.function for at_hand in self.latest.values()]
        is_named = self._is_named(function)
        if not is_named and any(map(self._is_named, others)):
            return  # A piece of the derivative, or a rule on the side.
        if not is_named or any(_name_of(function) not in self.world.reach(f) for f in others):
            self.latest.clear()
        while derivative.operator is Operator.AT and _is_estimate(*derivative.args[1:]):
            derivative = derivative.args[0]
        for target in targets:
            if symbol := get_root_symbol(target):
                variable = _unknown(derivative, symbol)
                form = (
                    build_term(Operator.GRADIENT, function, target)
                    if Operator.DIFFERENTIAL in derivative.operators
                    else derivative
                )
                known = self.latest.pop(variable, None)
                if known and (restated or known.written is derivative):
                    self.latest[variable] = known._replace(written=derivative)
                else:
                    self.latest[variable] = AtHand(function, derivative, form, place)
        stated = [premise for premise in self.world.premises if premise.stated]
        self.world.premises = stated + self._premises(None)[-1:]

    def simplify(self, derivative: Term, form: Term) -> None:
        """A form that has been confirmed is zero where the derivative is, and is cheaper."""
        for variable, old in self.latest.items():
            if old.written is derivative and Operator.DIFFERENTIAL not in derivative.operators:
                self.latest[variable] = old._replace(form=form)
                self.world.premises = [
                    p._replace(lhs=form, rhs=build_zero(form.shape)) if p.lhs is old.form else p
                    for p in self.world.premises
                ]

    def _is_named(self, function: Term) -> bool:
        return _name_of(function) in self.world.definitions

    def _premises(self, place: SourceLocation | None) -> list[Premise]:
        return [
            Premise(form, build_zero(form.shape), place or noted_at, variable, place is not None)
            for variable, (_, _, form, noted_at) in self.latest.items()
        ]

    def set_to_zero(self, place: SourceLocation, only_last: bool = False) -> None:
        new = [
            p._replace(lhs=self.worked_out(p.lhs), derivative=p.lhs)
            for p in self._premises(place)[-only_last:]
        ]
        unknowns = {stem(p.unknown) for p in new if p.unknown}
        kept = [
            p
            for p in self.world.premises
            if p.stated and not (p.unknown and stem(p.unknown) in unknowns)
        ]
        self.world.premises, self.pending = kept + new, None
        for name, definition in list(self.world.definitions.items()):
            if definition.parameters or definition.because or stem(name) not in unknowns:
                continue
            if definition.solved or repr(name) != stem(name):
                self.announced[name] = definition
                self.world.forget(name)

    def solved(self, name: Term) -> None:
        self.world.premises = [
            p for p in self.world.premises if not (p.unknown and stem(p.unknown) == stem(name))
        ]
        self.latest = {
            variable: d for variable, d in self.latest.items() if stem(variable) != stem(name)
        }


def _name_of(function: Term) -> Term | None:
    """The L of L, -log L or L at a point."""
    while function.operator in (Operator.ELEMENTWISE, Operator.NEGATE, Operator.TRACE, Operator.AT):
        function = function.args[0]
    return owner_of(function)


def _is_estimate(variable: Term, value: Term) -> bool:
    return value.operator is Operator.SYMBOL and stem(value) == stem(variable)


def _unknown(derivative: Term, variable: Term) -> Term:
    """What a zero determines: the point at which the derivative is taken, or σ if it is by σ²."""
    if derivative.operator is not Operator.AT or derivative.args[1] is not variable:
        return variable
    if (value := derivative.args[2]).operator is Operator.SYMBOL:
        return value
    symbols = [] if variable in derivative.free_symbols else list_free_symbols(value)
    return symbols[0] if len(symbols) == 1 else variable
