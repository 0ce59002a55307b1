"""What the text has said of each symbol so far, and on which line."""

from collections.abc import Iterable, Sequence

from derivations.argument import Assume, Hint, Obscure, Retract, RetractStated
from derivations.logic.constraint_table import ConstraintTable
from derivations.logic.goals import Goal
from derivations.logic.local_context import Assumption, LocalContext, Origin
from derivations.logic.propositions import Constraint, Equality, HasProperty, Inequality
from derivations.source import SourceLocation, SourceSpan
from derivations.terms.constants import build_zero
from derivations.terms.symbols import Symbol
from derivations.terms.term import Term


class Knowledge:
    def __init__(self) -> None:
        self.assumed: dict[Term, dict[Constraint, Assumption]] = {}
        self.denied: set[Constraint] = set()
        self.hints: dict[Constraint, SourceLocation] = {}
        self.obscure: dict[Term, str] = {}
        self.described: dict[Term, str] = {}
        #: Functions that are not defined, but are set to a constant at some point.
        self.constrained: set[Term] = set()
        self._owners: dict[Term, Term] = {}

    def learn(self, event: Assume | Retract | RetractStated | Hint | Obscure) -> None:
        match event:
            case Obscure(symbol, why, in_words):
                (self.described if in_words else self.obscure)[symbol] = why
            case Hint(hypothesis, place):
                for each in _implied(hypothesis):
                    self.hints.setdefault(each, place)
            case Assume():
                self._assume(*event)
            case Retract():
                self._retract(*event)
            case RetractStated(symbol):
                said = self.assumed.get(symbol, {})
                self.assumed[symbol] = {h: a for h, a in said.items() if a.origin is Origin.DEFAULT}

    def _assume(self, hypothesis: Constraint, place: SourceLocation, because: str) -> None:
        subject = hypothesis.subject
        said = self.assumed.setdefault(subject, {})
        # "If a > 0 ..." and, further on, "if a < 0 ..." are cases, and neither stays in force.
        bounds = [h for h in said if isinstance(h, Inequality)]
        earlier = [h for h in bounds if said[h].span.start.line != place.line]
        opposed = [h for h in earlier if ConstraintTable([h, hypothesis]).find_conflict()]
        for other in opposed:
            self.hints[other] = said.pop(other).span.start
        if not opposed:
            origin = Origin.DEFAULT if because else Origin.STATED
            said.setdefault(
                hypothesis, Assumption(hypothesis, SourceSpan(place, place), origin, because)
            )
        self.denied.difference_update(_implied(hypothesis))
        if isinstance(subject, Symbol):
            self._owners[subject.differential] = subject

    def _retract(self, hypothesis: Constraint, is_denied: bool) -> None:
        """A bound takes with it the others on the same side."""
        if is_denied:
            self.denied.add(hypothesis)
        said = self.assumed.get(subject := hypothesis.subject, {})
        for held in list(said):
            if isinstance(held, Inequality) and isinstance(hypothesis, Inequality):
                if (held.greater is subject) == (hypothesis.greater is subject):
                    del said[held]
            elif hypothesis in _implied(held):
                del said[held]

    def clarify(self, symbol: Term) -> None:
        self.obscure.pop(symbol, None)
        self.described.pop(symbol, None)
        self.constrained.discard(symbol)

    def context(self, terms: Iterable[Term]) -> LocalContext:
        """The assumptions on the symbols and sizes of the terms."""
        if not self.assumed:
            return LocalContext()
        subjects = {self._owners.get(v, v) for term in terms for v in term.free_symbols}
        found = [said for subject in subjects for said in self.assumed.get(subject, {}).values()]
        found.sort(key=lambda said: (said.span.start.sort_key[:2], str(said.proposition)))
        return LocalContext(tuple(found))

    def goal(self, terms: Sequence[Term], *more: Constraint) -> Goal:
        """The terms are the two sides, and then those that are zero."""
        return self.context(terms).create_goal(Equality(*terms[:2]), *more, *vanishing(terms[2:]))


def vanishing(terms: Iterable[Term]) -> list[Equality]:
    return [Equality(term, build_zero(term.shape)) for term in terms]


def _implied(hypothesis: Constraint) -> list[Constraint]:
    if isinstance(hypothesis, Inequality):
        return [hypothesis]
    return [HasProperty(hypothesis.subject, each) for each in hypothesis.property.closure]
