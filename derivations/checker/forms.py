"""What an equation looks like: whether it names something, and what."""

import re
from collections.abc import Callable, Iterable
from functools import partial

from derivations.logic.properties import Property
from derivations.logic.propositions import Constraint, HasProperty
from derivations.terms.applications import Call, Elementwise, is_application
from derivations.terms.binders import NamedBinder
from derivations.terms.builders import build_product, build_term
from derivations.terms.elementwise import build_exp
from derivations.terms.indices import Index
from derivations.terms.operators import DERIVATIVES, Operator
from derivations.terms.shapes import is_square
from derivations.terms.symbols import Symbol, SymbolName, get_root_symbol, to_symbol
from derivations.terms.term import ONE, TWO, Term
from derivations.terms.traversal import list_free_indices, list_free_symbols, traverse_preorder

#: A script such as ML or opt, which marks an estimate or an optimum.
_MARK = re.compile(r"\\mathrm\{\w+\}|[A-Z]{2,4}|[a-z]{3,}")


def is_name(term: Term) -> bool:
    return term.operator is Operator.CALL or get_root_symbol(term) is not None


def owner_of(name: Term) -> Symbol | None:
    """The symbol that a definition of this name would define."""
    return name.function if isinstance(name, Call) else get_root_symbol(name)


def named_by(side: Term) -> Term:
    """What an equation with this left side would give a value to."""
    while not side.shape_error and (wrapper := _wrapper(side)):
        side = wrapper[0]
    return side


def isolated(lhs: Term, rhs: Term) -> tuple[Term, Term]:
    """Undo what is wrapped around the left side: log L = x is L = exp x."""
    while not lhs.shape_error and (wrapper := _wrapper(lhs)):
        lhs, rhs = wrapper[0], wrapper[1](rhs)
    return lhs, rhs


def _wrapper(term: Term) -> tuple[Term, Callable[[Term], Term]] | None:
    """The operand of an operation that can be undone, and the way to undo it."""
    op, args = term.operator, term.args
    if op in (Operator.NEGATE, Operator.TRANSPOSE, Operator.INVERSE):
        return args[0], partial(build_term, op)
    if is_application(term, "log") and is_name(args[0]):
        return args[0], build_exp
    if op is Operator.POWER and args[1] is TWO and term.is_scalar and get_root_symbol(args[0]):
        return args[0], partial(Elementwise, "sqrt")
    if (
        op is Operator.MULTIPLY
        and has_derivative(args[-1])
        and not any(factor.free_symbols for factor in args[:-1])
    ):
        return args[-1], lambda side: side / build_product(args[:-1])
    if op is Operator.TRACE and args[0].is_scalar:
        return args[0], lambda side: side
    return None


def as_function_of_indices(name: Term, value: Term) -> tuple[Term, Term] | None:
    """x_i = f(i) defines the whole of x; x_1 = 3 and A_ii = 1 do not."""
    while name.operator in (Operator.ENTRY, Operator.MEMBER):
        whole, indices = name.args[0], [i for i in name.args[1:] if isinstance(i, Index)]
        if len(set(indices)) < len(name.args) - 1:
            return None
        value = NamedBinder(
            Operator.FAMILY if name.operator is Operator.MEMBER else Operator.TABLE, value, *indices
        )
        name, value = whole, value.T if value.shape != whole.shape else value
    return (name, value) if name.operator is Operator.SYMBOL else None


def has_derivative(*terms: Term) -> bool:
    return any(not DERIVATIVES.isdisjoint(term.operators) for term in terms)


def is_worked_out(term: Term) -> bool:
    """Whether nothing is left to differentiate: dX is only an increment."""
    return all(
        t.operator is Operator.DIFFERENTIAL and get_root_symbol(t.args[0])
        for t in traverse_preorder(term)
        if t.operator in DERIVATIVES
    )


def variables_of(*terms: Term) -> set[Symbol]:
    """The symbols by which anything in the terms is differentiated."""
    if not has_derivative(*terms):
        return set()
    derivatives = [term for term in traverse_preorder(*terms) if term.operator in DERIVATIVES]
    return {
        symbol for t in derivatives for target in t.args[1:] if (symbol := get_root_symbol(target))
    }


def first_derivative(term: Term) -> tuple[Term, list[Term]] | None:
    """The function and the variables, if the term is a first derivative, perhaps at a point."""
    while term.operator is Operator.AT:
        term = term.args[0]
    if term.operator in DERIVATIVES and not has_derivative(term.args[0]):
        return term.args[0], list(term.args[1:])
    return None


def symbols_of(*terms: Term) -> set[Symbol]:
    free = (v for term in terms for v in term.free_symbols)
    return {v for v in free if isinstance(v, Symbol) and not v.name.is_differential}


def by_name[Named: Term](symbols: Iterable[Named]) -> list[Named]:
    return sorted(symbols, key=repr)


def stem(symbol: Term) -> str:
    """The name without the hat, star or word that marks an estimate or an optimum."""
    name = to_symbol(symbol).name
    decorations = [d for d in (*name.accents, name.font) if d not in ("", "hat", "bold")]
    scripts = (("_", name.subscript), ("^", name.superscript.removeprefix("*")))
    kept = [mark + script for mark, script in scripts if script and not _MARK.fullmatch(script)]
    return " ".join([*decorations, name.base + "".join(kept).replace(" ", "")])


def without_font(symbol: Symbol) -> SymbolName:
    return symbol.name._replace(latex="", font=symbol.name.font.replace("bold", ""))


def letter(symbol: Symbol) -> str:
    """The letter alone, in lower case: what x, X, x_i and x̄ have in common."""
    return symbol.name.base.lower()


def is_constant(term: Term) -> bool:
    return not symbols_of(term) and not list_free_indices(term)


def is_dropped_constant(symbol: Symbol) -> bool:
    """The name at the end of "... + const" or "... + C"."""
    return symbol.is_scalar and letter(symbol) in ("c", "const", "constant", "constants", "cst")


def is_noise(term: Term, random: frozenset[str]) -> bool:
    letters = {r"\epsilon", r"\varepsilon"} | (random & set("euvwn"))
    return (symbol := get_root_symbol(term)) is not None and letter(symbol) in letters


def as_hypothesis(lhs: Term, rhs: Term) -> Constraint | None:
    """The property that an equation such as A' = A or Q'Q = I states."""
    symbols = list_free_symbols(lhs, rhs)
    if len(symbols) != 1 or symbols[0].family or not symbols[0].shape[0]:
        return None
    a, sides = symbols[0], {lhs, rhs}
    other = rhs if is_constant(rhs) else lhs
    one = other.operator is Operator.IDENTITY or other is ONE
    norm = build_term(Operator.NORM, a)
    table = {
        "symmetric": sides == {a, a.T},
        "skew": sides in ({a, -a.T}, {a.T, -a}),
        "idempotent": is_square(a.shape) and sides in ({a, a * a}, {a, a**2}),
        "unit norm": one and not a.shape[1] and not sides.isdisjoint({a.T * a, norm, norm**2}),
        "orthonormal columns": one and a.T * a in sides,
        "orthonormal rows": one and a * a.T in sides,
        "orthogonal": sides == {a.T, a.I},
    }
    return next((HasProperty(a, Property(name)) for name, holds in table.items() if holds), None)
