"""Elaboration of sums and products over an index: their ranges, and the terms that they omit."""

import re
from fractions import Fraction
from functools import partial

from derivations.argument import Guess
from derivations.frontend.elaborator.context import ElaborationContext
from derivations.frontend.elaborator.name_resolution import NameResolver
from derivations.frontend.elaborator.pending_terms import PendingTerm
from derivations.frontend.elaborator.unification import SizeMetavariable, create_metavariable
from derivations.frontend.errors import ParseError
from derivations.frontend.latex.syntax_tree import (
    NameKey,
    SumBounds,
    SyntaxNode,
    evaluate_literal,
    has_free_index,
    list_names,
    list_nodes,
)
from derivations.frontend.prose.declarations import size_of
from derivations.terms.binders import NamedBinder
from derivations.terms.builders import build_length, build_term
from derivations.terms.indices import Index
from derivations.terms.operators import Operator
from derivations.terms.sizes import ANONYMOUS_PREFIX, Size
from derivations.terms.substitution import substitute_symbols
from derivations.terms.term import ZERO, Term

_UNSUPPORTED_BOUNDS = "the limits of its sum are not supported"


def elaborate_reduction(
    context: ElaborationContext, node: SyntaxNode, body: SyntaxNode, operator: Operator
) -> PendingTerm:
    """Elaborate the `SUM` or `PRODUCT` `node`. A partial range becomes an indicator factor."""
    resolver, bounds = context.resolver, node.bounds
    letter = bounds.letter or _infer_index(body, resolver)
    dimension = _resolve_range(context, bounds, body)
    outer_indices, outer_sets = resolver.bound_indices, resolver.index_sets
    resolver.bound_indices = outer_indices | {letter: dimension}
    resolver.index_sets = (
        outer_sets | {letter: bounds.condition} if bounds.condition else outer_sets
    )
    try:
        index, operand = resolver.resolve_index(letter)[0], context.elaborate_node(body)
        indicator = _build_indicator(bounds, index, dimension, resolver)
    finally:
        resolver.bound_indices, resolver.index_sets = outer_indices, outer_sets
    if operator is Operator.PRODUCT and (operand.is_array or indicator):
        raise ParseError("this product is over matrices, or over part of a range")
    masked = (
        operand.map_term(lambda term, factor: factor * term, indicator) if indicator else operand
    )
    constructor = partial(NamedBinder, operator)
    total = context.apply_operator(operator, masked, index)._replace(constructor=constructor)
    size = _parse_size(bounds.upper, resolver)
    if dimension.root.size is not (None if size is None else Size(size)):
        return total
    return _add_boundary_terms(node, total, operand, index)


def _infer_index(body: SyntaxNode, resolver: NameResolver) -> str:
    """Return the one free index of `body`, for a sum sign without a subscript."""
    scripts = {
        script for name in list_names(body) for script in name.scripts
    } - resolver.bound_indices.keys()
    letters = [
        script for script in scripts if resolver.is_index(script) and has_free_index(body, script)
    ]
    if len(letters) != 1:
        raise ParseError("its sum has no index")
    return letters[0]


def _get_offset(bound: SyntaxNode | None) -> Fraction | int | None:
    """Return the k of a `bound` n + k: 0 if it is no sum, and None if k is no number."""
    return evaluate_literal(bound.args[1]) if bound and bound.kind == "add" else 0


def _parse_size(upper: SyntaxNode | None, resolver: NameResolver) -> str | int | None:
    """Return the n of an `upper` bound n, n - 1 or n + 1, else None."""
    if upper and upper.kind == "add" and len(upper.args) == 2 and _get_offset(upper) in (1, -1):
        upper = upper.args[0]
    if upper is None or upper.kind not in ("number", "name"):
        return None
    size = size_of(
        re.sub("_(.*)", r"_{\1}", upper.text if upper.kind == "number" else upper.name.spelling)
    )
    return resolver.facts.fixed.get(size, size) if isinstance(size, str) else size


def _resolve_range(
    context: ElaborationContext, bounds: SumBounds, body: SyntaxNode
) -> SizeMetavariable:
    """Return the dimension over which the index of `bounds` runs in `body`."""
    resolver, condition = context.resolver, bounds.condition
    if condition:
        index_set = condition.removeprefix(r"\in ")
        is_set = bounds.letter and index_set != condition and "," not in index_set
        if not is_set or set(index_set) & resolver.bound_indices.keys():
            raise ParseError("sums under a condition are not checked")
        context.choices.notes["range"] = Guess("a sum runs over a set, of which nothing is known")
        return resolver.resolve_size(ANONYMOUS_PREFIX + re.sub(r"\W|math\w+", "", index_set))
    lower, size = (
        evaluate_literal(bounds.lower) if bounds.lower else 1,
        _parse_size(bounds.upper, resolver),
    )
    if bounds.upper is None or (isinstance(size, str) and size in resolver.bound_indices):
        return create_metavariable()
    if size is None or (lower is not None and lower not in (0, 1)):
        raise ParseError(_UNSUPPORTED_BOUNDS)
    if (lower != 0 and bounds.upper.kind != "add") or not _has_subscript(body, bounds.letter):
        return resolver.resolve_size(size)
    # Subscripts that run from 0, or to n - 1, only need a range of their own.
    if lower is None or any(name.full_key == NameKey(bounds.letter) for name in list_names(body)):
        raise ParseError(_UNSUPPORTED_BOUNDS)
    context.choices.notes["range"] = Guess("a sum does not run from 1 to a size")
    return resolver.resolve_size(
        f"{ANONYMOUS_PREFIX}{size}{'' if lower else '+1'}{_get_offset(bounds.upper) or ''}"
    )


def _has_subscript(body: SyntaxNode, letter: str) -> bool:
    return any(
        node.kind == "entry" or (node.kind in ("name", "call") and letter in node.name.scripts)
        for node in list_nodes(body)
    )


def _build_indicator(
    bounds: SumBounds, index: PendingTerm, dimension: SizeMetavariable, resolver: NameResolver
) -> PendingTerm | None:
    """Return a scalar that is 1 where `index` is within `bounds`, or None if that is everywhere."""

    def resolve_other(letter: str) -> PendingTerm:
        other, other_range = resolver.resolve_index(letter)
        resolver.unifier.unify_dimensions(dimension, other_range or dimension)
        return other

    lower, upper, upper_letter = (
        bounds.lower,
        bounds.upper,
        str(_parse_size(bounds.upper, resolver)),
    )
    start = lower.args[0] if lower and _get_offset(lower) == 1 else lower
    starts_at_index, ends_at_index = (
        lower and evaluate_literal(lower) is None,
        upper_letter in resolver.bound_indices,
    )
    if (ends_at_index and _get_offset(upper) not in (0, -1)) or (
        starts_at_index and start and start.kind != "name"
    ):
        raise ParseError(_UNSUPPORTED_BOUNDS)
    if bounds.excluded:
        return index.map_term(
            lambda i, j: 1 - build_term(Operator.DELTA, i, j), resolve_other(bounds.excluded)
        )
    if ends_at_index:
        return index.map_term(
            _build_less if _get_offset(upper) else _build_less_or_equal, resolve_other(upper_letter)
        )
    if starts_at_index and start:
        if not resolver.is_index(start.name.latex):
            raise ParseError("sums over part of a range are not checked")
        return resolve_other(start.name.latex).map_term(
            _build_less_or_equal if start is lower else _build_less, index
        )
    return None


def _build_less(i: Term, j: Term) -> Term:
    return build_term(Operator.LESS_THAN, i, j)


def _build_less_or_equal(i: Term, j: Term) -> Term:
    return 1 - _build_less(j, i)


def _add_boundary_terms(
    node: SyntaxNode, total: PendingTerm, body: PendingTerm, index: PendingTerm
) -> PendingTerm:
    """A sum from 0, or to n ± 1, is the `total` from 1 to n with one term more or less."""
    offset, starts_at_zero = (
        _get_offset(node.bounds.upper),
        evaluate_literal(node.bounds.lower) == 0,
    )
    if not (offset or starts_at_zero):
        return total
    if node.kind == "prod":
        raise ParseError("the limits of its product are not supported")

    def adjust_total(total: Term, summand: Term, i: Index) -> Term:
        last = build_length((i.size,))
        total = substitute_symbols(summand, {i: ZERO}) + total if starts_at_zero else total
        if offset == 1:
            return total + substitute_symbols(summand, {i: last + 1})
        return total - substitute_symbols(summand, {i: last}) if offset else total

    return total.map_term(adjust_total, body, index)
