"""π, and the identity, zero, all-ones and standard basis matrices."""

from collections.abc import Sequence
from typing import Self

from derivations.terms.indices import normalize_subscript
from derivations.terms.operators import Operator
from derivations.terms.shapes import SCALAR, Dimension, Shape
from derivations.terms.term import ONE, ZERO, Term, collect_size_variables


class Constant(Term):
    """A constant of a given shape. Only a `UNIT_VECTOR` has an operand: the index of its 1."""

    __slots__ = ()

    def __new__(cls, operator: Operator, shape: Shape, *subscripts: Term) -> Self:
        args = tuple(map(normalize_subscript, subscripts))
        key = (cls, operator, shape, *args)
        return cls._find_interned(key) or cls._intern_new(key, operator, args, shape)

    def _compute_free_symbols(self, operand_symbols: frozenset[Term]) -> frozenset[Term]:
        return operand_symbols | collect_size_variables(self.shape[0] + self.shape[1])

    def with_args(self, args: Sequence[Term]) -> Term:
        return Constant(self.operator, self.shape, *args)


PI = Constant(Operator.PI, SCALAR)


def build_identity(dimension: Dimension) -> Term:
    return Constant(Operator.IDENTITY, (dimension, dimension)) if dimension else ONE


def build_zero(shape: Shape) -> Term:
    return ZERO if shape == SCALAR else Constant(Operator.ZERO, shape)


def build_ones(shape: Shape) -> Term:
    return ONE if shape == SCALAR else Constant(Operator.ONES, shape)


def build_unit_vector(subscript: Term, dimension: Dimension) -> Term:
    """Return column `subscript` of the identity matrix of `dimension`."""
    return Constant(Operator.UNIT_VECTOR, (dimension, ()), subscript)
