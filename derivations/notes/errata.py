"""An expected error, printed with its message, a counterexample and its repair."""

import re
from collections.abc import Iterator

from derivations.diagnostics.diagnostic import Diagnostic, DisplayValue
from derivations.notes.blocks import Block, Inline, Paragraph, Reference, Verbatim, parse_inlines
from derivations.notes.line_breaking import split_term, wrap_chunks
from derivations.notes.widths import MAX_WIDTH, estimate_width
from derivations.reports.messages import delimit_math, format_value_latex, list_rows
from derivations.terms.latex_style import LatexStyle

_MAX_ROW_COUNT = 8


def build_erratum(
    diagnostic: Diagnostic, subject: list[Inline], cause: int | None, style: LatexStyle
) -> Iterator[Block]:
    """Yield the erratum on the step that `subject` names, whose root cause is display `cause`."""
    inlines: list[Inline] = [*subject]
    if cause and diagnostic.verdict == "inherited":
        inlines += [" is false, because it builds on ", Reference(cause), "."]
    else:
        inlines += [" is false: ", *parse_inlines(delimit_math(diagnostic.message)), "."]
    title = "Erratum"
    if tables := _format_tables(diagnostic):
        yield Paragraph([*inlines, " Here is a counterexample:"], title)
        yield from map(Verbatim, tables)
        inlines, title = [], ""
    if diagnostic.repaired_rhs is not None:
        yield Paragraph([*inlines, " The right side should be"], title)
        rows = wrap_chunks(split_term(diagnostic.repaired_rhs, style), MAX_WIDTH)
        body = r" \\ &\qquad ".join(rows) + "."
        yield Verbatim(rf"\begin{{aligned}} &{body} \end{{aligned}}" if len(rows) > 1 else body)
    elif inlines:
        yield Paragraph(inlines, title)


def _format_tables(diagnostic: Diagnostic) -> list[str]:
    """Return the counterexample as names above values, or [] if a value does not fit on a page.

    The tables have no relation sign, so `check` takes nothing in them for a premise.
    """
    if (counterexample := diagnostic.counterexample_values) is None:
        return []
    sides = [
        (r"\text{left side}", counterexample.left),
        (r"\text{right side}", counterexample.right),
    ]
    tables: list[list[tuple[str, str]]] = []
    remaining_width = 0.0
    for name, value in [*diagnostic.named_values, *sides]:
        width = max(estimate_width(name), _estimate_value_width(value)) + 2
        if width > MAX_WIDTH or (isinstance(value, list) and len(value) > _MAX_ROW_COUNT):
            return []
        if width > remaining_width:
            tables.append([])
            remaining_width = MAX_WIDTH
        tables[-1].append((name, format_value_latex(value)))
        remaining_width -= width
    return [
        rf"\begin{{array}}{{{'c' * len(table)}}} "
        + r" \\ \hline ".join(" & ".join(row) for row in zip(*table, strict=True))
        + r" \end{array}"
        for table in tables
    ]


def _estimate_value_width(value: DisplayValue) -> float:
    if not isinstance(value, list):
        return len(re.sub("[-e]", "000", str(value)))
    return 2 + sum(
        max(map(_estimate_value_width, column)) + 2
        for column in zip(*list_rows(value), strict=True)
    )
