"""The hypotheses, equations and doubts that a declaration states."""

from collections.abc import Iterator
from itertools import combinations

from derivations.argument import Assume, Constrain, Event, Obscure, Release, Retract, RetractStated
from derivations.frontend.elaborator.declarations import CONSTANT_LETTERS
from derivations.frontend.prose.declarations import Declaration
from derivations.logic.properties import Property
from derivations.logic.propositions import Constraint, HasProperty, Inequality
from derivations.source import SourceLocation
from derivations.terms.builders import build_term
from derivations.terms.constants import build_zero
from derivations.terms.indices import Index
from derivations.terms.operators import Operator
from derivations.terms.shapes import Dimension
from derivations.terms.sizes import Size
from derivations.terms.symbols import Symbol
from derivations.terms.term import ZERO, Number, SizeVariable

EQUATIONS = frozenset({"centred", "commute", "perpendicular"})


def hypotheses(declaration: Declaration, symbol: Symbol) -> Iterator[Constraint]:
    (rows, columns), attributes = symbol.shape, declaration.attributes
    if symbol.is_scalar and not symbol.family:
        attributes -= {"one-hot", "sums to one"}
    for attribute in sorted(attributes):
        if attribute in Property and (attribute != "orthogonal" or columns):
            yield HasProperty(symbol, Property(attribute))
        elif attribute == "positive" and not (rows and columns):
            yield Inequality(symbol, ZERO)
        elif (rank := _rank(attribute)) in (rows, columns):
            yield HasProperty(
                symbol, Property.FULL_COLUMN_RANK if rank == columns else Property.FULL_ROW_RANK
            )
    for side, bound in declaration.bounds:
        if isinstance(bound, str):
            continue
        if side == "above" and rows and rows == columns:
            yield HasProperty(symbol, Property.POSITIVE_DEFINITE)
        elif side == "above":
            yield Inequality(symbol, Number(bound))
        else:
            yield Inequality(Number(bound), symbol)


def _rank(attribute: str) -> Dimension | None:
    return (Size(attribute.removeprefix("rank ")),) if attribute.startswith("rank ") else None


def stated(
    declaration: Declaration, symbol: Symbol, place: SourceLocation, is_afresh: bool, is_case: bool
) -> Iterator[Event]:
    is_arbitrary = "arbitrary" in declaration.attributes
    if is_afresh or is_arbitrary:
        yield Release(symbol)
        yield Retract(HasProperty(symbol, Property.SYMMETRIC), denied=is_arbitrary)
    if is_afresh:
        yield RetractStated(symbol)
    if not is_case:
        for name in sorted(declaration.denied & set(Property)):
            yield Retract(HasProperty(symbol, Property(name)), denied=True)
    for hypothesis in hypotheses(declaration, symbol):
        yield Assume(hypothesis, place)
    if _says_more(declaration, symbol):
        why = f"{place.line_label} says something of {symbol.latex} that was not understood"
        yield Obscure(symbol, why, in_words=True)


def _says_more(declaration: Declaration, symbol: Symbol) -> bool:
    """Whether it says something that no hypothesis expresses."""
    attributes = declaration.attributes
    if any(isinstance(bound, str) for _, bound in declaration.bounds):
        return True
    return not declaration.defined and (
        not attributes.isdisjoint(("described", *CONSTANT_LETTERS))
        or ("centred" in attributes and not symbol.family)
        or ("orthogonal" in attributes and not symbol.shape[1])
        or any(_rank(attribute) not in (None, *symbol.shape) for attribute in attributes)
    )


def equations(subjects: list[tuple[Declaration, Symbol]], place: SourceLocation) -> Iterator[Event]:
    """Centred data, and pairs that commute or are perpendicular."""
    for declaration, symbol in subjects:
        if "centred" in declaration.attributes and len(symbol.family) == 1:
            i = Index("i", symbol.family[0])
            total = build_term(Operator.SUM, build_term(Operator.MEMBER, symbol, i), i)
            yield Constrain(total, build_zero(symbol.shape), place)
    for (first, a), (second, b) in combinations(subjects, 2):
        if a is b or a.shape != b.shape or a.family or b.family:
            continue
        shared = first.attributes & second.attributes
        if "commute" in shared and not (a * b).shape_error:
            yield Constrain(a * b, b * a, place)
        if "perpendicular" in shared and not a.shape[1]:
            yield Constrain(a.T * b, ZERO, place)


def size_order(declaration: Declaration, sizes: set[str], place: SourceLocation) -> Iterator[Event]:
    """N > n."""
    for side, bound in declaration.bounds:
        if isinstance(bound, str) and bound in sizes:
            own = declaration.subject.latex
            larger, smaller = (own, bound) if side == "above" else (bound, own)
            yield Assume(Inequality(SizeVariable(larger), SizeVariable(smaller)), place)
