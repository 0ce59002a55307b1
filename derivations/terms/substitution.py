"""Rewriting, and substitution that captures no index and no variable of a derivative."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache

from derivations.terms.binders import Binder, NamedBinder, open_binder
from derivations.terms.builders import build_term
from derivations.terms.indices import Index
from derivations.terms.operators import BINDERS, DERIVATIVES, Operator
from derivations.terms.symbols import Symbol, get_root_symbol
from derivations.terms.term import Term

_LOOKUPS = frozenset({(Operator.MEMBER, Operator.FAMILY), (Operator.ENTRY, Operator.TABLE)})


def rebuild_term(term: Term, args: tuple[Term, ...]) -> Term:
    """Return `term` with the operands `args`. A subscript of a table or family is beta-reduced."""
    if args == term.args:
        return term
    if (term.operator, args[0].operator) in _LOOKUPS and len(args) == len(args[0].args):
        body, *indices = args[0].args
        return substitute_symbols(body, dict(zip(indices, args[1:], strict=True)))
    return term.with_args(args)


def rewrite_bottom_up(
    term: Term, rule: Callable[[Term], Term], operators: Iterable[Operator] = Operator
) -> Term:
    """Apply `rule` to the nodes of `term`, skipping the subterms that have none of `operators`."""
    relevant, cache = frozenset(operators), dict[Term, Term]()

    def visit_subterm(term: Term) -> Term:
        if relevant.isdisjoint(term.operators):
            return term
        if term not in cache:
            cache[term] = rule(rebuild_term(term, tuple([visit_subterm(arg) for arg in term.args])))
        return cache[term]

    return visit_subterm(term)


def canonicalize_binders(term: Term) -> Term:
    """Replace each `NamedBinder` in `term` by a `Binder`, which erases the author's letters."""
    return (
        term
        if BINDERS.isdisjoint(term.operators)
        else rewrite_bottom_up(term, _canonicalize_binder, BINDERS)
    )


@lru_cache(maxsize=1024)  # The repair candidates of one step share most of their sums.
def _canonicalize_binder(term: Term) -> Term:
    return (
        Binder(term.operator, term.body, *term.indices) if isinstance(term, NamedBinder) else term
    )


def replace_subterms(term: Term, replacements: Mapping[Term, Term]) -> Term:
    """Replace each outermost subterm of `term` that is a key of `replacements` by its value.

    The variables of derivatives and of evaluation bars are not replaced.
    """
    cache = dict(replacements)

    def visit_subterm(term: Term) -> Term:
        if term not in cache:
            args = tuple([visit_subterm(arg) for arg in term.args])
            if term.operator in DERIVATIVES:
                args = (args[0], *term.args[1:])
            elif term.operator is Operator.AT:
                args = (args[0], term.args[1], args[2])
            cache[term] = rebuild_term(term, args)
        return cache[term]

    return visit_subterm(term) if replacements else term


def substitute_symbols(term: Term, values: Mapping[Term, Term]) -> Term:
    """Replace the free symbols and indices of `term` by their `values`, simultaneously."""
    cache = dict(values)

    def visit_subterm(term: Term) -> Term:
        if term.free_symbols.isdisjoint(values):
            return term
        if term not in cache:
            cache[term] = _substitute_operands(term, values, visit_subterm)
        return cache[term]

    return visit_subterm(term)


def _restrict_values(values: Mapping[Term, Term], symbols: frozenset[Term]) -> dict[Term, Term]:
    return {symbol: values[symbol] for symbol in symbols if symbol in values}


def _substitute_operands(
    term: Term, values: Mapping[Term, Term], visit_subterm: Callable[[Term], Term]
) -> Term:
    """Substitute `values` in the operands of `term`; `visit_subterm` serves where none is bound."""
    if isinstance(term, Binder):
        values = _restrict_values(values, term.free_symbols)
        body, indices = open_binder(term, *values.values())
        return term.with_body(substitute_symbols(body, values), indices)
    if term.operator is Operator.AT:
        body, variable, value = term.args
        inner = _restrict_values(values, body.free_symbols - {variable})
        if any(variable in replacement.free_symbols for replacement in inner.values()):
            return _build_evaluation(term, _restrict_values(values, term.free_symbols))
        return rebuild_term(term, (substitute_symbols(body, inner), variable, visit_subterm(value)))
    if term.operator in DERIVATIVES:  # A derivative is taken first and evaluated afterwards.
        variables = {get_root_symbol(target) for target in term.args[1:]}
        inner = _restrict_values(values, term.free_symbols)
        if not all(variables.isdisjoint({s, *value.free_symbols}) for s, value in inner.items()):
            return _build_evaluation(term, inner)
    return rebuild_term(term, tuple([visit_subterm(arg) for arg in term.args]))


def _build_evaluation(term: Term, values: Mapping[Term, Term]) -> Term:
    """Return `term` under nested evaluation bars that amount to substituting `values` at once."""
    term = substitute_symbols(term, {i: x for i, x in values.items() if isinstance(i, Index)})
    pending = sorted((symbol for symbol in values if isinstance(symbol, Symbol)), key=repr)
    temporaries = []
    while pending:
        variable = pending.pop()
        value = values[variable]
        if not value.free_symbols.isdisjoint(pending):  # An enclosing bar would capture it.
            version = -1 - len(pending)
            temporary = Symbol(
                variable.name, variable.shape, variable.family, version, variable.template
            )
            temporaries.append((temporary, value))
            value = temporary
        term = build_term(Operator.AT, term, variable, value)
    for temporary, value in temporaries:
        term = build_term(Operator.AT, term, temporary, value)
    return term
