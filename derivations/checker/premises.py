"""Choose the premises that bear on a step, and write them in the symbols that it uses."""

from derivations.argument import Reading
from derivations.checker.expansion import Expansion
from derivations.checker.forms import by_name, stem, symbols_of
from derivations.checker.world import Premise
from derivations.terms.builders import build_term
from derivations.terms.constants import build_zero
from derivations.terms.operators import Operator
from derivations.terms.substitution import substitute_symbols
from derivations.terms.symbols import Symbol, to_symbol
from derivations.terms.term import Term
from derivations.terms.traversal import is_comparable

_AT_ONCE = 4


def bearing_on(
    reading: Reading, expansion: Expansion, variables: set[Symbol], may_guess: bool
) -> list[Premise]:
    """The latest first. A derivative by one of the `variables` is not taken to be zero."""
    world, sides = expansion.world, (expansion(reading.lhs), expansion(reading.rhs))
    present = symbols_of(*sides)
    named = present | set(map(to_symbol, expansion.used)) | world.solutions
    chosen: list[Premise] = []
    for premise in reversed(world.premises[-4 * _AT_ONCE :]):
        if premise.unknown in variables or not (premise.stated or may_guess):
            continue
        own = Expansion(world, expansion.depth, frozenset(filter(None, [premise.unknown])))
        lhs, rhs = own(premise.lhs), own(premise.rhs)
        is_well_shaped, variants = is_comparable(lhs, rhs), _variants(symbols_of(lhs, rhs), named)
        if variants:
            lhs, rhs = (expansion(substitute_symbols(side, variants)) for side in (lhs, rhs))
        unknown = variants.get(premise.unknown, premise.unknown) if premise.unknown else None
        bears = (
            present & (lhs.free_symbols | rhs.free_symbols)
            if premise.stated
            else unknown in present
        )
        if bears and is_well_shaped and len(chosen) < _AT_ONCE:
            expansion.unknown |= own.unknown
            chosen.append(premise._replace(lhs=lhs, rhs=rhs, unknown=unknown))
    return chosen + [varied for premise in chosen if (varied := _varied(premise, *sides))]


def _variants(own: set[Symbol], present: set[Symbol]) -> dict[Term, Term]:
    """On the way to a solution w becomes ŵ: map each symbol of a premise to the one in use."""
    in_use = {(stem(s), s.shape, s.family): s for s in by_name(present - own)}
    return {s: new for s in own - present if (new := in_use.get((stem(s), s.shape, s.family)))}


def _varied(premise: Premise, lhs: Term, rhs: Term) -> Premise | None:
    """An equation stays true as all its symbols vary: after Ax = b, dA x + A dx = db."""
    if premise.unknown or Operator.DIFFERENTIAL not in lhs.operators | rhs.operators:
        return None
    symbols = by_name(symbols_of(premise.gap))
    if sum(symbol.differential in lhs.free_symbols | rhs.free_symbols for symbol in symbols) < min(
        2, len(symbols)
    ):
        return None  # It could not tie the increments of this step to each other.
    change = build_term(Operator.DIFFERENTIAL, premise.gap, *symbols)
    return Premise(change, build_zero(change.shape), premise.place) if symbols else None
