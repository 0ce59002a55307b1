"""Judge a claim in its chain, and record what follows from its verdict."""

from dataclasses import replace
from functools import partial
from itertools import islice

from derivations.argument import Cue, Reading, Relation, Step
from derivations.checker import forms, givens
from derivations.checker.attempts import Attempt
from derivations.checker.forms import isolated, named_by, owner_of
from derivations.checker.judging import Judge, checked_value
from derivations.checker.state import State
from derivations.diagnostics.diagnostic import CONFIRMED_VERDICTS, Diagnostic
from derivations.terms.operators import Operator
from derivations.terms.term import Term
from derivations.terms.traversal import list_free_indices, traverse_preorder
lazy from derivations.checker.failing.accusing import Hearing
lazy from derivations.checker.failing.failures import Failure


def claim(state: State, step: Step, repeats: bool) -> Diagnostic:
    assert step.reading is not None
    chain, judge = state.chain, state.judge(step)
    first, *_ = attempts = judge.attempts()
    if first and _is_implied(state, step.reading.lhs) and step.cue is Cue.DEFINES:
        return state.plain(step, "given", "a definition")
    if first and (finding := judge.passed(first)).verdict in CONFIRMED_VERDICTS:
        return _holds(state, step, finding, first)
    if first:
        return _slipped(state, step, finding, *step.reading[:2])
    lhs, rhs, _ = first.reading if step.relation is Relation.EQUALS else step.reading
    if step.continues and (recovery := _recovery(state, judge)):
        return recovery
    if step.continues and chain.defines and _spells_out(state, first, lhs, rhs):
        givens.define(state, step, chain.head, rhs)
        return state.plain(step, "given", "a definition, written out")
    if abbreviation := _abbreviation(state, step, first):
        return _holds(state, step, judge.passed(abbreviation), abbreviation)
    worked_out = partial(checked_value, bench=state.bench)
    failure = Failure(
        step, first, state.argument, state.knowledge, repeats, chain.defines, worked_out
    )
    if _is_given_by_its_place(state, failure, lhs, rhs) or failure.stipulates():
        return givens.adopt(state, step, lhs, rhs)
    finding = Hearing(judge, attempts, failure).verdict(chain.slip)
    if finding.verdict == "given":
        return givens.adopt(state, step, lhs, rhs)
    return (
        finding
        if finding.verdict in CONFIRMED_VERDICTS
        else _slipped(state, step, finding, lhs, rhs)
    )


def _is_implied(state: State, name: Term) -> bool:
    """Whether its definition was only suggested by the notation, as a bar suggests a mean."""
    definition = state.world.definitions.get(name)
    return definition is not None and bool(definition.because)


def _recovery(state: State, judge: Judge) -> Diagnostic | None:
    """After a slip, a link may return to the true value of its chain."""
    if (slip := state.chain.slip) is None:
        return None
    for reading in judge.readings():
        if back := state.bench.attempt(reading._replace(lhs=state.chain.head)):
            finding = judge.passed(replace(back, reading=reading))
            finding.note = f"it returns to the true value after {slip.location.line_label}"
            state.chain.slip = None
            state.blame.recover(state.chain.head)
            return finding
    return None


def _spells_out(state: State, failed: Attempt, lhs: Term, rhs: Term) -> bool:
    """In L = p(x | μ) = ..., the second link gives the definition that the first lacks."""
    unknown = failed.expansion.unknown
    if not givens.is_vague(state, state.chain.head) or not unknown.keys().isdisjoint(
        failed.rhs.free_symbols
    ):
        return False
    says_more = unknown or not rhs.free_symbols <= lhs.free_symbols
    return bool(lhs.shape_error or (says_more and givens.is_vague(state, lhs)))


def _is_given_by_its_place(state: State, failure: Failure, lhs: Term, rhs: Term) -> bool:
    """A name gets a new meaning, or a chain that began with a derivative ends in zero."""
    step, owner = failure.step, owner_of(named_by(lhs))
    if step.cue is Cue.CLAIM:
        return False
    if step.continues:
        is_derivative = forms.first_derivative(named_by(state.chain.head)) is not None
        return is_derivative and rhs.is_zero and not failure.claims_a_zero
    if owner is None or failure.rearranges or owner in rhs.free_symbols:
        return False
    return owner not in state.world.definitions or (failure.restates and owner not in state.local)


def _abbreviation(state: State, step: Step, failed: Attempt) -> Attempt | None:
    """A symbol that the prose has just introduced may name a part of the line before."""
    lhs, rhs, _ = failed.reading
    new = [
        s for s in forms.symbols_of(rhs) if s in state.argument.introduced and s not in state.seen
    ]
    new = [s for s in new if s not in state.world.definitions]
    if (
        len(new) != 1
        or failed.decision is None
        or not (step.continues or state.world.is_defined(lhs))
    ):
        return None
    before = [finding.equation.rhs for finding in state.findings[-2:] if finding.equation]
    parts = (t for t in traverse_preorder(*before, lhs) if t.shape == new[0].shape and t.args)
    because = "the text seems to name it so"
    for part in islice((t for t in parts if not list_free_indices(t)), 12):
        (world := state.world.copy()).define(new[0], part, step.place, because=because)
        if attempt := replace(state.bench, world=world).attempt(failed.reading):
            state.world.define(new[0], part, step.place, because=because)
            return attempt
    return None


def _slipped(state: State, step: Step, finding: Diagnostic, lhs: Term, rhs: Term) -> Diagnostic:
    causes = (
        belief.cause for belief in state.blame.beliefs if belief.cause.location == finding.cause
    )
    root = state.chain.slip = next(causes, finding)
    if step.continues:
        state.blame.believe(lhs, rhs, root)
    state.blame.believe(state.chain.head, rhs, root)
    return finding


def _holds(state: State, step: Step, finding: Diagnostic, attempt: Attempt) -> Diagnostic:
    lhs, rhs, _ = attempt.reading
    if state.chain.slip is not None:
        state.blame.believe(state.chain.head, rhs, state.chain.slip)
    elif not step.continues:
        state.blame.recover(lhs)
    may_solve = attempt.premises and not step.continues
    solution = forms.as_function_of_indices(*isolated(lhs, rhs)) if may_solve else None
    if solution and solution[0] not in state.world.definitions:
        state.world.define(*isolated(lhs, rhs), step.place, solved=True)
        _note_solution(state, solution[0], attempt, finding)
    elif rhs.is_zero and lhs.operator is Operator.AT and forms.first_derivative(lhs):
        state.stationary.note(lhs, step.place, restated=True)
        state.stationary.set_to_zero(step.place, only_last=True)
    elif not all(premise.stated for premise in attempt.premises):
        state.stationary.set_to_zero(step.place, only_last=True)
        if lhs.is_zero or rhs.is_zero:
            return state.plain(step, "given", "a derivative is set to zero")
    return finding


def _note_solution(state: State, name: Term, attempt: Attempt, finding: Diagnostic) -> None:
    state.local.add(name)
    if any(premise.unknown is name for premise in attempt.premises):
        state.stationary.solved(name)
        wrong = [(f.location, f.equation) for f in state.findings[-12:] if f.verdict == "wrong"]
        slips = [
            at.line_label for at, read in wrong if read and name in forms.variables_of(*read.sides)
        ]
        if lines := " and ".join(dict.fromkeys(slips)):
            finding.note = (
                f"this result is right, but it was reached through the wrong steps of {lines}"
            )
    # A theorem's formula is judged when its proof arrives at the same quantity.
    announced = state.stationary.announced.pop(name, None)
    if announced is None or announced.solved:
        return
    for earlier in state.findings:
        if earlier.location == announced.place and earlier.equation:
            if again := state.bench.attempt(Reading(*earlier.equation.sides)):
                earlier.verdict = (
                    "proved" if again.outcome == finding.verdict == "proved" else "tested"
                )
                earlier.message = f"it is derived on {finding.location.line_label}"
