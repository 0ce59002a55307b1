"""Hypotheses and coincidences under which a failing step would hold."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import combinations, product

from derivations.checker.attempts import Attempt, Bench
from derivations.checker.decision import decide_goal
from derivations.checker.expansion import Expansion
from derivations.checker.forms import by_name, symbols_of, variables_of, without_font
from derivations.checker.knowledge import vanishing
from derivations.evaluator.counterexamples import CounterexampleSearch
from derivations.logic.goals import Goal
from derivations.logic.properties import Property
from derivations.logic.propositions import Constraint, Equality, HasProperty, Inequality
from derivations.terms.applications import is_application
from derivations.terms.builders import build_term
from derivations.terms.operators import Operator
from derivations.terms.shapes import is_square
from derivations.terms.sizes import Size
from derivations.terms.substitution import substitute_symbols
from derivations.terms.symbols import Symbol, to_symbol
from derivations.terms.term import ZERO, SizeVariable, Term
from derivations.terms.traversal import list_free_sizes, traverse_preorder

_SIZE_LETTERS = frozenset("nmdpkqDNMKL")
_FOR_MATRICES = ("orthogonal", "diagonal", "idempotent")
_MOST_SYMBOLS = 8


def _symbols(failed: Attempt) -> list[Symbol]:
    return by_name(symbols_of(*failed.terms))[:_MOST_SYMBOLS]


def holds_if(failed: Attempt, bench: Bench, *hypotheses: Constraint) -> bool:
    if failed.decision is None:
        return False
    return bool(decide_goal(bench.knowledge.goal(failed.terms, *hypotheses), bench.budget))


def holds_if_the_rest_is_fixed(failed: Attempt, bench: Bench) -> bool:
    """Whether it holds when a varied premise has no increments but those of the step."""
    lhs, rhs, *zeros = failed.terms
    written = lhs.free_symbols | rhs.free_symbols

    def narrowed(premise: Term) -> Term:
        body, *varying = premise.args
        return build_term(
            Operator.DIFFERENTIAL,
            body,
            *(s for s in varying if to_symbol(s).differential in written),
        )

    fewer = [narrowed(term) if term.operator is Operator.DIFFERENTIAL else term for term in zeros]
    goal = bench.knowledge.context(failed.terms).create_goal(Equality(lhs, rhs), *vanishing(fewer))
    return fewer != zeros and bool(decide_goal(goal, bench.budget))


def _depends_on_sign(term: Term) -> bool:
    is_root = (
        term.operator in (Operator.NORM, Operator.POWER)
        and term.args[-1].operator is not Operator.NUMBER
    )
    return is_root or is_application(term, "sqrt", "abs", "sign", "relu")


def missing_hypotheses(failed: Attempt, bench: Bench) -> tuple[Constraint, ...]:
    """The fewest symbols that must be symmetric or positive for the step to hold."""
    known, denied = bench.knowledge.goal(failed.terms).constraint_table, bench.knowledge.denied
    symbols = [s for s in _symbols(failed) if HasProperty(s, Property.SYMMETRIC) not in denied]
    squares = [s for s in symbols if is_square(s.shape) and not s.is_scalar]

    def lacking(name: Property) -> list[Constraint]:
        return [HasProperty(s, name) for s in squares if not known.has_property(s, name)]

    groups = [lacking(Property.SYMMETRIC)]
    if any(map(_depends_on_sign, traverse_preorder(*failed.terms))):
        unbounded = [
            s for s in symbols if s.is_scalar and known.get_constraints(s)[1:] == (None, None)
        ]
        groups += (
            lacking(Property.POSITIVE_DEFINITE),
            [Inequality(s, ZERO) for s in unbounded],
        )
    for group in groups:
        if group and holds_if(failed, bench, *group):
            for hypothesis in group.copy():
                fewer = [h for h in group if h != hypothesis]
                group = fewer if fewer and holds_if(failed, bench, *fewer) else group
            return tuple(group)
    return ()


def suggested_hypothesis(
    failed: Attempt, bench: Bench, mentioned: Iterable[str]
) -> Constraint | None:
    """A property that the prose speaks of, and that would make the step true."""
    for name in map(Property, sorted(set(mentioned) - {"symmetric"})):
        fitting = [
            s
            for s in _symbols(failed)
            if all(s.shape) == (name in _FOR_MATRICES)
            and (not s.is_scalar or s.family or " or " in name)
        ]
        alone = [[symbol] for symbol in fitting]
        for symbols in [*alone, fitting] if len(fitting) > 1 else alone:
            if holds_if(failed, bench, *(HasProperty(s, name) for s in symbols)):
                return HasProperty(symbols[0], name)
    return None


def _same_things(failed: Attempt) -> Iterator[tuple[Term, Term, str]]:
    """Pairs of names that may stand for one thing."""
    symbols = _symbols(failed)
    sizes = list_free_sizes(*failed.terms)
    scalars = [s for s in symbols if s.is_scalar and not s.family]
    for symbol, size in product(scalars, sizes):
        if symbol.latex in _SIZE_LETTERS and size.size.is_anonymous:
            yield symbol, size, f"{symbol!r} is the dimension {size!r}"
        elif symbol.latex == size.name:
            yield symbol, size, f"{size.name} is a size"
    for a, b in combinations(symbols, 2):
        are_alike = a.shape == b.shape and a.family == b.family
        if are_alike and a.latex != b.latex and without_font(a) == without_font(b):
            yield a, b, f"{a!r} and {b!r} are one symbol"


def with_names_identified(failed: Attempt, bench: Bench) -> Attempt | None:
    """The step with n read as a dimension, or a plain A as the bold one, if it then holds."""
    if failed.decision is None:
        return None
    for one, other, note in _same_things(failed):
        lhs, rhs, *zeros = (substitute_symbols(term, {one: other}) for term in failed.terms)
        hypotheses = (*failed.decision.goal.constraint_table.constraints, *vanishing(zeros))
        if decision := decide_goal(Goal(hypotheses, Equality(lhs, rhs)), bench.budget):
            reading = failed.reading._replace(notes=(*failed.reading.notes, note))
            return replace(failed, decision=decision, reading=reading)
    return None


def coincidence(failed: Attempt, bench: Bench) -> str:
    """Some other reasonable thing that the author may have meant, under which the step holds."""
    if failed.decision is None:
        return ""
    if _needs_equal_sizes(failed.decision.search):
        return "it holds if two sizes that are not declared are equal; declare the shapes"
    sides, variables = failed.reading[:2], variables_of(*failed.reading[:2])
    for name, definition in list(failed.expansion.used.items())[:_MOST_SYMBOLS]:
        is_differentiated = any(
            side.operator is Operator.GRADIENT and side.args[0] is name for side in sides
        )
        varies = not variables.isdisjoint(bench.world.reach(definition.value))
        if varies and not (definition.parameters or is_differentiated):
            if _holds_with_fixed(name, failed, bench):
                line = definition.place.line_label
                return f"it holds if {name!r} is held constant, though {line} defines it"
    return ""


def _needs_equal_sizes(search: CounterexampleSearch) -> bool:
    sizes, terms = search.size_names, list(traverse_preorder(*search.goal.terms))
    written = {term.name for term in terms if isinstance(term, SizeVariable)}
    counts = any(term.operator in (Operator.IDENTITY, Operator.SUM) for term in terms)
    for size in [s for s in sizes if Size(s).is_anonymous][:4]:
        for other in [s for s in sizes if s != size][:5]:
            is_new_pair = not Size(other).is_anonymous or other > size
            if is_new_pair and (counts or size in written or other in written):
                if all(search.has_agreement_at({size: n, other: n}) for n in (3, 4)):
                    return True
    return False


def _holds_with_fixed(name: Term, failed: Attempt, bench: Bench) -> bool:
    expansion = Expansion(bench.world, held=frozenset({name}))
    lhs, rhs = map(expansion, failed.reading[:2])
    if expansion.unknown or rhs.is_zero:
        return False
    return bool(decide_goal(bench.knowledge.goal((lhs, rhs)), bench.budget))
