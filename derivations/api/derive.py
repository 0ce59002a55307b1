"""`derive`: a gradient, with the steps that lead to it, each of them proved."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from derivations.api.findings import Finding
from derivations.api.gradient_request import (
    GradientRequest,
    convert_sympy_request,
    parse_latex_request,
)
from derivations.argument import Argument, Assume, Reading, Step, Text
from derivations.checker.driver import check_steps
from derivations.errors import VerificationError
from derivations.logic.constraint_table import build_constraint_table
from derivations.logic.properties import Property
from derivations.notes.from_code import render_derivation
from derivations.simplifier.differentials import NoMatrixFormError, build_differential
from derivations.simplifier.worked_gradients import derive_gradient
from derivations.source import SourceLocation
from derivations.terms.builders import build_term
from derivations.terms.latex_printer import format_latex
from derivations.terms.operators import Operator

_LOCATION = SourceLocation("derive")


@dataclass(frozen=True)
class DerivedGradient:
    """A Markdown passage that `check` accepts, and the findings on its steps."""

    markdown: str
    steps: list[Finding]

    @property
    def latex(self) -> str:
        """The closed form."""
        return self.steps[-1].latex.partition(" = ")[2]

    @property
    def gradient(self) -> Any:
        """The closed form as a SymPy expression."""
        return self.steps[-1].rhs

    def __str__(self) -> str:
        return self.markdown

    def _repr_markdown_(self) -> str:
        return self.markdown


def derive(function: Any, wrt: Any, let: str = "", assuming: Any = ()) -> DerivedGradient:
    """Differentiate `function` by `wrt`; raise `VerificationError` unless every step is proved.

    Both are LaTeX, with declarations in `let`, or SymPy expressions, with `assuming`.
    """
    if isinstance(function, str):
        request = parse_latex_request(function, str(wrt), let)
    else:
        request = convert_sympy_request(function, wrt, assuming)
    argument = Argument("", style=request.style, is_code=True)
    argument.events += [Assume(constraint, _LOCATION) for constraint in request.constraints]
    try:
        argument.events += _iter_events(request)
    except NoMatrixFormError as error:
        raise VerificationError(f"no closed form in matrix notation was found: {error}") from None
    diagnostics = check_steps(argument)
    for step in diagnostics.values():
        if step.verdict != "proved":
            raise VerificationError(
                f"no closed form was proved: {step.latex} is {step.verdict} ({step.message})"
            )
    return DerivedGradient(
        render_derivation(argument, diagnostics),
        list(map(Finding.from_diagnostic, diagnostics.values())),
    )


def _iter_events(request: GradientRequest) -> Iterator[Step | Text]:
    """Yield the chain of differentials for `request`, then its gradient, with the prose between."""
    function, variable, constraints, _ = request
    constraint_table = build_constraint_table(constraints)
    forms, gradient = derive_gradient(function, variable, constraint_table)
    yield Text(f"Only ${format_latex(variable)}$ varies. Taking differentials,")
    previous, continues = build_differential(function, variable), False
    for form, reason in forms:
        if format_latex(form) != format_latex(previous):
            yield Step(
                _LOCATION, reading=Reading(previous, form), continues=continues, reason=reason
            )
            previous, continues = form, True
    differential = format_latex(build_differential(variable, variable))
    if variable.is_scalar:
        yield Text(f"The derivative is the coefficient of ${differential}$:")
    else:
        yield Text(f"The gradient is the coefficient of ${differential}$, transposed:")
    yield Step(
        _LOCATION, reading=Reading(build_term(Operator.GRADIENT, function, variable), gradient)
    )
    if all(variable.shape) and constraint_table.has_property(variable, Property.SYMMETRIC):
        yield Text("The entries were varied independently, without keeping the symmetry.")
