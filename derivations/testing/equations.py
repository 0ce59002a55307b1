"""The formulas that `assert_computes` compares code with."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from derivations.argument import Argument, Step
from derivations.checker.driver import check_until, get_style, list_steps
from derivations.errors import UsageError
from derivations.frontend.errors import SourceError
from derivations.logic.propositions import Constraint
from derivations.terms.latex_printer import format_latex
from derivations.terms.latex_style import LatexStyle
from derivations.terms.term import Term
from derivations.workspace.runner import Workspace, raise_recursion_limit
lazy from derivations.api.derivation import create_derivation


@dataclass(frozen=True)
class Equation:
    """The right side of a step, with definitions unfolded, and the constraints on its symbols."""

    term: Term
    constraints: tuple[Constraint, ...]
    style: LatexStyle


def equation(path: str | os.PathLike[str], label: str) -> Equation:
    """Return the right side of the step with `label` in the document at `path`."""
    with raise_recursion_limit():
        try:
            argument = Workspace().load_document(os.fspath(path)).build_argument()
        except SourceError as error:
            raise UsageError(f"{path}: {error}") from None
        steps = list_steps(argument)
        if step := next((step for step in steps if step.label == label), None):
            return _extract_equation(argument, step)
    labels = ", ".join(step.label for step in steps if step.label)
    raise UsageError(
        f"{path} has no equation labelled {label!r}; its labels are: {labels or 'none'}"
    )


def convert_formula(formula: Any, assumptions: Iterable[Any]) -> Equation:
    """Return the SymPy expression `formula` under `assumptions`."""
    derivation = create_derivation([formula], assumptions)
    derivation.define("formula'", formula)
    return _extract_equation(derivation.argument, list_steps(derivation.argument)[0])


def _extract_equation(argument: Argument, step: Step) -> Equation:
    checked_step = check_until(argument, step)
    diagnostic, style = (
        checked_step.diagnostic,
        get_style(argument),
    )
    if diagnostic.equation is None or diagnostic.equation.rhs.shape_error:
        raise UsageError(f"{diagnostic.location}: the formula cannot be used: {diagnostic.message}")
    term, undefined_terms, context = checked_step.unfold_definitions(diagnostic.equation.rhs)
    if undefined_terms:
        raise UsageError(
            f"{diagnostic.location}: {format_latex(undefined_terms[0], style)} is not defined"
        )
    return Equation(term, context.constraints, style)
