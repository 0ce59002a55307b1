"""The evaluation rule of each operator. Derivatives are finite differences."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial, reduce
from math import prod

import numpy as np

from derivations.evaluator.interpreter import EvaluationRule, Interpreter
from derivations.evaluator.matrix_functions import (
    compute_gaussian,
    compute_inverse,
    compute_kronecker,
    compute_power,
    compute_softmax,
    extract_diagonal,
    multiply_matrices,
    reshape_matrices,
)
from derivations.terms.binders import Binder
from derivations.terms.elementwise import ELEMENTWISE_FUNCTIONS
from derivations.terms.indices import Index
from derivations.terms.operators import Operator
from derivations.terms.shapes import Dimension
from derivations.terms.subscripts import get_family_sizes
from derivations.terms.symbols import Symbol
from derivations.terms.term import Term
from numeric.arithmetic import Array, Undefined, sum_entries, transpose_matrices
from numeric.differences import slope


def _make_strict_rule(function: Callable[..., Array]) -> EvaluationRule:
    """Return the rule that calls `function` with the arithmetic and the operands' values."""
    return lambda interpreter, term, *args: function(
        interpreter.arithmetic, *[interpreter.evaluate_term(arg) for arg in args]
    )


def _reject_term(interpreter: Interpreter, term: Term, *args: Term) -> Array:
    raise Undefined(f"{term!r}, which has no value")


def _evaluate_number(interpreter: Interpreter, value: int | Fraction) -> Array:
    return np.array([[interpreter.arithmetic.number(value)]])


def _evaluate_unit_vector(interpreter: Interpreter, subscript: Term, dimension: Dimension) -> Array:
    """Return column `subscript` of the identity matrix of `dimension`."""
    length = interpreter.evaluate_dimension(dimension)
    value = interpreter.evaluate_term(subscript)[..., 0, 0]
    is_fractional = not isinstance(subscript, Index) and np.any(value % 1)
    if value.min() < 1 or value.max() > length or is_fractional:
        raise Undefined("an index outside its range")
    return interpreter.arithmetic.identity(length)[value.astype(int) - 1, :, None]


def _evaluate_selectors(interpreter: Interpreter, term: Term) -> tuple[Array, Array]:
    """Return columns u and v such that the subscript `term` is u' W v, for the stored base W."""
    base, *subscripts = term.args
    if term.shape_error:
        raise Undefined("an index that does not fit")
    one, evaluate_column = (
        interpreter.arithmetic.identity(1),
        partial(_evaluate_unit_vector, interpreter),
    )
    if term.operator is Operator.MEMBER:
        dimensions = [(size,) for size in get_family_sizes(base)]
        return reduce(
            compute_kronecker, map(evaluate_column, subscripts, dimensions, strict=True)
        ), one
    remaining = iter(subscripts)
    u, v = (evaluate_column(next(remaining), d) if d else one for d in base.shape)
    return u, v


def _evaluate_subscript(interpreter: Interpreter, term: Term, base: Term, *_: Term) -> Array:
    u, v = _evaluate_selectors(interpreter, term)
    row = transpose_matrices(u) @ interpreter.evaluate_term(base)
    if term.operator is Operator.ENTRY:
        entry: Array = row @ v
        return entry
    return reshape_matrices(row, *interpreter.evaluate_shape(term))


def _evaluate_reduction(interpreter: Interpreter, term: Binder, *_: Term, ufunc: np.ufunc) -> Array:
    result: Array = ufunc.reduce(
        interpreter.bind_indices(*term.indices).evaluate_broadcast(term.body)
    )
    return result


def _evaluate_table(interpreter: Interpreter, term: Binder, *_: Term) -> Array:
    child, count = interpreter.bind_indices(*reversed(term.indices)), len(term.indices)
    values = child.evaluate_broadcast(term.body, count)
    values = np.moveaxis(values.reshape(-1, *values.shape[count:]), 0, -3)
    row_count = interpreter.evaluate_dimension(get_family_sizes(term) or term.shape[0])
    return values.reshape(*values.shape[:-3], row_count, -1)


def _embed_direction(interpreter: Interpreter, target: Term, direction: Array) -> dict[Term, Array]:
    """Return the direction of the root symbol of `target` when `target` moves in `direction`."""
    if isinstance(target, Symbol):
        return {target: direction}
    u, v = _evaluate_selectors(interpreter, target)
    embedded = u * reshape_matrices(direction, 1, -1) * transpose_matrices(v)
    return _embed_direction(interpreter, target.args[0], embedded)


def _estimate_derivative(
    interpreter: Interpreter, body: Term, directions: dict[Term, Array], axes: tuple[int, ...] = ()
) -> Array:
    """Return the derivative of `body` along `directions`, which may span the new batch `axes`."""

    def evaluate_offsets(offsets: Array) -> Array:
        steps = interpreter.add_batch_axis(offsets.reshape(-1, 1, 1), len(axes))
        values = {x: interpreter.evaluate_term(x) + steps * dx for x, dx in directions.items()}
        child = Interpreter(interpreter.context, values, interpreter, (len(offsets), *axes))
        return child.evaluate_broadcast(body, 1 + len(axes))

    value, error = slope(evaluate_offsets, interpreter.arithmetic)
    interpreter.context.error_estimate = max(interpreter.context.error_estimate, error)
    return value


def _evaluate_gradient(interpreter: Interpreter, term: Term, body: Term, target: Term) -> Array:
    count = prod(shape := interpreter.evaluate_shape(target))
    basis = interpreter.add_batch_axis(
        interpreter.arithmetic.identity(count).reshape(count, *shape)
    )
    partials = _estimate_derivative(
        interpreter, body, _embed_direction(interpreter, target, basis), (count,)
    )
    partials = partials.transpose(*range(1, partials.ndim - 2), 0, -2, -1)
    return partials.reshape(*partials.shape[:-3], *interpreter.evaluate_shape(term))


def _evaluate_differential(
    interpreter: Interpreter, term: Term, body: Term, *variables: Symbol
) -> Array:
    return _estimate_derivative(
        interpreter, body, {x: interpreter.evaluate_term(x.differential) for x in variables}
    )


def _evaluate_at(
    interpreter: Interpreter, term: Term, body: Term, variable: Term, value: Term
) -> Array:
    binding = {variable: interpreter.evaluate_term(value)}
    return Interpreter(interpreter.context, binding, interpreter).evaluate_term(body)


#: The operators that need only the arithmetic `m` and the values of their operands.
_STRICT_FUNCTIONS: dict[Operator, Callable[..., Array]] = {
    Operator.PI: lambda m: np.array([[m.pi()]]),
    Operator.ADD: lambda m, *summands: reduce(np.add, summands),
    Operator.NEGATE: lambda m, a: -a,
    Operator.MULTIPLY: lambda m, *factors: reduce(multiply_matrices, factors),
    Operator.DIVIDE: lambda m, a, b: a / b,
    Operator.POWER: compute_power,
    Operator.TRANSPOSE: lambda m, a: transpose_matrices(a),
    Operator.INVERSE: compute_inverse,
    Operator.MATRIX_ROOT: lambda m, a: m.matrix_root(a),
    Operator.TRACE: lambda m, a: sum_entries(extract_diagonal(a)),
    Operator.DETERMINANT: lambda m, a: m.det(a),
    Operator.NORM: lambda m, a: m.sqrt(sum_entries(a * a)),
    Operator.INNER_PRODUCT: lambda m, a, b: sum_entries(a * b),
    Operator.HADAMARD: lambda m, *factors: reduce(np.multiply, factors),
    Operator.HADAMARD_POWER: lambda m, a, p: m.power(a, p),
    Operator.KRONECKER: lambda m, a, b: compute_kronecker(a, b),
    Operator.VEC: lambda m, a: reshape_matrices(transpose_matrices(a), -1, 1),
    Operator.DIAGONAL_MATRIX: lambda m, a: a * m.identity(max(a.shape[-2:])),
    Operator.DIAGONAL: lambda m, a: extract_diagonal(a),
    Operator.SOFTMAX: compute_softmax,
    Operator.GAUSSIAN: compute_gaussian,
    Operator.DELTA: lambda m, i, j: m.array((i == j).astype(float)),
    Operator.LESS_THAN: lambda m, i, j: m.array((i < j).astype(float)),
}

#: Each rule takes the interpreter `s`, the term `t` and its operands.
EVALUATION_RULES: frozendict[Operator, EvaluationRule] = frozendict({
    **{operator: _make_strict_rule(function) for operator, function in _STRICT_FUNCTIONS.items()},
    Operator.SYMBOL: _reject_term,  # A bound symbol or index never reaches its rule.
    Operator.INDEX: _reject_term,
    Operator.NUMBER: lambda s, t: _evaluate_number(s, t.value),
    Operator.SIZE: lambda s, t: _evaluate_number(s, s.context.sizes[t.name]),
    Operator.IDENTITY: lambda s, t: s.arithmetic.identity(s.evaluate_dimension(t.shape[0])),
    Operator.ZERO: lambda s, t: s.arithmetic.array(np.zeros(s.evaluate_shape(t))),
    Operator.ONES: lambda s, t: s.arithmetic.array(np.ones(s.evaluate_shape(t))),
    Operator.UNIT_VECTOR: lambda s, t, i: _evaluate_unit_vector(s, i, t.shape[0]),
    Operator.ELEMENTWISE: lambda s, t, a: ELEMENTWISE_FUNCTIONS[t.function_name].evaluate(
        s.arithmetic, s.evaluate_term(a)
    ),
    Operator.CALL: _reject_term,
    Operator.ENTRY: _evaluate_subscript,
    Operator.MEMBER: _evaluate_subscript,
    Operator.SUM: partial(_evaluate_reduction, ufunc=np.add),
    Operator.PRODUCT: partial(_evaluate_reduction, ufunc=np.multiply),
    Operator.TABLE: _evaluate_table,
    Operator.FAMILY: _evaluate_table,
    Operator.GRADIENT: _evaluate_gradient,
    Operator.DIFFERENTIAL: _evaluate_differential,
    Operator.AT: _evaluate_at,
})  # fmt: skip
