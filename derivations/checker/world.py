"""The definitions and premises in force."""

from dataclasses import dataclass, field
from typing import NamedTuple

from derivations.checker.decision import Decision
from derivations.checker.forms import as_function_of_indices, owner_of
from derivations.source import SourceLocation
from derivations.terms.operators import Operator
from derivations.terms.symbols import Symbol, get_root_symbol, to_symbol
from derivations.terms.term import Term

_NONE: frozenset[Term] = frozenset()


class Definition(NamedTuple):
    value: Term
    place: SourceLocation
    parameters: tuple[Term, ...] = ()
    #: A solution is put in after differentiating; a definition before.
    solved: bool = False
    because: str = ""
    #: Whether it is one value among several, as in "for t = 0".
    is_case: bool = False


class Premise(NamedTuple):
    lhs: Term
    rhs: Term
    place: SourceLocation
    #: The variable, if this is a derivative set to zero.
    unknown: Term | None = None
    #: Whether the text says so, rather than the checker trying it.
    stated: bool = True
    #: The derivative itself, where `lhs` is its true closed form.
    derivative: Term | None = None

    @property
    def gap(self) -> Term:
        return self.lhs - self.rhs


@dataclass
class World:
    definitions: dict[Term, Definition] = field(default_factory=dict)
    #: Values of whole terms, such as f(0) or the derivative of a function that is not given.
    replacements: dict[Term, Term] = field(default_factory=dict)
    premises: list[Premise] = field(default_factory=list)
    #: Sets of premises at which no point was found, with the failed decision.
    unmet: dict[tuple[Term, ...], Decision] = field(default_factory=dict)
    _reach: dict[Term, frozenset[Term]] = field(default_factory=dict)

    @property
    def solutions(self) -> set[Symbol]:
        return {
            to_symbol(name) for name, definition in self.definitions.items() if definition.solved
        }

    def copy(self) -> World:
        return World(
            dict(self.definitions),
            dict(self.replacements),
            list(self.premises),
            self.unmet,
        )

    def is_circular(self, name: Term, value: Term) -> bool:
        """Whether a new value for a name would depend on that name."""
        others = {other: d for other, d in self.definitions.items() if other is not name}
        return name in World(others).reach(value)

    def reach(self, term: Term) -> frozenset[Term]:
        """Every symbol on which a term depends, through the definitions."""
        found = term.free_symbols
        for name in term.free_symbols:
            if name in self.definitions and name not in self._reach:
                self._reach[name] = _NONE  # A function may mention itself among its parameters.
                self._reach[name] = self.reach(self.definitions[name].value)
            found = (
                found | self._reach.setdefault(name, _NONE)
                if name.operator is Operator.SYMBOL
                else found
            )
        return found

    def is_defined(self, name: Term) -> bool:
        return name in self.replacements or owner_of(name) in self.definitions

    def define(
        self,
        name: Term,
        value: Term,
        place: SourceLocation,
        solved: bool = False,
        because: str = "",
    ) -> None:
        whole = as_function_of_indices(name, value)
        if name.operator is Operator.CALL and all(
            a.operator is Operator.INDEX or get_root_symbol(a) for a in name.args[1:]
        ):
            owner, definition = name.args[0], Definition(value, place, name.args[1:])
        elif whole:
            owner, definition = whole[0], Definition(whole[1], place, (), solved, because)
        else:
            self.replacements[name] = value
            return
        self.forget(owner)
        if owner not in self.reach(value):
            if owner in self._reach:
                self._reach.clear()
            self.definitions[owner] = definition

    def forget(self, name: Term) -> None:
        if self.definitions.pop(name, None):
            self._reach.clear()
