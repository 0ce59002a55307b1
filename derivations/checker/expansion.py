"""Write a term out by the definitions in force."""

from typing import NamedTuple

from derivations.checker.forms import is_name, symbols_of
from derivations.checker.world import Definition, World
from derivations.terms.binders import NamedBinder
from derivations.terms.builders import build_term
from derivations.terms.indices import Index, iter_index_names
from derivations.terms.latex_printer import format_latex
from derivations.terms.operators import DERIVATIVES, Operator
from derivations.terms.subscripts import map_entries
from derivations.terms.substitution import (
    canonicalize_binders,
    rebuild_term,
    replace_subterms,
    substitute_symbols,
)
from derivations.terms.symbols import Symbol, get_root_symbol
from derivations.terms.term import Term
from derivations.terms.traversal import list_free_indices, traverse_preorder

FULLY = 1_000_000
_NONE: frozenset[Term] = frozenset()
_SPECIAL = DERIVATIVES | {Operator.CALL}


class _Where(NamedTuple):
    #: How many more layers of definitions are put in.
    depth: int
    #: The symbols that something around it binds, and those of them that have a definition.
    moving: frozenset[Term] = _NONE
    shadowed: frozenset[Term] = _NONE


class Expansion:
    """Writes terms out to a given depth of definitions, and deeper where a derivative needs it.

    What has no definition and is no plain symbol, such as p(x | y), becomes a symbol of its own.
    """

    def __init__(self, world: World, depth: int = FULLY, held: frozenset[Term] = _NONE) -> None:
        self.world, self.depth, self.held = world, depth, held
        #: The stand-in for each term that could not be written out.
        self.unknown: dict[Term, Term] = {}
        self.used: dict[Term, Definition] = {}
        self._done: dict[tuple[Term, _Where], Term] = {}
        self._active: set[Term] = set()

    def __call__(self, term: Term) -> Term:
        where, definitions = _Where(self.depth), self.world.definitions
        term = self._visit(term, where)
        for _ in range(len(definitions) if self.depth == FULLY else 0):
            solved = {
                s: d
                for s in term.free_symbols - self.held
                if (d := definitions.get(s)) and d.solved
            }
            if not solved:
                break
            self.used |= solved
            term = substitute_symbols(
                term, {s: self._visit(d.value, where) for s, d in solved.items()}
            )
        return canonicalize_binders(term)

    def _visit(self, term: Term, where: _Where) -> Term:
        is_plain = not self.world.replacements and term.operators.isdisjoint(_SPECIAL)
        if is_plain and self.world.definitions.keys().isdisjoint(term.free_symbols):
            return term
        if (written := self._done.get((term, where))) is None:
            written = self._done[term, where] = self._written_out(term, where)
        return written

    def _written_out(self, term: Term, where: _Where) -> Term:
        if self._is_replaced(term, where) and where.shadowed.isdisjoint(term.free_symbols):
            self._active.add(term)
            value = self._visit(self.world.replacements[term], where)
            self._active.discard(term)
            return value
        if term.operator is Operator.SYMBOL:
            return self._symbol(term, where)
        if term.operator is Operator.CALL:
            return self._call(term, where)
        if term.operator in DERIVATIVES:
            return self._derivative(term, where)
        if term.operator is Operator.AT:
            body, variable, value = term.args
            inner = self._inside(body, where, frozenset({variable}))
            return rebuild_term(term, (inner, variable, self._visit(value, where)))
        if isinstance(term, NamedBinder):
            return self._binder(term, where)
        return rebuild_term(term, tuple([self._visit(arg, where) for arg in term.args]))

    def _binder(self, term: NamedBinder, where: _Where) -> Term:
        """Its letter also binds the index of that name in a definition."""
        body = self._visit(term.body, where._replace(moving=where.moving.union(term.indices)))
        written = term.with_args([body])
        unbound = [i.name for i in list_free_indices(written) if i not in term.free_symbols]
        if body.free_symbols.isdisjoint(term.indices):  # The x_k of a definition may be a label.
            hidden = self.world.reach(term) - term.free_symbols
            unbound += [symbol.name.subscript for symbol in symbols_of(*hidden)]
        return self._stand_in(term) if any(i.name in unbound for i in term.indices) else written

    def _is_replaced(self, term: Term, where: _Where) -> bool:
        """The value of x_1 is not put in where x varies."""
        if term not in self.world.replacements or term in self._active:
            return False
        return (whole := get_root_symbol(term)) not in where.moving and whole not in self.held

    def _inside(self, body: Term, where: _Where, bound: frozenset[Term]) -> Term:
        """Write out the operand of something that binds symbols."""
        defined = bound.intersection([s for s in bound if s in self.world.definitions])
        inner = _Where(where.depth, where.moving | bound, where.shadowed | defined)
        return self._visit(
            self.world.replacements[body] if self._is_replaced(body, inner) else body, inner
        )

    def _symbol(self, term: Term, where: _Where) -> Term:
        definition = self.world.definitions.get(term)
        if definition is None or definition.solved or term in where.shadowed or term in self.held:
            return term
        if where.depth == 0 and where.moving.isdisjoint(self.world.reach(definition.value)):
            return term
        self.used[term] = definition
        depth = where.depth - 1 if 0 < where.depth < FULLY else where.depth
        return self._visit(definition.value, where._replace(depth=depth))

    def _call(self, term: Term, where: _Where) -> Term:
        function, *arguments = term.args
        if (definition := self.world.definitions.get(function)) is None:
            return self._stand_in(term)
        parameters = definition.parameters
        if len(arguments) < len(parameters) and set(arguments) <= set(parameters):
            arguments = list(parameters)  # L(w) for L(w, b).
        if len(arguments) != len(parameters):
            return self._stand_in(term)
        self.used[function] = definition
        pairs = {p: a for p, a in zip(parameters, arguments, strict=True) if p is not a}
        bound = frozenset([s for p in pairs if (s := get_root_symbol(p))])
        body = self._inside(definition.value, where, bound)
        values = {p: self._visit(a, where) for p, a in pairs.items()}
        # E(y) = Xβ says nothing of E at another argument.
        is_blind = bound and bound.isdisjoint(body.free_symbols)
        if is_blind or any(
            not values.keys().isdisjoint(t.free_symbols) for t in self._hidden_in(body)
        ):
            return self._stand_in(term)
        if any(p.shape != a.shape for p, a in values.items()):
            (parameter, argument), *others = values.items()
            is_scalar = (
                parameter.operator is Operator.SYMBOL and parameter.is_scalar and body.is_scalar
            )
            if is_scalar and not others and all(len(dimension) < 2 for dimension in argument.shape):
                return map_entries(
                    lambda entry: substitute_symbols(body, {parameter: entry}), argument, body
                )
            return self._stand_in(term)
        parts = {
            p: a for p, a in values.items() if p.operator not in (Operator.SYMBOL, Operator.INDEX)
        }
        wholes = {p: a for p, a in values.items() if p not in parts}
        return substitute_symbols(replace_subterms(canonicalize_binders(body), parts), wholes)

    def _derivative(self, term: Term, where: _Where) -> Term:
        operand, *targets = term.args
        variables = frozenset[Term]([s for target in targets if (s := get_root_symbol(target))])
        if term.operator is Operator.DIFFERENTIAL:  # dY follows from dX if Y is defined by X.
            targets = [v for v in targets if (self.world.reach(v) - {v}).isdisjoint(variables)]
            variables = frozenset(targets)
        body = self._inside(operand, where, variables)
        while operand.operator in (
            Operator.ELEMENTWISE,
            Operator.NEGATE,
            Operator.TRANSPOSE,
            Operator.TRACE,
        ):
            operand = operand.args[0]
        # ∇f(x₀) is not zero, though x does not occur in it.
        if (is_name(operand) or self._hidden_in(body)) and variables.isdisjoint(body.free_symbols):
            return self._stand_in(term)
        if any(
            t.operator in DERIVATIVES or not variables.isdisjoint(t.free_symbols)
            for t in self._hidden_in(body)
        ):
            return self._stand_in(term)
        values = {v: value for v in variables if (value := self._visit(v, where)) is not v}
        return substitute_symbols(term.with_args((body, *targets)), values)

    def _hidden_in(self, written: Term) -> list[Term]:
        return [self.unknown[symbol] for symbol in written.free_symbols if symbol in self.unknown]

    def _stand_in(self, term: Term) -> Term:
        """A symbol that is the same for all terms which differ only in their indices."""
        indices = [
            i for i in traverse_preorder(term) if isinstance(i, Index) and i in term.free_symbols
        ]
        names: dict[Term, Term] = {
            i: Index(name, i.size) for i, name in zip(indices, iter_index_names(), strict=False)
        }
        family = tuple(i.size for i in indices)
        stand_in = Symbol(format_latex(substitute_symbols(term, names)), term.shape, family, -100)
        self.unknown[stand_in] = term
        return build_term(Operator.MEMBER, stand_in, *indices) if indices else stand_in
