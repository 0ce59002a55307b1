"""Try one reading of a step: as an identity, then by the definitions, then from the premises."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from derivations.argument import Reading
from derivations.budget import Budget
from derivations.checker.decision import Decision, decide_goal
from derivations.checker.expansion import FULLY, Expansion
from derivations.checker.forms import (
    as_function_of_indices,
    isolated,
    variables_of,
)
from derivations.checker.knowledge import Knowledge
from derivations.checker.premises import bearing_on
from derivations.checker.world import Premise, World
from derivations.terms.constants import build_zero
from derivations.terms.substitution import substitute_symbols
from derivations.terms.term import Term
from derivations.terms.traversal import is_comparable


@dataclass
class Attempt:
    """A reading, written out and decided. True if it holds."""

    reading: Reading
    expansion: Expansion
    lhs: Term
    rhs: Term
    #: None if the shapes do not fit.
    decision: Decision | None = None
    premises: list[Premise] = field(default_factory=list)
    #: Whether the right side was put into the premise, in place of the name on the left.
    by_substitution: bool = False

    def __bool__(self) -> bool:
        return bool(self.decision)

    @property
    def outcome(self) -> str:
        return "ill-shaped" if self.decision is None else self.decision.outcome

    @property
    def terms(self) -> tuple[Term, ...]:
        """The sides as they were decided, and the terms that the premises set to zero."""
        if self.decision is None:
            return self.lhs, self.rhs
        return self.decision.goal.terms


@dataclass
class Bench:
    """A world and the knowledge in it, in which readings are tried."""

    world: World
    knowledge: Knowledge
    budget: Budget = field(default_factory=Budget)
    #: Whether the latest derivative may be taken as zero though the text has not said so.
    may_guess: bool = False

    def attempt(self, reading: Reading) -> Attempt:
        """The first way in which the reading holds, or else the fullest in which it fails."""
        last: Attempt | None = None
        for attempt in self._attempts(reading):
            if attempt:
                return attempt
            # Premises that cannot be sampled say nothing; nor does one that was only a guess.
            guessed = not all(premise.stated for premise in attempt.premises)
            unsampled = last is not None and last.by_substitution and attempt.outcome == "undefined"
            if last is None or not (guessed or unsampled):
                last = attempt
        assert last is not None
        return last

    def _decided(
        self, reading: Reading, expansion: Expansion, lhs: Term, rhs: Term, premises: list[Premise]
    ) -> Attempt:
        zeros = [p.lhs if p.rhs.is_zero else p.gap for p in premises]
        if not is_comparable(lhs, rhs):
            return Attempt(reading, expansion, lhs, rhs)
        decision = self.world.unmet.get(tuple(zeros))
        if decision is None:
            decision = decide_goal(self.knowledge.goal((lhs, rhs, *zeros)), self.budget)
        if zeros and decision.has_unsatisfied_premises:
            self.world.unmet[tuple(zeros)] = decision
        return Attempt(reading, expansion, lhs, rhs, decision, premises)

    def _attempts(self, reading: Reading) -> Iterator[Attempt]:
        """Definitions are put in a layer at a time: the fewer, the shorter the proof."""
        lhs, rhs = reading[:2]
        # A derivative is a function of its variable, not its value at the solution.
        variables = set() if lhs.is_zero or rhs.is_zero else variables_of(lhs, rhs)
        definitions = self.world.definitions
        held = frozenset([s for s in variables if s not in definitions or definitions[s].solved])
        depths = (0, 1, 2, FULLY) if definitions else (FULLY,)
        expansions = [Expansion(self.world, depth, held) for depth in depths]
        tried: dict[tuple[object, ...], Attempt] = {}

        def once(expansion: Expansion, premises: tuple[Premise, ...] = ()) -> Attempt:
            sides = expansion(lhs), expansion(rhs)
            if (key := (*sides, *premises)) not in tried:
                tried[key] = self._decided(reading, expansion, *sides, list(premises))
            tried[key].expansion = expansion
            return tried[key]

        yield from map(once, expansions)
        if not self.world.premises or once(expansions[-1]).decision is None:
            return
        for expansion in dict.fromkeys((expansions[0], expansions[-1])):
            premises = bearing_on(reading, expansion, variables, self.may_guess)
            stated = [premise for premise in premises if premise.stated]
            is_full = expansion.depth == FULLY  # Only then does a failure count.
            found = self._substitution(reading, expansion, premises)
            if found is not None and (found or is_full):
                yield found
            # The latest premise is the likeliest to be needed, and alone it is the easiest to meet.
            for group in filter(None, (stated[:1], stated, premises) if is_full else [stated[:1]]):
                if (attempt := once(expansion, tuple(group))) or is_full:
                    yield attempt

    def _substitution(
        self, reading: Reading, expansion: Expansion, premises: list[Premise]
    ) -> Attempt | None:
        """A solved form holds if it satisfies the premise that it solves."""
        solution = as_function_of_indices(*isolated(*reading[:2])) if premises else None
        if solution is None or solution[0] in self.world.definitions:
            return None
        name, value = solution[0], expansion(solution[1])
        solving = [p for p in premises if p.unknown is name]
        solving += [p for p in premises if name in p.gap.free_symbols]
        if not solving or name in value.free_symbols:
            return None
        lhs, rhs = (substitute_symbols(side, {name: value}) for side in solving[0][:2])
        attempt = self._decided(
            reading, expansion, lhs, build_zero(lhs.shape) if rhs.is_zero else rhs, []
        )
        if attempt and self._decided(reading, expansion, *solving[0][:2], []):
            return None  # The definitions have made an identity of it, which any value satisfies.
        attempt.premises, attempt.by_substitution = solving[:1], True
        return attempt
