"""How one step was parsed, and the result of each check."""

from collections.abc import Iterator

from derivations.diagnostics.diagnostic import Diagnostic
from derivations.reports.escaping import sanitize_line
from derivations.reports.options import Options
from derivations.reports.terminal import format_diagnostic
from derivations.terms.shapes import describe_shape
from derivations.terms.symbols import Symbol
from derivations.terms.traversal import list_free_symbols, traverse_preorder


def render_explanation(diagnostic: Diagnostic, options: Options) -> str:
    rows = {
        "Written": [diagnostic.formula],
        "Read as": [diagnostic.latex],
        "Shapes": list(_describe_shapes(diagnostic)),
        "Using": diagnostic.definitions,
        "Assuming": diagnostic.assumptions,
        "Prose": [diagnostic.cue],
        "Symbolic": [diagnostic.symbolic],
        "Numeric": [diagnostic.numeric],
    }
    lines = [
        sanitize_line(f"  {'' if index else title + ':':10}{text}")
        for title, texts in rows.items()
        for index, text in enumerate(filter(None, texts))
    ]
    return "\n".join([format_diagnostic(diagnostic, Options(options.has_color)), *lines]) + "\n"


def _describe_shapes(diagnostic: Diagnostic) -> Iterator[str]:
    sides = diagnostic.equation.sides if diagnostic.equation else ()
    free_symbols = set(list_free_symbols(*sides))
    for symbol in traverse_preorder(*sides):
        if isinstance(symbol, Symbol) and symbol in free_symbols:
            family = "".join(f", one for each index to {size}" for size in symbol.family)
            name = diagnostic.style.format_symbol(symbol)
            yield f"{name} is {describe_shape(symbol.shape)}{family}"
