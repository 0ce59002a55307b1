"""The input of `derive`, from LaTeX or from SymPy, as terms."""

import re
from typing import Any, NamedTuple

from derivations.argument import Argument
from derivations.checker.driver import check_until, get_style, list_steps
from derivations.config import DEFAULT_CONFIG
from derivations.errors import UsageError
from derivations.logic.propositions import Constraint
from derivations.terms.latex_printer import format_latex
from derivations.terms.latex_style import DEFAULT_STYLE, LatexStyle
from derivations.terms.operators import Operator
from derivations.terms.shapes import describe_shape
from derivations.terms.symbols import Symbol
from derivations.terms.term import Term
from derivations.terms.traversal import traverse_preorder
from derivations.workspace.runner import Workspace
lazy from derivations.api.derivation import Derivation
lazy from derivations.sympy_frontend.operators import Grad

_DECLARATION_VERB = re.compile(r"(let|suppose|assume|take|consider|here)\b", re.IGNORECASE)


class GradientRequest(NamedTuple):
    #: A scalar, with its definitions unfolded.
    function: Term
    variable: Symbol
    constraints: tuple[Constraint, ...]
    style: LatexStyle


def parse_latex_request(function: str, variable: str, declarations: str) -> GradientRequest:
    """Parse the LaTeX `function` and `variable` under `declarations`; raise `UsageError`."""
    function, variable, declarations = (
        " ".join(text.split()) for text in (function, variable, declarations)
    )
    function, variable = function.strip("$ "), variable.strip("$ ")
    if not function or not variable:
        raise UsageError(f"the {'variable' if function else 'function'} is empty")
    if "=" in re.sub(r"\{[^{}]*\}", "", function):
        raise UsageError("give the function alone, without an equals sign")
    derivative = rf"\frac{{\partial}}{{\partial {variable}}} \left( {function} \right)"
    text = f"{_format_sentence(declarations)}\n\n$${derivative} \\overset{{!}}{{=}} 0$$\n"
    argument = (
        Workspace()
        .load_document("derive.md", text.encode(errors="replace"), DEFAULT_CONFIG)
        .build_argument()
    )
    steps = list_steps(argument)
    if not steps or steps[-1].place.line != text.count("\n") or steps[-1].continues:
        raise UsageError(
            "the function cannot be parsed: give one expression with matching brackets"
        )
    if argument.style.transpose == "'" and "'" not in function:
        argument.style = argument.style._replace(transpose=DEFAULT_STYLE.transpose)
    return _extract_request(argument)


def convert_sympy_request(function: Any, variable: Any, assumptions: Any) -> GradientRequest:
    """Convert the SymPy `function` and `variable` under `assumptions`; raise `UsageError`."""
    derivation = Derivation(assuming=assumptions)
    derivation.set_to_zero(Grad(function, variable))
    return _extract_request(derivation.argument)


def _format_sentence(declarations: str) -> str:
    """Return `declarations` as prose. Without dollar signs, they are one formula."""
    if declarations and "$" not in declarations:
        declarations = f"${declarations}$"
    if declarations and not _DECLARATION_VERB.match(declarations):
        declarations = f"Let {declarations}"
    return declarations.rstrip(". ") + "."


def _extract_request(argument: Argument) -> GradientRequest:
    """Return the request for the gradient that the last step of `argument` sets to zero."""
    if (step := list_steps(argument)[-1]).reading is None:
        raise UsageError(f"the function cannot be parsed: {step.unread}")
    gradient = next(
        (t for t in traverse_preorder(step.reading.lhs) if t.operator is Operator.GRADIENT), None
    )
    if gradient is None:
        raise UsageError("the variable must be one symbol")
    checked_step, (body, variable) = check_until(argument, step), gradient.args
    function, undefined_terms, context = checked_step.unfold_definitions(
        body, uses_point_values=False
    )
    if function.shape_error:
        raise UsageError("the function has a shape error")
    if not function.is_scalar:
        raise UsageError(f"the function is {describe_shape(function.shape)}, not a scalar")
    if undefined_terms:
        raise UsageError(f"{format_latex(undefined_terms[0])} is not defined")
    if not isinstance(variable, Symbol):
        raise UsageError("the variable must be a whole scalar, vector or matrix")
    if variable not in function.free_symbols:
        raise UsageError(f"the function does not depend on {format_latex(variable)}")
    return GradientRequest(
        function,
        variable,
        context.constraints,
        get_style(argument),
    )
