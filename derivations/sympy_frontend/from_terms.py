"""Terms to SymPy: its own classes where the semantics agree, and unevaluated nodes elsewhere."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

import sympy as sp

from derivations.sympy_frontend.expressions import Family, build_expression
from derivations.sympy_frontend.names import SYMPY_FUNCTIONS, SYMPY_OPERATORS, get_sympy_name
from derivations.sympy_frontend.nodes import build_sympy_length
from derivations.terms.applications import Elementwise
from derivations.terms.binders import Binder, open_with_names
from derivations.terms.operators import SUBSCRIPTS, Operator
from derivations.terms.products import partition_factors
from derivations.terms.symbols import Symbol
from derivations.terms.term import Number, Term


def _convert_symbol(symbol: Symbol) -> Any:
    name, shape = get_sympy_name(symbol), map(build_sympy_length, symbol.shape)
    if symbol.family:
        return Family(name, tuple(build_sympy_length((size,)) for size in symbol.family), *shape)
    return sp.Symbol(name, real=True) if symbol.is_scalar else sp.MatrixSymbol(name, *shape)


_LEAF_RULES: frozendict[Operator, Callable[[Any], Any]] = frozendict(
    {
        Operator.SYMBOL: _convert_symbol,
        Operator.NUMBER: lambda t: sp.Rational(t.value.numerator, t.value.denominator),
        Operator.INDEX: lambda t: sp.Idx(
            sp.Symbol(t.name, integer=True), (1, build_sympy_length((t.size,)))
        ),
        Operator.SIZE: lambda t: build_sympy_length((t.size,)),
        Operator.PI: lambda t: sp.pi,
        Operator.IDENTITY: lambda t: sp.Identity(build_sympy_length(t.shape[0])),
        Operator.ZERO: lambda t: sp.ZeroMatrix(*map(build_sympy_length, t.shape)),
        Operator.ONES: lambda t: sp.OneMatrix(*map(build_sympy_length, t.shape)),
    }
)

#: The SymPy forms of operators on scalars, and of those with a matrix operand.
_SCALAR_RULES: frozendict[Operator, Callable[..., Any]] = frozendict(
    {
        Operator.NEGATE: lambda a: sp.Mul(-1, a, evaluate=False),
        Operator.ADD: partial(sp.Add, evaluate=False),
        Operator.MULTIPLY: partial(sp.Mul, evaluate=False),
        Operator.DIVIDE: lambda a, b: sp.Mul(a, sp.Pow(b, -1, evaluate=False), evaluate=False),
        Operator.POWER: lambda a, p: sp.Pow(a, p, evaluate=False),
    }
)
_MATRIX_RULES: frozendict[Operator, Callable[..., Any]] = frozendict(
    {
        **SYMPY_OPERATORS,
        Operator.NEGATE: lambda a: sp.MatMul(-1, a),
        Operator.ADD: sp.MatAdd,
        Operator.DIVIDE: lambda a, b: sp.MatMul(a, sp.Pow(b, -1, evaluate=False), evaluate=False),
    }
)


def to_sympy(term: Term) -> Any:
    """Return `term` as a SymPy expression."""
    if term.operator in _LEAF_RULES:
        return _LEAF_RULES[term.operator](term)
    operands: Sequence[Term] = term.args
    if isinstance(term, Binder):
        body, indices = open_with_names(term)
        operands = [body, *indices]
    counts_from_zero = term.operator in (*SUBSCRIPTS, Operator.UNIT_VECTOR)
    args = [
        sp.Integer(arg.value - 1) if counts_from_zero and isinstance(arg, Number) else to_sympy(arg)
        for arg in operands
    ]
    if not term.shape_error and (native := _build_native(term, args)) is not None:
        return native
    head = term.function_name if isinstance(term, Elementwise) else term.operator
    return build_expression(head, *args, shape=term.shape)


def _build_native(term: Term, args: list[Any]) -> Any:
    """Return `term` on the converted `args` in one of SymPy's own classes, or None."""
    _, matrices = partition_factors(term.args)
    if isinstance(term, Elementwise) and not matrices and term.function_name in SYMPY_FUNCTIONS:
        return SYMPY_FUNCTIONS[term.function_name](*args, evaluate=False)
    if term.operator is Operator.MULTIPLY and matrices and _is_matrix_product(matrices):
        return sp.Trace(sp.MatMul(*args)) if term.is_scalar else sp.MatMul(*args)
    rule = (_MATRIX_RULES if matrices else _SCALAR_RULES).get(term.operator)
    return rule(*args) if rule else None


def _is_matrix_product(matrices: list[Term]) -> bool:
    """SymPy treats x'y as a 1×1 matrix, which cannot scale the `matrices` after it."""
    starts_with_row = not matrices[0].shape[0]
    return not starts_with_row or all(
        a.shape[1] and a.shape[1] == b.shape[0] for a, b in pairwise(matrices)
    )
