"""Assert that NumPy code computes a formula."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from derivations.budget import Budget
from derivations.errors import UsageError
from derivations.evaluator.samples import iter_defined_values
from derivations.logic.constraint_table import build_constraint_table
from derivations.logic.properties import Property
from derivations.terms.builders import build_term
from derivations.terms.latex_printer import format_latex
from derivations.terms.operators import Operator
from derivations.terms.term import Term
from derivations.terms.traversal import list_free_symbols
from derivations.testing.equations import Equation, convert_formula
from derivations.testing.parameters import (
    build_argument,
    list_required_parameters,
    match_parameters,
    to_python_name,
)
from numeric.arithmetic import Array, compute_max_norm

_TRIAL_COUNT = 4


def assert_computes(
    function: Callable[..., Any],
    formula: Any,
    *,
    gradient: Any = None,
    arguments: Sequence[Any] | None = None,
    assuming: Iterable[Any] = (),
    rtol: float = 1e-8,
) -> None:
    """Assert that `function` computes `formula`, or its gradient by `gradient`, at several sizes.

    `formula` is an `equation`, or a SymPy expression under `assuming`. Its symbols are matched
    with the parameters by name, unless `arguments` lists them in order. `rtol` is relative to the
    largest entry of the formula's value.
    """
    __tracebackhide__ = True
    if isinstance(formula, Equation) and assuming:
        raise UsageError("an equation has the hypotheses of its document, and takes no `assuming`")
    equation = formula if isinstance(formula, Equation) else convert_formula(formula, assuming)
    term = equation.term if gradient is None else _build_gradient(equation.term, gradient)
    table = build_constraint_table(equation.constraints)
    ignores_skew_part = gradient is not None and table.has_property(
        term.args[1], Property.SYMMETRIC
    )
    names = [
        *map(to_python_name, list_required_parameters(function) if arguments is None else arguments)
    ]
    leaves = match_parameters(term, names)
    trials = list(iter_defined_values(term, equation.constraints, _TRIAL_COUNT, Budget()))
    if len(trials) < 2:
        raise UsageError("the formula is not defined at the points tried; state its hypotheses")
    for interpreter, value in trials:
        inputs = [build_argument(leaf, interpreter) for leaf in leaves]
        description = "\n".join(
            f"{name} = {given!r}" for name, given in zip(names, inputs, strict=True)
        )
        try:
            actual, expected = np.squeeze(function(*inputs)), value.squeeze()
        except Exception as error:
            error.add_note(description)
            raise
        tolerance = rtol * compute_max_norm(expected) + 3 * interpreter.context.error_estimate
        if not np.all(_compute_errors(actual, expected, ignores_skew_part) <= tolerance):
            function_name = getattr(function, "__name__", "the function")
            raise AssertionError(
                f"{function_name} does not compute {format_latex(term, equation.style)}\n"
                f"{description}\nthe function gives\n{actual!r}\nthe formula gives\n{expected!r}"
            )


def _build_gradient(term: Term, variable: Any) -> Term:
    for symbol in list_free_symbols(term):
        if to_python_name(symbol) == to_python_name(variable) and not symbol.family:
            return build_term(Operator.GRADIENT, term, symbol)
    raise UsageError(f"the formula has no symbol {variable} to differentiate by")


def _compute_errors(actual: Array, expected: Array, ignores_skew_part: bool) -> Any:
    """Return the absolute errors. A gradient by a symmetric matrix is defined up to a skew part."""
    if actual.shape != expected.shape or actual.dtype.kind not in "iufc":
        return np.inf
    difference = actual - expected
    return abs((difference + difference.T) / 2 if ignores_skew_part else difference)
