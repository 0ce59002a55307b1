"""The data of the SymPy classes that this package adds, and the shapes of SymPy expressions."""

from functools import partial
from typing import Any

import sympy as sp
from sympy.core.symbol import Str

from derivations.terms.elementwise import ELEMENTWISE_FUNCTIONS
from derivations.terms.operators import Operator
from derivations.terms.shapes import SCALAR, Dimension, Shape, compute_length, to_dimension
from derivations.terms.sizes import Size


class ConversionError(ValueError):
    """A SymPy expression or assumption has no corresponding term or proposition."""


class OperatorNode:
    """An unevaluated operator. Its first arg names the operator, or the elementwise function."""

    args: tuple[Any, ...]
    #: How many of `args` hold the name and the shape.
    header_length = 1

    @property
    def head(self) -> str:
        return str(self.args[0].name)

    @property
    def operator(self) -> Operator:
        return Operator.ELEMENTWISE if self.head in ELEMENTWISE_FUNCTIONS else Operator(self.head)

    @property
    def operands(self) -> tuple[Any, ...]:
        return self.args[self.header_length :]


class FamilyNode(sp.Basic):  # type: ignore[misc]
    """An indexed family. Its args are the name, the index ranges, and a member's shape."""

    def __new__(cls, name: Any, count: Any, rows: Any = 1, columns: Any = 1) -> Any:
        shape = map(to_expression, (rows, columns))
        return super().__new__(cls, Str(str(name)), sp.Tuple(*to_tuple(count)), *shape)

    @property
    def name(self) -> str:
        return str(self.args[0].name)

    @property
    def member_shape(self) -> Shape:
        return convert_dimension(self.args[2]), convert_dimension(self.args[3])


def to_tuple(items: Any) -> tuple[Any, ...]:
    return tuple(items) if isinstance(items, tuple | sp.Tuple) else (items,)


def to_expression(value: Any) -> Any:
    """Return `value` as a SymPy object. A string is rejected, since parsing it would run it."""
    try:
        return sp.sympify(value, strict=True)
    except sp.SympifyError:
        raise TypeError(
            f"expected a SymPy expression or a number, not {type(value).__name__}"
        ) from None


def convert_dimension(size: Any) -> Dimension:
    """Return the tensor factors of `size`, a product of SymPy symbols and positive integers."""
    size = to_expression(size)
    if size.is_Integer and size > 0:
        return to_dimension(Size(int(size)))
    if size.is_Symbol:
        return (Size(str(size.name)),)
    if size.is_Mul:
        return tuple(part for factor in size.args for part in convert_dimension(factor))
    if size.is_Pow and size.exp.is_Integer and size.exp > 0:
        return convert_dimension(size.base) * int(size.exp)
    raise ConversionError(
        f"the size {size} is not a symbol, a positive integer or a product of them"
    )


def convert_shape(expression: Any) -> Shape:
    if isinstance(expression, sp.Sum):
        return convert_shape(expression.function)
    if getattr(expression, "is_Matrix", False):
        return convert_dimension(expression.shape[0]), convert_dimension(expression.shape[1])
    return SCALAR


def build_sympy_length(dimension: Dimension) -> Any:
    """Return the length of `dimension` as a SymPy polynomial in positive integer symbols."""
    create_symbol = partial(sp.Symbol, integer=True, positive=True)
    monomials = compute_length(dimension).monomials
    return sp.Add(*(sp.Mul(c, *map(create_symbol, names)) for names, c in monomials))
