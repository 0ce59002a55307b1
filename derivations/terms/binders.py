"""The one kind of binder, for sums, products, tables and families.

A bound index is renamed to a level: the binder depth of the body, plus one. That number is the
same for alpha-equivalent terms, so they are interned as one object.

In a step as written, the letter can be part of the meaning: after z := x_i, a sum over i binds the
i in z, and a sum over j does not. So a frontend builds a `NamedBinder`, and the checker converts it
to a `Binder` once the definitions are unfolded.
"""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import Self

from derivations.terms.indices import (
    Index,
    collect_free_names,
    create_fresh_indices,
    iter_index_names,
)
from derivations.terms.operators import BINDERS, Operator
from derivations.terms.shape_rules import infer_shape
from derivations.terms.shapes import to_dimension
from derivations.terms.term import Term
from derivations.terms.traversal import traverse_preorder


class Binder(Term):
    """`operator` applied to `body` over all values of `indices`."""

    __slots__ = ("indices",)
    indices: tuple[Index, ...]

    def __new__(cls, operator: Operator, body: Term, *indices: Index) -> Self:
        canonical = _assign_levels(body, indices)
        if canonical != indices:
            body = rename_indices(body, dict(zip(indices, canonical, strict=True)))
        return cls._intern_binder(operator, body, canonical)

    @classmethod
    def _intern_binder(cls, operator: Operator, body: Term, indices: tuple[Index, ...]) -> Self:
        key, args = (cls, operator, body, *indices), (body, *indices)
        if term := cls._find_interned(key):
            return term
        if operator is Operator.TABLE:
            rows, columns, *_ = *(to_dimension(index.size) for index in indices), ()
            shape, is_well_shaped = (rows, columns), body.is_scalar
        else:
            shape, is_well_shaped = infer_shape(operator, *[arg.shape for arg in args])
        return cls._intern_new(
            key, operator, args, shape, is_well_shaped, len(indices), indices=indices
        )

    def _compute_free_symbols(self, operand_symbols: frozenset[Term]) -> frozenset[Term]:
        return operand_symbols.difference(self.indices)

    def with_args(self, args: Sequence[Term]) -> Term:
        return self.with_body(args[0], self.indices)

    def with_body(self, body: Term, indices: Sequence[Index]) -> Term:
        """Return the binder of `indices` in `body`. It is canonical if they have been renamed."""
        return (type(self) if indices is self.indices else Binder)(self.operator, body, *indices)

    @property
    def body(self) -> Term:
        return self.args[0]


class NamedBinder(Binder):
    """A binder whose `indices` keep the author's letters."""

    __slots__ = ()

    def __new__(cls, operator: Operator, body: Term, *indices: Index) -> Self:
        return cls._intern_binder(operator, body, indices)


def _assign_levels(body: Term, indices: tuple[Index, ...]) -> tuple[Index, ...]:
    """Return the canonical `indices`. A level that would capture an index of `body` is skipped."""
    levels, canonical = itertools.count(body.binder_depth + 1), []
    for index in indices:
        candidates = (Index("", index.size, level) for level in levels)
        canonical.append(next(c for c in candidates if c in indices or c not in body.free_symbols))
    return tuple(canonical)


def rename_indices(term: Term, renaming: Mapping[Term, Term]) -> Term:
    """Replace the free indices of `term` by their values in `renaming`, without capture."""
    cache = dict(renaming)

    def visit_subterm(term: Term) -> Term:
        if term.free_symbols.isdisjoint(renaming):
            return term
        if term not in cache:
            if isinstance(term, Binder):
                body, indices = open_binder(term, *renaming, *renaming.values())
                cache[term] = term.with_body(visit_subterm(body), indices)
            else:
                cache[term] = term.with_args([visit_subterm(arg) for arg in term.args])
        return cache[term]

    return visit_subterm(term)


def open_binder(binder: Binder, *terms: Term) -> tuple[Term, Sequence[Index]]:
    """Return the body and indices of `binder`, renamed if an index is free in any of `terms`."""
    if all(term.free_symbols.isdisjoint(binder.indices) for term in terms):
        return binder.body, binder.indices
    fresh = create_fresh_indices([index.size for index in binder.indices], binder, *terms)
    return rename_indices(binder.body, dict(zip(binder.indices, fresh, strict=True))), fresh


def open_with_names(
    binder: Binder, preferred: Sequence[Index] = (), reserved: Iterable[str] = ()
) -> tuple[Term, Sequence[Index]]:
    """Return the body and indices of `binder`, with each index under a readable name.

    A level takes the name of one of the `preferred` indices of its size, or else a default one.
    That name is neither free in `binder` nor `reserved`.
    """
    if isinstance(binder, NamedBinder):
        return binder.body, binder.indices
    used_names, indices = collect_free_names(binder).union(reserved), []
    for index in binder.indices:
        names = itertools.chain(
            (i.name for i in preferred if i.size is index.size), iter_index_names()
        )
        indices.append(Index(next(name for name in names if name not in used_names), index.size))
        used_names.add(indices[-1].name)
    return rename_indices(binder.body, dict(zip(binder.indices, indices, strict=True))), indices


def list_named_indices(*terms: Term) -> tuple[Index, ...]:
    """Return the indices of each `NamedBinder` in `terms`, outermost first."""
    subterms = traverse_preorder(*(t for t in terms if not BINDERS.isdisjoint(t.operators)))
    return tuple(
        dict.fromkeys(i for t in subterms if isinstance(t, NamedBinder) for i in t.indices)
    )
