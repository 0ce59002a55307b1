"""Entries of matrices, and members of indexed families."""

from collections.abc import Callable, Sequence
from typing import Self

from derivations.terms.binders import Binder
from derivations.terms.indices import Index, create_fresh_indices, normalize_subscript
from derivations.terms.operators import Operator
from derivations.terms.shape_rules import infer_shape
from derivations.terms.shapes import Dimension, Shape
from derivations.terms.sizes import Size
from derivations.terms.symbols import Symbol
from derivations.terms.term import Number, Term, UnsupportedTermError


class Subscript(Term):
    """An `ENTRY` or a `MEMBER` of `base`. The `subscripts` count from 1, in affine normal form."""

    __slots__ = ()

    def __new__(cls, operator: Operator, base: Term, *subscripts: Term) -> Self:
        args = (base, *map(normalize_subscript, subscripts))
        key = (cls, operator, *args)
        if term := cls._find_interned(key):
            return term
        if operator is Operator.MEMBER:
            dimensions: list[Dimension] = [(size,) for size in get_family_sizes(base)]
        else:
            dimensions = [*filter(None, base.shape)]
        is_well_shaped = len(dimensions) == len(subscripts) and all(
            map(_is_in_range, args[1:], dimensions, strict=True)
        )
        shape, _ = infer_shape(operator, base.shape)
        return cls._intern_new(key, operator, args, shape, is_well_shaped)

    def with_args(self, args: Sequence[Term]) -> Term:
        return Subscript(self.operator, *args)


def _is_in_range(subscript: Term, dimension: Dimension) -> bool:
    """Return False if `subscript` is known not to select a position along `dimension`."""
    if isinstance(subscript, Index):
        return dimension == (subscript.size,)
    if isinstance(subscript, Number):  # A Kronecker product has no numbered entries.
        length = dimension[0].constant if len(dimension) == 1 else 0
        return length is None or subscript.value <= length
    return True


def get_family_sizes(term: Term) -> tuple[Size, ...]:
    """Return the ranges of the indices of the family `term`, or () if it is not a family."""
    if isinstance(term, Binder) and term.operator is Operator.FAMILY:
        return tuple(index.size for index in term.indices)
    return term.family if isinstance(term, Symbol) else ()


def create_entry_indices(shape: Shape, *terms: Term) -> list[Index]:
    """Return indices for the dimensions of `shape` that exceed 1, none of them free in `terms`."""
    if any(len(dimension) > 1 for dimension in shape):
        raise UnsupportedTermError("entries of a Kronecker product")
    return create_fresh_indices(shape[0] + shape[1], *terms)


def map_entries(rule: Callable[[Term], Term], operand: Term, *terms: Term) -> Term:
    """Lift the scalar `rule` to each entry of `operand`. `terms` are those that `rule` inserts."""
    if operand.is_scalar:
        return rule(operand)
    if not operand.shape[0]:
        return map_entries(rule, operand.T, *terms).T
    indices = create_entry_indices(operand.shape, operand, *terms)
    return Binder(Operator.TABLE, rule(Subscript(Operator.ENTRY, operand, *indices)), *indices)
