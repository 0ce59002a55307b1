"""Indices, and the affine normal form of a subscript."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator
from math import prod
from typing import NamedTuple, Self

from derivations.terms.operators import Operator
from derivations.terms.sizes import Size
from derivations.terms.term import Number, Operation, SizeVariable, Term, collect_size_variables

INDEX_LETTERS = "ijklrs"


class Index(Term):
    """A variable that runs from 1 to `size`. It has either a `name` or, if bound, a `level`."""

    __slots__ = ("level", "name", "size")
    name: str
    size: Size
    #: The canonical name that a `Binder` assigns, or 0.
    level: int

    def __new__(cls, name: str, size: Size, level: int = 0) -> Self:
        key = (cls, name, size, level)
        return cls._find_interned(key) or cls._intern_new(
            key, Operator.INDEX, name=name, size=size, level=level
        )

    def _compute_free_symbols(self, operand_symbols: frozenset[Term]) -> frozenset[Term]:
        return collect_size_variables((self.size,)) | {self}

    def __repr__(self) -> str:
        return self.name or f"#{self.level}"


def iter_index_names() -> Iterator[str]:
    """Yield the default names of indices without end: the usual letters, then primed ones."""
    return (letter + "'" * primes for primes in itertools.count() for letter in INDEX_LETTERS)


def collect_free_names(*terms: Term) -> set[str]:
    """Return the names of the indices and symbols that are free in `terms`."""
    free = (leaf for term in terms for leaf in term.free_symbols)
    return {repr(leaf) for leaf in free if leaf.operator is not Operator.SIZE}


def create_fresh_indices(sizes: Iterable[Size], *terms: Term) -> list[Index]:
    """Return an index for each of `sizes`, with distinct names that are not free in `terms`."""
    used_names = collect_free_names(*terms)
    names = (name for name in iter_index_names() if name not in used_names)
    return [Index(next(names), size) for size in sizes]


class AffineIndex(NamedTuple):
    """An integer combination of indices and size variables, plus an `offset`: t - 1, n + 1 - j."""

    coefficients: frozendict[Term, int] = frozendict()
    offset: int = 0

    @classmethod
    def from_term(cls, term: Term) -> AffineIndex | None:
        """Return the affine form of `term`, or None if it has none."""
        if isinstance(term, Index | SizeVariable):
            return cls(frozendict({term: 1}))
        if isinstance(term, Number):
            return cls(offset=term.value) if isinstance(term.value, int) else None
        if term.operator not in (Operator.ADD, Operator.NEGATE, Operator.MULTIPLY):
            return None
        operands = [form for arg in term.args if (form := cls.from_term(arg))]
        if len(operands) < len(term.args):
            return None
        if term.operator is not Operator.MULTIPLY:
            return _combine_affine(operands, -1 if term.operator is Operator.NEGATE else 1)
        variable, *constants = sorted(operands, key=lambda form: not form.coefficients)
        if any(form.coefficients for form in constants):
            return None
        return _combine_affine([variable], prod(form.offset for form in constants))

    def to_term(self) -> Term:
        """Return the normal form: positive terms, negative terms, then the offset."""
        pairs = sorted(self.coefficients.items(), key=lambda pair: (pair[1] < 0, repr(pair[0])))
        summands = [(leaf if abs(c) == 1 else abs(c) * leaf, c) for leaf, c in pairs]
        if not summands:
            return Number(self.offset)
        if self.offset:
            summands.append((Number(abs(self.offset)), self.offset))
        signed = [term if sign > 0 else -term for term, sign in summands]
        return Operation(Operator.ADD, *signed) if signed[1:] else signed[0]


def _combine_affine(forms: list[AffineIndex], scale: int) -> AffineIndex:
    """Return `scale` times the sum of `forms`."""
    totals: Counter[Term] = Counter()
    for form in forms:
        totals.update(dict(form.coefficients))
    coefficients = frozendict({leaf: scale * c for leaf, c in totals.items() if scale * c})
    return AffineIndex(coefficients, scale * sum(form.offset for form in forms))


def normalize_subscript(subscript: Term) -> Term:
    """Return `subscript` in affine normal form, or unchanged if it is not affine."""
    form = AffineIndex.from_term(subscript) if subscript.args else None
    return subscript if form is None else form.to_term()
