"""The sentences that declare symbols, in words that the document frontend parses."""

from collections import defaultdict
from collections.abc import Iterable

from derivations.logic.properties import Property
from derivations.logic.propositions import Constraint, Inequality
from derivations.notes.blocks import Inline, parse_inlines
from derivations.terms.latex_printer import format_latex
from derivations.terms.latex_style import LatexStyle
from derivations.terms.shapes import format_factor
from derivations.terms.symbols import Symbol
from derivations.terms.term import ZERO, Term

#: The singular and the plural of a verb.
_IS, _HAS = ("is", "are"), ("has", "have")
#: A property that is not listed follows "is".
_PREDICATES = frozendict(
    {
        Property.POSITIVE_DEFINITE: (_IS, "symmetric positive definite"),
        Property.SKEW: (_IS, "skew-symmetric"),
        Property.SUMS_TO_ONE: (_HAS, "entries that sum to one"),
        Property.SUMS_TO_ZERO: (_HAS, "entries that sum to zero"),
        **{
            property: (_HAS, property.value)
            for property in (
                Property.UNIT_NORM,
                Property.ORTHONORMAL_COLUMNS,
                Property.ORTHONORMAL_ROWS,
                Property.POSITIVE_DETERMINANT,
                Property.FULL_COLUMN_RANK,
                Property.FULL_ROW_RANK,
            )
        },
    }
)
_VALUE_SETS = frozendict(
    {Property.ZERO_OR_ONE: r"\{0, 1\}", Property.PLUS_OR_MINUS_ONE: r"\{-1, 1\}"}
)


def build_declarations(
    symbols: Iterable[Symbol], constraints: Iterable[Constraint], style: LatexStyle
) -> list[Inline]:
    """Return a sentence that gives the shapes of `symbols`, and one that assumes `constraints`."""
    by_space: dict[tuple[str, Symbol | None], list[str]] = {}
    for symbol in symbols:
        key = (_format_space(symbol), symbol if symbol.family else None)
        by_space.setdefault(key, []).append(_format_subject(symbol, style))
    memberships = [rf"${', '.join(names)} \in {space}$" for (space, _), names in by_space.items()]
    sentences = [("Let", memberships), ("Assume that", _format_clauses(constraints, style))]
    return parse_inlines(
        " ".join(f"{verb} {_join_items(items)}." for verb, items in sentences if items)
    )


def _join_items(items: list[str]) -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} and {items[-1]}"


def _format_subject(subject: Term, style: LatexStyle) -> str:
    """Return the LaTeX of `subject`. A family is listed by its members."""
    name = format_latex(subject, style)
    if not (isinstance(subject, Symbol) and subject.family):
        return name
    template = (subject.template or subject.latex + "_{#}").replace(subject.latex, name, 1)
    if len(subject.family) > 1:
        return template.replace("#", "ijk"[: len(subject.family)])
    first, last = (template.replace("#", limit) for limit in ("1", str(subject.family[0])))
    return rf"{first}, \dots, {last}"


def _format_space(symbol: Symbol) -> str:
    rows, columns = (" ".join(map(format_factor, dimension)) for dimension in symbol.shape)
    if columns:
        return rf"\mathbb{{R}}^{{{rows or 1} \times {columns}}}"
    return rf"\mathbb{{R}}^{{{rows}}}" if rows else r"\mathbb{R}"


def _format_clauses(constraints: Iterable[Constraint], style: LatexStyle) -> list[str]:
    """Return a clause for each predicate of `constraints`, then those that are formulas."""
    subjects: defaultdict[tuple[tuple[str, str], str], list[str]] = defaultdict(list)
    formulas = []
    for constraint in constraints:
        subject, name = constraint.subject, _format_subject(constraint.subject, style)
        if isinstance(constraint, Inequality):
            is_lower_bound = subject is constraint.greater
            bound = constraint.lesser if is_lower_bound else constraint.greater
            if subject.is_scalar or bound is not ZERO:
                formulas.append(
                    f"${name} {'>' if is_lower_bound else '<'} {format_latex(bound, style)}$"
                )
            else:
                subjects[_HAS, f"{'positive' if is_lower_bound else 'negative'} entries"].append(
                    f"${name}$"
                )
        elif value_set := _VALUE_SETS.get(constraint.property):
            exponents = "".join(f"^{{{size}}}" for size in subject.shape[0])
            formulas.append(rf"${name} \in {value_set}{exponents}$")
        else:
            subjects[_PREDICATES.get(constraint.property, (_IS, constraint.property.value))].append(
                f"${name}$"
            )
    clauses = [
        f"{_join_items(names)} {verb[len(names) > 1]} {text}"
        for (verb, text), names in subjects.items()
    ]
    return clauses + formulas
