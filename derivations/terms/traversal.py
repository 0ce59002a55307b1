"""Queries on the subterms and the free symbols of terms."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

from derivations.terms.indices import Index
from derivations.terms.operators import Operator
from derivations.terms.shapes import is_same_shape
from derivations.terms.symbols import Symbol
from derivations.terms.term import Number, SizeVariable, Term


def traverse_preorder(*roots: Term) -> Iterator[Term]:
    """Yield each distinct subterm of `roots` once, parents first, from left to right."""
    visited, stack = set(), list(reversed(roots))
    while stack:
        term = stack.pop()
        if term not in visited:
            visited.add(term)
            yield term
            stack.extend(reversed(term.args))


def count_subterms(term: Term) -> int:
    return sum(1 for _ in traverse_preorder(term))


def _collect_free[Leaf: Term](leaf_type: type[Leaf], terms: Iterable[Term]) -> list[Leaf]:
    return list({x for term in terms for x in term.free_symbols if isinstance(x, leaf_type)})


def list_free_symbols(*terms: Term) -> list[Symbol]:
    """Return the symbols that are free in `terms`, in an order that is the same on every run."""
    symbols = _collect_free(Symbol, terms)
    if len({symbol.latex for symbol in symbols}) == len(symbols):
        return sorted(symbols, key=repr)
    return sorted(symbols, key=lambda s: (s.latex, str((s.shape, s.family, s.version, s.template))))


def list_free_indices(*terms: Term) -> list[Index]:
    """Return the indices that are free in `terms`, sorted by name."""
    return sorted(_collect_free(Index, terms), key=lambda i: (i.name, i.level, repr(i.size)))


def list_free_sizes(*terms: Term) -> list[SizeVariable]:
    """Return the size variables that occur in `terms`, sorted by name."""
    return sorted(_collect_free(SizeVariable, terms), key=lambda variable: variable.name)


def is_comparable(a: Term, b: Term) -> bool:
    """Return whether `a` and `b` are both well-shaped, and have the same shape."""
    return not (a.shape_error or b.shape_error) and is_same_shape(a.shape, b.shape)


def evaluate_rational(term: Term) -> Fraction | None:
    """Return the value of `term` if it consists of numbers, signs and fractions; else None."""
    if isinstance(term, Number):
        return Fraction(term.value)
    if term.operator not in (Operator.NEGATE, Operator.DIVIDE):
        return None
    numerator = evaluate_rational(term.args[0])
    denominator = evaluate_rational(term.args[1]) if term.operator is Operator.DIVIDE else -1
    return None if numerator is None or not denominator else numerator / denominator
