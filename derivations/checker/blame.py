"""The author's view of things after a wrong step, in which its consequences can be recognised."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from derivations.argument import Reading
from derivations.checker.attempts import Attempt, Bench
from derivations.checker.expansion import Expansion
from derivations.checker.forms import as_function_of_indices, isolated, named_by, owner_of
from derivations.checker.knowledge import vanishing
from derivations.checker.world import World
from derivations.diagnostics.diagnostic import Diagnostic
from derivations.logic.goals import Goal
from derivations.logic.propositions import Equality
from derivations.prover.theorem import Theorem, prove_goal
from derivations.terms.term import Term
from derivations.terms.traversal import is_comparable, list_free_symbols

_MOST_BELIEFS = 8


class Belief(NamedTuple):
    """The author takes a quantity to have this form, because of a step that fails."""

    quantity: Term
    form: Term
    cause: Diagnostic


@dataclass
class Blame:
    beliefs: list[Belief] = field(default_factory=list)
    #: The author's latest form of each derivative, right or wrong.
    forms: dict[Term, Term] = field(default_factory=dict)

    def believe(self, lhs: Term, rhs: Term, cause: Diagnostic) -> None:
        if is_comparable(lhs, rhs):
            self.beliefs = [*self.beliefs[1 - _MOST_BELIEFS :], Belief(*isolated(lhs, rhs), cause)]

    def recover(self, lhs: Term) -> None:
        quantity = named_by(lhs)
        self.beliefs = [belief for belief in self.beliefs if belief.quantity is not quantity]

    def cause_of(
        self,
        failed: Attempt,
        readings: list[Reading],
        bench: Bench,
        slip: Diagnostic | None,
        verdicts: Container[str],
    ) -> Diagnostic | None:
        """The failing step from which this one follows. A wrong step is never taken as an axiom
        in a proof of anything true: this only tells a consequence from a new mistake."""
        reach, (lhs, rhs, _) = bench.world.reach, failed.reading
        involved = reach(lhs).union(reach(rhs), *(term.free_symbols for term in failed.terms))
        beliefs = [b for b in reversed(self.beliefs) if b.cause.verdict in verdicts]
        beliefs = [
            b for b in beliefs if not involved.isdisjoint(reach(b.quantity) | b.form.free_symbols)
        ]
        for belief in beliefs[:5]:
            for world in self._worlds(belief, bench.world):
                if any(replace(bench, world=world).attempt(reading) for reading in readings):
                    return belief.cause
        if failed.decision is None:
            return None
        # A link after a slip in its own chain is judged against its neighbour alone.
        wrong = [b for b in beliefs if b.cause is not slip and b.cause.verdict != "unchecked"]
        return next((b.cause for b in wrong[:3] if _entails(b, failed, bench)), None)

    def latest_view(self, bench: Bench) -> Bench | None:
        if not self.beliefs:
            return None
        return replace(bench, world=_believing(self.beliefs[-1], bench.world))

    def _worlds(self, belief: Belief, truth: World) -> Iterator[World]:
        """With this belief alone, and then with the author's forms of other derivatives too."""
        yield (world := _believing(belief, truth))
        latest = list(self.forms.items())[-_MOST_BELIEFS:]
        if others := {
            quantity: form for quantity, form in latest if quantity is not belief.quantity
        }:
            world = world.copy()
            world.replacements = others | world.replacements
            yield world


def _believing(belief: Belief, truth: World) -> World:
    world, (quantity, form, cause) = truth.copy(), belief
    world.premises = [p._replace(lhs=p.derivative or p.lhs) for p in world.premises]
    whole, owner = as_function_of_indices(quantity, form), owner_of(quantity)
    old = truth.definitions.get(owner) if owner else None
    is_all_of_it = whole or (old and quantity.args[1:] == old.parameters)
    if owner is None or not is_all_of_it or truth.is_circular(owner, form):
        world.replacements[quantity] = form
        return world
    world.define(quantity, form, cause.location, solved=old is None or old.solved)
    if old is None:  # A wrong solution takes the place of the premise that it was to solve.
        world.premises = [
            p for p in world.premises if not p.unknown or p.unknown.shape != owner.shape
        ]
    return world


def _entails(belief: Belief, failed: Attempt, bench: Bench) -> bool:
    """Whether the step is proved with the belief as a premise."""
    expansion = Expansion(bench.world)
    gap = expansion(belief.quantity - belief.form)
    lhs, rhs = map(expansion, failed.reading[:2])
    goal = bench.knowledge.goal((lhs, rhs, gap, *failed.terms[2:]))
    if gap.shape_error or not isinstance(prove_goal(goal, bench.budget), Theorem):
        return False
    # A mistake that amounts to B = 0 would explain every later one about B.
    symbols = [s for s in list_free_symbols(gap) if not s.family][:4]
    hypotheses = (*goal.constraint_table.constraints, *vanishing([gap]))
    results = (prove_goal(Goal(hypotheses, Equality(s, 0 * s)), bench.budget) for s in symbols)
    return not any(isinstance(result, Theorem) for result in results)
