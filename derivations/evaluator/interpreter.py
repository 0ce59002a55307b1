"""The environment in which terms are evaluated.

A value is an array whose last two axes are the matrix. Each index, and each stencil of a finite
difference, adds a batch axis on the left. A family is stored with one member in each row.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from derivations.budget import Budget, BudgetExceededError
from derivations.terms.indices import Index
from derivations.terms.operators import Operator
from derivations.terms.shapes import Dimension
from derivations.terms.term import Term
from numeric.arithmetic import DOUBLE, Arithmetic, Array, Undefined

#: Takes an interpreter, a term and its operands.
type EvaluationRule = Callable[..., Array]

#: The largest number of points that the batch axes may hold together.
_MAX_BATCH_SIZE = 300_000

#: The work for each entry of a result: in doubles, at 50 digits, and for the costlier operators.
_DOUBLE_COST, _PRECISE_COST = 0.02, 0.3
_PRECISE_COSTS = frozendict({
    Operator.ELEMENTWISE: 20, Operator.SOFTMAX: 20, Operator.GAUSSIAN: 100,
    Operator.DETERMINANT: 30, Operator.POWER: 3, Operator.INVERSE: 5, Operator.MULTIPLY: 1,
})  # fmt: skip


@dataclass
class EvaluationContext:
    """What the nested interpreters of one evaluation share."""

    rules: Mapping[Operator, EvaluationRule]
    arithmetic: Arithmetic
    sizes: Mapping[str, int]
    budget: Budget
    #: The largest estimated error of a finite difference so far.
    error_estimate: float = 0.0

    def compute_cost(self, operator: Operator) -> float:
        """Return the work for each entry of a result of `operator`, at high precision."""
        scale = math.sqrt((self.arithmetic.digits / 50) ** 3)
        return _PRECISE_COSTS.get(operator, _PRECISE_COST) * scale


def evaluate_dimension(dimension: Dimension, sizes: Mapping[str, int]) -> int:
    """Return the length of `dimension` at `sizes`; raise `Undefined` if a factor is below 1."""
    length = 1
    for size in dimension:
        if (value := sizes[size.name] if size.name else size.evaluate_at(sizes)) < 1:
            raise Undefined(f"a size {size} that is not positive")
        length *= value
    return length


class Interpreter:
    """Binds symbols or indices to `values` on top of `parent`, and adds the batch `axes`."""

    def __init__(
        self,
        context: EvaluationContext,
        values: dict[Term, Array],
        parent: Interpreter | None = None,
        axes: tuple[int, ...] = (),
    ) -> None:
        self.context, self.arithmetic = context, context.arithmetic
        #: The bindings, and the value of each term evaluated so far that depends on them.
        self.values = values
        self.axes: tuple[int, ...] = axes + (parent.axes if parent else ())
        self._parent, self._bound = parent, frozenset(values)
        if axes and math.prod(self.axes) > _MAX_BATCH_SIZE:
            raise BudgetExceededError

    def evaluate_term(self, term: Term) -> Array:
        """Return the value of `term`; raise `ArithmeticError` outside its domain."""
        value = self.values.get(term)
        if value is None:
            if self._parent and self._bound.isdisjoint(term.free_symbols):
                return self._parent.evaluate_term(term)
            context = self.context
            value = context.rules[term.operator](self, term, *term.args)
            cost = (
                _DOUBLE_COST if self.arithmetic is DOUBLE else context.compute_cost(term.operator)
            )
            context.budget.consume_work(5 + value.size * cost)
            self.values[term] = value
        return value

    def evaluate_dimension(self, dimension: Dimension) -> int:
        return evaluate_dimension(dimension, self.context.sizes)

    def evaluate_shape(self, term: Term) -> tuple[int, int]:
        return self.evaluate_dimension(term.shape[0]), self.evaluate_dimension(term.shape[1])

    def add_batch_axis(self, matrices: Array, skip_count: int = 0) -> Array:
        """Move the first axis of `matrices` to the batch axis after `skip_count` new ones."""
        padding = [1] * (len(self.axes) + skip_count)
        return matrices.reshape(len(matrices), *padding, *matrices.shape[1:])

    def bind_indices(self, *indices: Index) -> Interpreter:
        """Return a child in which each of `indices` takes all its values along a new batch axis."""
        child = self
        for index in indices:
            count = self.evaluate_dimension((index.size,))
            values = self.arithmetic.array(np.arange(1.0, count + 1).reshape(count, 1, 1))
            child = Interpreter(
                self.context, {index: child.add_batch_axis(values)}, child, (count,)
            )
        return child

    def evaluate_broadcast(self, term: Term, axis_count: int = 1) -> Array:
        """Evaluate `term` with the newest `axis_count` batch axes at their full lengths."""
        value = self.evaluate_term(term)
        shape = (1,) * (len(self.axes) + 2 - value.ndim) + value.shape
        value, full_shape = value.reshape(shape), self.axes[:axis_count] + shape[axis_count:]
        return value if full_shape == shape else np.broadcast_to(value, full_shape)
