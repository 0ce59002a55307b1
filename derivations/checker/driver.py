"""The entry points of the checker."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from derivations.argument import Argument, Step
from derivations.checker.expansion import Expansion
from derivations.checker.following import Follower
from derivations.checker.layouts import find_mixed_layouts
from derivations.checker.state import State
from derivations.diagnostics.check_result import CheckResult
from derivations.diagnostics.diagnostic import Diagnostic
from derivations.diagnostics.suppression import Suppression, find_unused_suppressions
from derivations.logic.local_context import LocalContext
from derivations.source import FileDiagnostic
from derivations.terms.latex_style import LatexStyle
from derivations.terms.term import Term


class UnfoldedTerm(NamedTuple):
    term: Term
    #: The subterms that have no definition. Each is a symbol in `term`.
    undefined_terms: list[Term]
    #: The assumptions on the symbols of `term`.
    context: LocalContext


class CheckedStep:
    """A `step` with its `diagnostic`, and the definitions that are in scope after it."""

    def __init__(self, step: Step, diagnostic: Diagnostic, state: State) -> None:
        self.step, self.diagnostic, self._state = step, diagnostic, state

    def unfold_definitions(self, term: Term, uses_point_values: bool = True) -> UnfoldedTerm:
        """Unfold the names in `term` and, if `uses_point_values`, given values such as f(0)."""
        world = self._state.world
        expansion = Expansion(world if uses_point_values else replace(world, replacements={}))
        term = expansion(term)
        return UnfoldedTerm(
            term, list(expansion.unknown.values()), self._state.knowledge.context([term])
        )


def check_steps(
    argument: Argument, on_progress: Callable[[float], None] = lambda fraction: None
) -> dict[Step, Diagnostic]:
    """Check the steps of `argument` in logical order. `on_progress` gets the fraction done."""
    step_count, diagnostics = len(list_steps(argument)), {}
    for step, diagnostic in Follower(argument).run():
        diagnostics[step] = diagnostic
        on_progress(len(diagnostics) / step_count)
    return diagnostics


def check_argument(
    argument: Argument, on_progress: Callable[[float], None] = lambda fraction: None
) -> CheckResult:
    """Return the diagnostics of `argument` in the order of `list_steps`, with those on its file."""
    diagnostics = check_steps(argument, on_progress)
    problems = list_problems(argument, diagnostics) + find_mixed_layouts(list(diagnostics.values()))
    return CheckResult([diagnostics[step] for step in list_steps(argument)], problems)


def check_until(argument: Argument, step: Step) -> CheckedStep:
    """Check the steps of `argument` up to and including `step`."""
    follower = Follower(argument)
    return next(
        CheckedStep(step, diagnostic, follower)
        for other, diagnostic in follower.run()
        if other is step
    )


def list_steps(argument: Argument) -> list[Step]:
    """Return the steps of `argument` in source order or, if it is Python code, in call order."""
    steps = [event for event in argument.events if isinstance(event, Step)]
    return steps if argument.is_code else sorted(steps, key=lambda step: step.place.sort_key)


def get_style(argument: Argument) -> LatexStyle:
    """Return the style of `argument`, with the letters of the bound indices in all its steps."""
    readings = (step.reading for step in reversed(list_steps(argument)) if step.reading)
    return argument.style.with_indices_of(*(side for reading in readings for side in reading[:2]))


def list_problems(argument: Argument, diagnostics: dict[Step, Diagnostic]) -> list[FileDiagnostic]:
    """Return the directives of `argument` that are invalid, or unused given `diagnostics`."""
    suppressed = [
        (Suppression(step.mark, step.marked_at or step.place), diagnostic)
        for step, diagnostic in diagnostics.items()
        if step.mark
    ]
    return argument.problems + find_unused_suppressions(suppressed)
