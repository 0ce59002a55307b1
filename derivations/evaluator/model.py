"""A model: values for the sizes and the symbols of a goal, in any arithmetic."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from derivations.budget import Budget
from derivations.evaluator.interpreter import EvaluationContext, Interpreter
from derivations.evaluator.rules import EVALUATION_RULES
from derivations.logic.constraint_table import ConstraintTable
from derivations.terms.symbols import Symbol
from derivations.terms.term import Term
from derivations.terms.traversal import list_free_indices
from numeric.arithmetic import DOUBLE, Arithmetic, Array
from numeric.roots import Root, refine
from numeric.sampling import apply_constraints


class System(NamedTuple):
    """The `equations`, each a term that must be zero, and the `unknowns` that are solved for."""

    equations: Sequence[Term]
    unknowns: tuple[Symbol, ...]


class Model(NamedTuple):
    """Each symbol's value is computed from its `parameters`, and so meets its constraints."""

    sizes: dict[str, int]
    parameters: dict[Symbol, Array]
    constraint_table: ConstraintTable
    budget: Budget
    #: A root of a system in the parameters of its unknowns. It overrides those parameters.
    solution: tuple[System, Root] | None = None

    def create_interpreter(self, arithmetic: Arithmetic) -> Interpreter:
        """Return an interpreter in `arithmetic`, with the solution refined to its precision."""
        parameters = self.parameters
        if self.solution is not None:
            system, root = self.solution
            refined = refine(partial(self.compute_residuals, system), root, arithmetic)
            parameters = parameters | self.unpack_parameters(system, refined)
        return self._bind_parameters(parameters, arithmetic)

    def compute_values(self) -> dict[Symbol, Array]:
        """Return the value of each symbol, in double precision."""
        values = self.create_interpreter(DOUBLE).values
        return {symbol: values[symbol] for symbol in self.parameters}

    def unpack_parameters(self, system: System, packed: Array) -> dict[Symbol, Array]:
        """Split the last axis of `packed` into the parameters of the unknowns of `system`."""
        parameters, start = {}, 0
        for symbol in system.unknowns:
            size, shape = self.parameters[symbol].size, self.parameters[symbol].shape
            parameters[symbol] = packed[..., start : start + size].reshape(
                packed.shape[:-1] + shape
            )
            start += size
        return parameters

    def compute_residuals(self, system: System, packed: Array, arithmetic: Arithmetic) -> Array:
        """Return every entry of the equations of `system`, for each row of `packed`."""
        self.budget.consume_work(200 + packed.size / 10 + packed.shape[-1] ** 3 / 5000)
        parameters = self.parameters | self.unpack_parameters(system, packed)
        interpreter, residuals = self._bind_parameters(parameters, arithmetic, (len(packed),)), []
        for equation in system.equations:
            child = interpreter.bind_indices(*(indices := list_free_indices(equation)))
            values = np.moveaxis(
                child.evaluate_broadcast(equation, len(child.axes)), len(indices), 0
            )
            residuals.append(values.reshape(len(packed), -1))
        return np.concatenate(residuals, axis=1)

    def _bind_parameters(
        self, parameters: dict[Symbol, Array], arithmetic: Arithmetic, axes: tuple[int, ...] = ()
    ) -> Interpreter:
        values: dict[Term, Array] = {}
        for symbol, numbers in parameters.items():
            value = arithmetic.array(numbers)
            if self.constraint_table.is_constrained(symbol):
                value = apply_constraints(
                    value, self.constraint_table.get_constraints(symbol), arithmetic
                )
            values[symbol] = (
                value.reshape(*value.shape[:-2], -1) if has_matrix_members(symbol) else value
            )
        context = EvaluationContext(EVALUATION_RULES, arithmetic, self.sizes, self.budget)
        return Interpreter(context, values, None, axes)


def has_matrix_members(symbol: Symbol) -> bool:
    return bool(symbol.family) and not symbol.is_scalar
