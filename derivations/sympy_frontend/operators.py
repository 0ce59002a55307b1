"""The public constructors of symbols and expressions."""

from functools import partial
from typing import Any

import sympy as sp

from derivations.sympy_frontend.expressions import (
    UnevaluatedMatrixSymbol,
    UnevaluatedSymbol,
    build_expression,
)
from derivations.sympy_frontend.names import parse_symbol_name
from derivations.sympy_frontend.nodes import convert_dimension, convert_shape
from derivations.terms.operators import Operator


def _unwrap_single(items: list[Any]) -> Any:
    return items[0] if len(items) == 1 else tuple(items)


def sizes(names: str) -> Any:
    """Return a positive integer symbol for each of the space-separated `names`."""
    return _unwrap_single([sp.Symbol(name, integer=True, positive=True) for name in names.split()])


def scalars(names: str, positive: bool = False) -> Any:
    """Return a real symbol for each of the space-separated `names`, assumed `positive` if asked."""
    return _unwrap_single(
        [UnevaluatedSymbol(name, real=True, positive=positive or None) for name in names.split()]
    )


def matrices(names: str, rows: Any, columns: Any) -> Any:
    """Return a `rows` × `columns` matrix symbol for each of the space-separated `names`."""
    return _unwrap_single([UnevaluatedMatrixSymbol(name, rows, columns) for name in names.split()])


def vectors(names: str, length: Any) -> Any:
    """Return a column vector of `length` for each of the space-separated `names`."""
    return matrices(names, length, 1)


def indices(names: str, size: Any) -> Any:
    """Return an index from 1 to `size` for each of the space-separated `names`."""
    return _unwrap_single(
        [sp.Idx(sp.Symbol(name, integer=True), (1, size)) for name in names.split()]
    )


def hat(symbol: Any) -> Any:
    """Return the estimate of `symbol`, which may solve a premise that is written in `symbol`."""
    name = rf"\hat{{{parse_symbol_name(symbol.name).latex}}}"
    if symbol.is_Matrix:
        return UnevaluatedMatrixSymbol(name, *symbol.shape)
    return scalars(name, bool(symbol.is_positive))


def identity(size: Any) -> Any:
    """Return the `size` × `size` identity matrix."""
    return build_expression(
        Operator.IDENTITY, shape=(convert_dimension(size), convert_dimension(size))
    )


def ones(rows: Any, columns: Any = 1) -> Any:
    """Return the `rows` × `columns` matrix of ones."""
    return build_expression(
        Operator.ONES, shape=(convert_dimension(rows), convert_dimension(columns))
    )


def unit(index: Any) -> Any:
    """Return the standard basis vector for `index`, whose range gives its length."""
    if not isinstance(index, sp.Idx):
        raise TypeError(
            f"unit takes an index from `indices`, which has a range; got index={index!r}"
        )
    return build_expression(Operator.UNIT_VECTOR, index, shape=(convert_dimension(index.upper), ()))


def Grad(function: Any, variable: Any) -> Any:
    """Return the derivative of `function` by the free entries of `variable`, in its shape."""
    return build_expression(Operator.GRADIENT, function, variable)


def Jacobian(function: Any, variable: Any) -> Any:
    """Return the derivative by `variable`, with one row for each entry of `function`."""
    return Grad(function, variable).T


def Hessian(function: Any, variable: Any) -> Any:
    """Return the second derivative of the scalar `function` by `variable`."""
    return Grad(Grad(function, variable), variable)


def Differential(expression: Any, *varying: Any) -> Any:
    """Return the differential of `expression` in the symbols `varying`. `Differential(X)` is dX."""
    return build_expression(Operator.DIFFERENTIAL, expression, *(varying or (expression,)))


def At(expression: Any, values: dict[Any, Any]) -> Any:
    """Return `expression`, such as a derivative, evaluated at the `values` of its symbols."""
    for symbol, value in values.items():
        expression = build_expression(Operator.AT, expression, symbol, value)
    return expression


def diag(operand: Any) -> Any:
    """Return the diagonal matrix of a vector `operand`, or the diagonal of a matrix as a vector."""
    is_matrix = all(convert_shape(operand))
    return build_expression(Operator.DIAGONAL if is_matrix else Operator.DIAGONAL_MATRIX, operand)


#: Sum(term, i) and Product(factor, i) run over the whole range of the index.
Sum = partial(build_expression, Operator.SUM)
Product = partial(build_expression, Operator.PRODUCT)
#: Gaussian(x, mean, covariance) is the density.
Gaussian = partial(build_expression, Operator.GAUSSIAN)
tr = partial(build_expression, Operator.TRACE)
det = partial(build_expression, Operator.DETERMINANT)
norm = partial(build_expression, Operator.NORM)
vec = partial(build_expression, Operator.VEC)
kron = partial(build_expression, Operator.KRONECKER)
hadamard = partial(build_expression, Operator.HADAMARD)
softmax = partial(build_expression, Operator.SOFTMAX)
delta = partial(build_expression, Operator.DELTA)
exp = partial(build_expression, "exp")
log = partial(build_expression, "log")
sqrt = partial(build_expression, "sqrt")
tanh = partial(build_expression, "tanh")
sigmoid = partial(build_expression, "sigmoid")
