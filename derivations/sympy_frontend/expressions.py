"""SymPy expressions that are never evaluated.

SymPy's own operators reorder, cancel and merge as they build, and do not treat x'y as a scalar.
These classes only compute their shape. They mix freely with SymPy's own.
"""

from collections.abc import Sequence
from typing import Any

import sympy as sp
from sympy.core.symbol import Str

from derivations.sympy_frontend.nodes import (
    FamilyNode,
    OperatorNode,
    build_sympy_length,
    convert_shape,
    to_expression,
    to_tuple,
)
from derivations.sympy_frontend.to_terms import TermConverter
from derivations.terms.latex_printer import LatexPrinter, Precedence
from derivations.terms.operators import Operator
from derivations.terms.shape_rules import infer_shape
from derivations.terms.shapes import SCALAR, Shape


def build_expression(head: Operator | str, *operands: Any, shape: Shape | None = None) -> Any:
    """Return `head`, an operator or the name of an elementwise function, applied to `operands`.

    `shape` is needed where it does not follow from the shapes of `operands`.
    """
    args = list(map(to_expression, operands))
    operator, name = (Operator.ELEMENTWISE, head) if isinstance(head, str) else (head, head.value)
    shape = shape or infer_shape(operator, *map(convert_shape, args))[0]
    if shape == SCALAR:
        return ScalarNode(Str(name), *args)
    return MatrixNode(Str(name), *map(build_sympy_length, shape), *args)


def _build_associative(operator: Operator, left: Any, right: Any) -> Any:
    """Return `left` and `right` joined by `operator`, so that a + b + c and a b c are flat."""
    if not isinstance(left, sp.Basic | int | float) and not hasattr(left, "denominator"):
        return NotImplemented
    right_operands = _list_operands(operator, right) if operator is Operator.MULTIPLY else [right]
    return build_expression(operator, *_list_operands(operator, left), *right_operands)


def _list_operands(operator: Operator, expression: Any) -> Sequence[Any]:
    """Return the operands of `expression` under `operator`. A scalar such as x'y is one factor."""
    if not (isinstance(expression, OperatorNode) and expression.head == operator.value):
        return [expression]
    has_matrices = operator is Operator.MULTIPLY and any(a.is_Matrix for a in expression.operands)
    return (
        [expression] if has_matrices and isinstance(expression, ScalarNode) else expression.operands
    )


class UnevaluatedArithmetic:
    """Python operators that build nodes, in place of SymPy's evaluating ones."""

    _op_priority = 20.0
    __iter__ = None  # Python would otherwise call __getitem__ without end.

    def __add__(self, other: Any) -> Any:
        return _build_associative(Operator.ADD, self, other)

    def __radd__(self, other: Any) -> Any:
        return _build_associative(Operator.ADD, other, self)

    def __sub__(self, other: Any) -> Any:
        return _build_associative(Operator.ADD, self, build_expression(Operator.NEGATE, other))

    def __rsub__(self, other: Any) -> Any:
        return _build_associative(Operator.ADD, other, -self)

    def __neg__(self) -> Any:
        return build_expression(Operator.NEGATE, self)

    def __mul__(self, other: Any) -> Any:
        return _build_associative(Operator.MULTIPLY, self, other)

    def __rmul__(self, other: Any) -> Any:
        return _build_associative(Operator.MULTIPLY, other, self)

    __matmul__, __rmatmul__ = __mul__, __rmul__

    def __truediv__(self, other: Any) -> Any:
        return build_expression(Operator.DIVIDE, self, other)

    def __rtruediv__(self, other: Any) -> Any:
        return build_expression(Operator.DIVIDE, other, self)

    def __pow__(self, exponent: Any) -> Any:
        return self.I if exponent == -1 else build_expression(Operator.POWER, self, exponent)

    def __rpow__(self, base: Any) -> Any:
        return build_expression(Operator.POWER, base, self)

    def __getitem__(self, subscripts: Any) -> Any:
        """Return the entry at `subscripts`. As everywhere in SymPy, integers count from 0."""
        return build_expression(Operator.ENTRY, self, *to_tuple(subscripts), shape=SCALAR)

    @property
    def T(self) -> Any:
        return build_expression(Operator.TRANSPOSE, self)

    @property
    def I(self) -> Any:  # noqa: E743
        return build_expression(Operator.INVERSE, self)

    def inv(self) -> Any:
        return self.I

    def _latex(self, printer: Any) -> str:
        term = TermConverter([self]).convert_expression(self)
        is_operand = printer._print_level > 1  # There a sum needs parentheses.
        return LatexPrinter(term).format_term(
            term, Precedence.PREFIX if is_operand else Precedence.SUM
        )


class _UnevaluatedNode(OperatorNode, UnevaluatedArithmetic):
    def __call__(self, *arguments: Any) -> Any:
        """Return this defined function at `arguments`."""
        if self.operator is not Operator.CALL or len(arguments) != len(self.operands) - 1:
            raise TypeError(
                "only a function from Derivation.define can be called, with all its arguments"
            )
        return build_expression(
            Operator.CALL, self.operands[0], *arguments, shape=convert_shape(self)
        )

    def doit(self, **hints: Any) -> Any:
        return self

    def _sympystr(self, printer: Any) -> str:
        return f"{self.head}({', '.join(map(printer.doprint, self.operands))})"


class ScalarNode(_UnevaluatedNode, sp.Expr):  # type: ignore[misc]
    is_commutative = True
    is_number = False


class MatrixNode(_UnevaluatedNode, sp.MatrixExpr):  # type: ignore[misc]
    header_length = 3

    @property
    def shape(self) -> tuple[Any, ...]:
        return self.args[1:3]

    def _entry(self, i: Any, j: Any, **hints: Any) -> Any:
        return self[tuple(k for k, size in zip((i, j), self.shape, strict=True) if size != 1)]


class UnevaluatedMatrixSymbol(UnevaluatedArithmetic, sp.MatrixSymbol):  # type: ignore[misc]
    """A `MatrixSymbol` whose operators build nodes."""


class UnevaluatedSymbol(UnevaluatedArithmetic, sp.Symbol):  # type: ignore[misc]
    """A `Symbol` whose operators build nodes."""


class Family(FamilyNode):
    """x_1, ..., x_N: `Family("x", N, n)` has vectors of length n, and `Family("y", N)` scalars."""

    __iter__ = None

    def __getitem__(self, subscripts: Any) -> Any:
        return build_expression(
            Operator.MEMBER, self, *to_tuple(subscripts), shape=self.member_shape
        )

    def _sympystr(self, printer: Any) -> str:
        return self.name

    _latex = _sympystr
