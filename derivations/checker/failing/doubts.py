"""A step that fails is accused only if the reading is complete, and the prose offers no excuse."""

import re
from collections import Counter
from collections.abc import Iterator

from derivations.argument import Guess, Relation, Usual
from derivations.checker import conditions
from derivations.checker.attempts import Bench
from derivations.checker.failing.failures import Failure
from derivations.checker.forms import by_name, letter, symbols_of, variables_of
from derivations.logic.propositions import Constraint
from derivations.terms.latex_printer import format_latex
from derivations.terms.operators import Operator
from derivations.terms.symbols import Symbol, get_root_symbol, to_symbol
from derivations.terms.term import Number, Term
from derivations.terms.traversal import is_comparable, list_free_sizes, traverse_preorder

#: Letters that suggest a covariance or a precision.
_USUALLY_SYMMETRIC = (r"\Sigma", r"\Lambda", r"\Omega")


def incomplete(failure: Failure) -> str:
    """What may have been misread or missed."""
    for term in failure.attempt.expansion.unknown.values():
        return (
            f"{format_latex(term, failure.argument.style)} is not defined by anything that was read"
        )
    doubts = () if failure.is_vouched else (doubt for find in _DOUBTS for doubt in find(failure))
    return next(iter(doubts), "")


def _of_the_reading(failure: Failure) -> Iterator[str]:
    if failure.attempt.decision is None and is_comparable(failure.lhs, failure.rhs):
        yield "the shapes of its definitions do not fit it, as they were inferred"
    yield from failure.step.doubts
    trusts_usage = failure.is_plain and not failure.lhs.shape_error
    for note in failure.attempt.reading.notes:
        if isinstance(note, Guess) and not (isinstance(note, Usual) and trusts_usage):
            yield note


def _of_the_symbols(failure: Failure) -> Iterator[str]:
    attempt, obscure = failure.attempt, failure.knowledge.obscure
    used = attempt.expansion.used
    symbols = by_name(
        symbols_of(*attempt.terms, failure.lhs, failure.rhs) | set(map(to_symbol, used))
    )
    yield from (obscure[symbol] for symbol in symbols if symbol in obscure)
    values = [s for s in symbols if s not in used or not used[s].parameters]
    names = Counter((s.latex, bool(s.family)) for s in values)
    for (name, _), count in names.items():
        if count > 1:
            yield f"{name} has more than one meaning"
    for symbol, definition in used.items():
        if definition.is_case and not failure.is_plain:
            yield f"{definition.place.line_label} gives {symbol!r} a special value"
    for size in list_free_sizes(*attempt.terms):
        if (size.name, False) in names:
            yield f"{size.name} is a size, and something else too"


def _of_hidden_ties(failure: Failure) -> Iterator[str]:
    free, lhs = failure.left | failure.right, failure.attempt.lhs
    for symbol in by_name(free - failure.argument.declared - failure.estimates):
        for other in by_name(free - {symbol}):
            if letter(other) == letter(symbol) and _may_be_tied(other, symbol):
                yield f"{symbol!r} may be tied to {other!r} in a way that is not stated"
    if failure.differentiates and not failure.is_plain and lhs.operator is Operator.GRADIENT:
        gradients = (
            term.args for term in traverse_preorder(lhs) if term.operator is Operator.GRADIENT
        )
        if any(
            body.free_symbols.isdisjoint(variable.free_symbols & free)
            for body, variable in gradients
        ):
            yield "what is differentiated may depend on the variable in a way that is not stated"
    variables = variables_of(failure.lhs, failure.rhs)
    for part in failure.attempt.expansion.world.replacements:
        if get_root_symbol(part) in variables and part in traverse_preorder(*failure.attempt.terms):
            yield f"it may be meant at the value that the text gives to {format_latex(part)}"


def _of_the_method(failure: Failure) -> Iterator[str]:
    attempt = failure.attempt
    if attempt.decision is not None and any(
        s.name.isdigit() for s in list_free_sizes(*attempt.terms)
    ):
        if any(
            t.operator is Operator.INDEX or (isinstance(t, Number) and t.value > 12)
            for t in traverse_preorder(*attempt.terms)
        ):
            yield "a large fixed size was checked as a symbolic one"
    if failure.step.relation is Relation.PROPORTIONAL and not failure.is_plain:
        yield "it is not proportional in any one symbol, but ∝ is often used loosely"


_DOUBTS = (_of_the_reading, _of_the_symbols, _of_hidden_ties, _of_the_method)


def _may_be_tied(a: Symbol, b: Symbol) -> bool:
    """x and x̂, x_i and X, x_k and x_{k+1}; but not β_0 and β_1, nor a vector a and a matrix A."""
    if len(set(map(_without_digits, (a, b)))) == 1:
        return False
    return _has_capital(a) == _has_capital(b) or any(s.family or s.template for s in (a, b))


def _without_digits(symbol: Symbol) -> tuple[object, ...]:
    name = symbol.name
    scripts = (re.sub(r"\d+", "#", script) for script in (name.subscript, name.superscript))
    return name.base, name.font, name.accents, *scripts


def _has_capital(symbol: Symbol) -> bool:
    last_word = symbol.latex.replace("\\", " \\").split()[-1]
    return any(character.isupper() for character in last_word[:12])


def excuse(failure: Failure, bench: Bench, needed: tuple[Constraint, ...]) -> str:
    """Something that the prose may have said, and that would make the step true."""
    if not failure.is_vouched and conditions.holds_if_the_rest_is_fixed(failure.attempt, bench):
        return "it holds if the symbols of the premise whose increments it lacks are held fixed"
    if failure.is_plain or failure.is_vouched:
        return ""
    for hypothesis in needed:
        hint = failure.knowledge.hints.get(hypothesis)
        if hint or _may_go_unsaid(hypothesis.subject, failure):
            source = hint.line_label if hint else "the text"
            return f"it holds with {hypothesis}, which {source} suggests but does not state here"
    if needed:
        return ""
    attempt, mentioned = failure.attempt, failure.argument.mentioned
    if not failure.is_well_declared:
        if suggested := conditions.suggested_hypothesis(attempt, bench, mentioned):
            return f"it holds with {suggested}, which the text suggests"
    return conditions.coincidence(attempt, bench)


def _may_go_unsaid(symbol: Term, failure: Failure) -> bool:
    """That a scalar is positive, or a matrix symmetric."""
    argument = failure.argument
    if symbol.is_scalar or to_symbol(symbol).name.base in _USUALLY_SYMMETRIC:
        return True
    is_vague = symbol not in argument.declared or symbol in failure.knowledge.described
    return is_vague + ("symmetric" in argument.mentioned) + (not argument.is_short) > 1
