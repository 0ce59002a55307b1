"""Match the symbols of a formula with the parameters of a Python function."""

import inspect
import re
from annotationlib import Format
from collections.abc import Callable, Sequence
from typing import Any

from derivations.errors import UsageError
from derivations.evaluator.interpreter import Interpreter
from derivations.terms.latex_printer import format_latex
from derivations.terms.symbols import Symbol
from derivations.terms.term import Term
from derivations.terms.traversal import list_free_indices, list_free_sizes, list_free_symbols


def to_python_name(symbol: Any) -> str:
    r"""Return the identifier for a term, a SymPy symbol or a LaTeX name.

    \boldsymbol{\mu} is mu, \hat{\beta} is beta_hat, and W_{1} is W_1.
    """
    latex = symbol.latex if isinstance(symbol, Symbol) else str(getattr(symbol, "name", symbol))
    latex = re.sub(r"\\(?:math\w+|bold\w+|bm|vec)\b", "", latex)
    latex = re.sub(r"\\(?:wide)?(hat|bar|tilde)\{(.*)\}", r"\2_\1", latex)
    return re.sub(r"[\\{} ]", "", latex).rstrip("_")


def list_required_parameters(function: Callable[..., Any]) -> list[str]:
    """Return the positional parameters of `function` that have no default."""
    # An annotation may use a name that is bound only for a type checker.
    parameters = inspect.signature(function, annotation_format=Format.FORWARDREF).parameters
    return [
        p.name for p in parameters.values() if p.default is p.empty and p.kind < p.VAR_POSITIONAL
    ]


def match_parameters(term: Term, names: Sequence[str]) -> list[Term]:
    """Return the symbol or size of `term` for each of `names`, which must cover all its symbols."""
    symbols = list_free_symbols(term)
    leaves: dict[str, Term] = {
        to_python_name(leaf): leaf for leaf in (*list_free_sizes(term), *symbols)
    }
    required = sorted(map(to_python_name, symbols))
    if list_free_indices(term):
        raise UsageError(
            f"{format_latex(term)} has a free index; give the formula for the whole array"
        )
    if len(set(required)) < len(required):
        raise UsageError(f"two of the formula's symbols have one name in Python: {required}")
    if not set(required) <= set(names) <= set(leaves):
        raise UsageError(
            f"the formula's symbols are {required}, but the function's arguments are "
            f"{list(names)}; list the symbols in the function's order with arguments=[...]"
        )
    return [leaves[name] for name in names]


def build_argument(leaf: Term, interpreter: Interpreter) -> Any:
    """Return the value of `leaf`: an int, a float, or an array with a family's axes first."""
    value = interpreter.evaluate_term(leaf)
    if not isinstance(leaf, Symbol):
        return int(value.item())
    dimensions = [*((size,) for size in leaf.family), *filter(None, leaf.shape)]
    return (
        value.reshape([*map(interpreter.evaluate_dimension, dimensions)]).copy()
        if dimensions
        else value.item()
    )
