"""The typing rules: each operator's result shape, and the constraints on its operands.

The rules are generic in the type `D` of a dimension. Terms check the constraints on known
dimensions; the elaborator unifies the equations on metavariables.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from derivations.terms.operators import Operator
from derivations.terms.shapes import Dimension, Shape, is_same_dimension

type _Shape[D] = tuple[D, D]


class DimensionAlgebra[D](NamedTuple):
    """The operations on dimensions that the rules need."""

    one: D
    multiply: Callable[[D, D], D]
    is_one: Callable[[D], bool]

    @property
    def scalar(self) -> _Shape[D]:
        return self.one, self.one

    def is_scalar(self, shape: _Shape[D]) -> bool:
        return self.is_one(shape[0]) and self.is_one(shape[1])


class ShapeConstraints[D](NamedTuple):
    """The `shape` of a result, provided that the other fields hold."""

    shape: _Shape[D]
    #: Pairs of dimensions that must be equal.
    equations: Sequence[tuple[D, D]] = ()
    #: Shapes that must be a row or a column.
    vectors: Sequence[_Shape[D]] = ()


def _equate_shapes[D](a: _Shape[D], b: _Shape[D]) -> list[tuple[D, D]]:
    return [(a[0], b[0]), (a[1], b[1])]


def _infer_elementwise[D](
    algebra: DimensionAlgebra[D], first: _Shape[D], *others: _Shape[D]
) -> ShapeConstraints[D]:
    return ShapeConstraints(first, [pair for s in others for pair in _equate_shapes(first, s)])


def _infer_multiply[D](algebra: DimensionAlgebra[D], *shapes: _Shape[D]) -> ShapeConstraints[D]:
    """A scalar factor, or a prefix such as x'y that is a scalar, scales the other factors."""
    result, equations = algebra.scalar, []
    for shape in shapes:
        if algebra.is_scalar(shape):
            continue
        if algebra.is_scalar(result):
            result = shape
        else:
            equations.append((result[1], shape[0]))
            result = result[0], shape[1]
    return ShapeConstraints(result, equations)


def _infer_gradient[D](
    algebra: DimensionAlgebra[D], body: _Shape[D], variable: _Shape[D]
) -> ShapeConstraints[D]:
    """Denominator layout: a Jacobian has one row for each entry of `variable`."""
    if algebra.is_scalar(body):
        return ShapeConstraints(variable)
    if algebra.is_scalar(variable):
        return ShapeConstraints(body)
    shape = algebra.multiply(*variable), algebra.multiply(*body)
    return ShapeConstraints(shape, vectors=[body, variable])


def _infer_gaussian[D](
    algebra: DimensionAlgebra[D], x: _Shape[D], mean: _Shape[D], covariance: _Shape[D]
) -> ShapeConstraints[D]:
    equations = [*_equate_shapes(x, mean), (x[1], algebra.one), covariance, (x[0], covariance[0])]
    return ShapeConstraints(algebra.scalar, equations)


def _infer_diagonal_matrix[D](algebra: DimensionAlgebra[D], a: _Shape[D]) -> ShapeConstraints[D]:
    length = a[1] if algebra.is_one(a[0]) else a[0]
    return ShapeConstraints((length, length), vectors=[a])


#: Each rule takes the algebra `d` and the operand shapes. As an equation, a shape says "square".
SHAPE_RULES: frozendict[Operator, Callable[..., ShapeConstraints[Any]]] = frozendict({
    Operator.ADD: _infer_elementwise,
    Operator.NEGATE: _infer_elementwise,
    Operator.MULTIPLY: _infer_multiply,
    Operator.DIVIDE: lambda d, a, b: ShapeConstraints(a, _equate_shapes(b, d.scalar)),
    Operator.POWER: lambda d, a, p: ShapeConstraints(a, [*_equate_shapes(p, d.scalar), a]),
    Operator.TRANSPOSE: lambda d, a: ShapeConstraints((a[1], a[0])),
    Operator.INVERSE: lambda d, a: ShapeConstraints((a[1], a[0]), [a]),
    Operator.MATRIX_ROOT: lambda d, a: ShapeConstraints(a, [a]),
    Operator.TRACE: lambda d, a: ShapeConstraints(d.scalar, [a]),
    Operator.DETERMINANT: lambda d, a: ShapeConstraints(d.scalar, [a]),
    Operator.NORM: lambda d, a: ShapeConstraints(d.scalar),
    Operator.INNER_PRODUCT: lambda d, a, b: ShapeConstraints(d.scalar, _equate_shapes(a, b)),
    Operator.HADAMARD: _infer_elementwise,
    Operator.HADAMARD_POWER: lambda d, a, p: ShapeConstraints(a, _equate_shapes(p, d.scalar)),
    Operator.KRONECKER: lambda d, a, b: ShapeConstraints(
        (d.multiply(a[0], b[0]), d.multiply(a[1], b[1]))
    ),
    Operator.VEC: lambda d, a: ShapeConstraints((d.multiply(a[1], a[0]), d.one)),
    Operator.DIAGONAL_MATRIX: _infer_diagonal_matrix,
    Operator.DIAGONAL: lambda d, a: ShapeConstraints((a[0], d.one), [a]),
    Operator.ELEMENTWISE: lambda d, a: ShapeConstraints(a),
    Operator.SOFTMAX: lambda d, a: ShapeConstraints(a, vectors=[a]),
    Operator.GAUSSIAN: _infer_gaussian,
    Operator.ENTRY: lambda d, matrix, *subscripts: ShapeConstraints(d.scalar),
    Operator.MEMBER: lambda d, family, *subscripts: ShapeConstraints(family),
    Operator.DELTA: lambda d, i, j: ShapeConstraints(d.scalar),
    Operator.LESS_THAN: lambda d, i, j: ShapeConstraints(d.scalar),
    Operator.SUM: lambda d, body, index: ShapeConstraints(body),
    Operator.PRODUCT: lambda d, body, i: ShapeConstraints(d.scalar, _equate_shapes(body, d.scalar)),
    Operator.FAMILY: lambda d, body, *indices: ShapeConstraints(body),
    Operator.GRADIENT: _infer_gradient,
    Operator.DIFFERENTIAL: lambda d, body, *variables: ShapeConstraints(body),
    Operator.AT: lambda d, body, x, value: ShapeConstraints(body, _equate_shapes(x, value)),
})  # fmt: skip

_KNOWN_DIMENSIONS = DimensionAlgebra[Dimension]((), lambda a, b: a + b, lambda a: not a)


@lru_cache(maxsize=4096)
def infer_shape(operator: Operator, *shapes: Shape) -> tuple[Shape, bool]:
    """Return the shape of `operator` on operands of `shapes`, and whether it is well-shaped."""
    shape, equations, vectors = SHAPE_RULES[operator](_KNOWN_DIMENSIONS, *shapes)
    are_equal = all(is_same_dimension(a, b) for a, b in equations)
    return shape, are_equal and all(() in vector for vector in vectors)
