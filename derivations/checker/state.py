"""What is in force at one point of an argument, and how remarks between steps change it."""

from dataclasses import dataclass

from derivations.argument import (
    Argument,
    Break,
    Constrain,
    Event,
    Imply,
    Release,
    SetToZero,
    Step,
    Text,
)
from derivations.checker.attempts import Bench
from derivations.checker.blame import Blame
from derivations.checker.forms import has_derivative, symbols_of
from derivations.checker.judging import Judge, checked_value
from derivations.checker.knowledge import Knowledge
from derivations.checker.stationary import Stationary
from derivations.checker.world import Premise, World
from derivations.diagnostics.diagnostic import Diagnostic, Verdict
from derivations.terms.term import ZERO, Term


@dataclass
class Chain:
    head: Term
    #: Whether its first step defined the head.
    defines: bool = False
    #: The failing step whose error the latest side still carries.
    slip: Diagnostic | None = None


NO_CHAIN = Chain(ZERO)


class State:
    def __init__(self, argument: Argument) -> None:
        self.argument = argument
        self.world, self.knowledge, self.blame = World(), Knowledge(), Blame()
        self.bench = Bench(self.world, self.knowledge)
        self.stationary = Stationary(self.world, self._worked_out)
        self.findings: list[Diagnostic] = []
        self.chain = NO_CHAIN
        #: Special cases, such as "for λ = 0", with the number of sentences that each has left.
        self.cases: dict[Term | Premise, int] = {}
        #: The names defined in this section, and the symbols of all steps so far.
        self.local: set[Term] = set()
        self.seen: set[Term] = set()

    def judge(self, step: Step) -> Judge:
        return Judge(step, self.argument, self.bench, self.blame)

    def plain(self, step: Step, verdict: Verdict, message: str) -> Diagnostic:
        return self.judge(step).finding(verdict, message)

    def remark(self, event: Event) -> None:
        world = self.world
        match event:
            case Break(section):
                self._end_cases(section)
                if section:
                    self._end_section()
            case Imply(symbol, value, place, because):
                world.define(symbol, value, place, because=because)
            case Constrain(lhs, rhs, place):
                world.premises.append(Premise(lhs, rhs, place))
            case SetToZero(place):
                self.stationary.pending = place
            case Release(symbol):
                world.forget(symbol)
                world.premises = [p for p in world.premises if symbol not in world.reach(p.gap)]
                self.knowledge.clarify(symbol)
            case Step() | Text():
                pass
            case _:
                self.knowledge.learn(event)

    def _worked_out(self, term: Term) -> Term:
        return (checked_value(term, self.bench) or term) if has_derivative(term) else term

    def _end_section(self) -> None:
        """In a long text, premises and doubts that pile up would soon contradict each other."""
        self.stationary.pending, self.chain, self.local = None, NO_CHAIN, set()
        if self.argument.is_short:
            return
        self.blame.beliefs = [b for b in self.blame.beliefs if b.cause.verdict != "unchecked"]
        for premise in [p for p in self.world.premises if p.unknown is None]:
            self.world.premises.remove(premise)
            for name in symbols_of(premise.lhs, premise.rhs):
                self.knowledge.described[name] = (
                    f"{premise.place.line_label} constrains {name.latex}"
                )

    def _end_cases(self, all_of_them: bool) -> None:
        for case in list(self.cases):
            self.cases[case] -= 1
            if self.cases[case] and not all_of_them:
                continue
            del self.cases[case]
            if isinstance(case, Premise):
                self.world.premises = [p for p in self.world.premises if p != case]
            elif definition := self.world.definitions.get(case):
                self.world.forget(case)
                why = f"the value of {case!r} on {definition.place.line_label} may still hold"
                self.knowledge.described[case] = why
