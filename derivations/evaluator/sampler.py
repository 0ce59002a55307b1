"""Choose sizes, and draw models of the hypotheses of a goal."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice, permutations
from random import Random

import numpy as np

from derivations.budget import Budget, BudgetExceededError
from derivations.evaluator.interpreter import evaluate_dimension
from derivations.evaluator.model import Model, has_matrix_members
from derivations.logic.goals import Goal
from derivations.logic.properties import Property
from derivations.terms.applications import is_application
from derivations.terms.operators import Operator
from derivations.terms.sizes import Size
from derivations.terms.symbols import Symbol
from derivations.terms.term import Term
from derivations.terms.traversal import list_free_sizes, list_free_symbols, traverse_preorder
from numeric.arithmetic import Array
from numeric.sampling import Constraints, draw_parameters, draw_small_integers
lazy from derivations.evaluator.constraint_solver import list_inverted_symbols, solve_constraints

#: Sets of distinct sizes, ascending. Any two of the first three columns take all pairs of parities.
SIZE_SETS = (
    (3, 4, 5, 6, 7),
    (4, 5, 6, 7, 8),
    (2, 3, 4, 5, 6),
    (5, 7, 9, 10, 11),
    (2, 4, 5, 7, 8),
    (4, 6, 7, 8, 9),
)
_MAX_ENTRY_COUNT = 20_000
_MAX_PERMUTATION_COUNT = 24
#: The scale of a positive draw at each level of domain bias.
_BIAS_SCALES = (0.55, 3.0, 0.1)


class Sampler:
    """Draws the models for `goal`. Draws are seeded, so every run has the same ones."""

    def __init__(self, goal: Goal, budget: Budget) -> None:
        self.goal, self.budget = goal, budget
        self.symbols = list_free_symbols(*goal.terms)
        #: The size variables, from the one that should be smallest to the largest.
        self.size_names = [variable.name for variable in list_free_sizes(*goal.terms)]
        if len(self.size_names) > 1:
            self.size_names.sort(key=self._rank_size)

    def _rank_size(self, name: str) -> int:
        """Return a sort key that is larger the likelier `name` is to count samples or rows."""
        rank, size = 0, Size(name)
        for symbol in self.symbols:
            rows, columns = symbol.shape
            rank += 9 * symbol.family.count(size) - columns.count(size)
            rank += rows.count(size) if columns else 0
        return rank

    def iter_sizes(
        self, size_set: Sequence[int], descending: bool = False
    ) -> Iterator[dict[str, int]]:
        """Yield assignments of `size_set` to the size variables, adjusted to their stated order."""
        names = self.size_names[::-1] if descending else self.size_names
        divisor = max(len(names), len(size_set))
        values = [size_set[k * len(size_set) // divisor] for k in range(len(names))]
        if len(values) > 2 and list_inverted_symbols(self.goal.premises):
            # A covariance of residuals is singular unless the samples outnumber the other sizes.
            values[-1] = values[0] + values[1] + 1
        size_order = self.goal.constraint_table.size_order
        for permutation in islice(permutations(names), _MAX_PERMUTATION_COUNT):
            sizes = dict(zip(permutation, values, strict=True))
            for greater, lesser in size_order * len(size_order):
                _adjust_sizes(sizes, greater, lesser)
            yield sizes

    def draw_model(
        self, sizes: dict[str, int], seed: int, bias: int = 0, scale: float = 1.0
    ) -> Model:
        """Return a model at `sizes`, with each symbol multiplied by 1, √`scale` or `scale`.

        A `bias` from 1 to 3 makes it likelier that logarithms and roots are defined.
        """
        biased_symbols = self._collect_domain_symbols() if bias else ()
        parameters = {}
        for index, symbol in enumerate(self.symbols):
            constraints = self.goal.constraint_table.get_constraints(symbol)
            value = _draw_seeded(index, _compute_array_shape(symbol, sizes), constraints, seed)
            if symbol in biased_symbols:
                value = _apply_bias(value, constraints, bias)
            if scale != 1:
                value = value * scale ** Random(f"{index} {seed}").choice((0, 0.5, 1))
            parameters[symbol] = value
        return self._build_model(sizes, parameters)

    def draw_small_model(self, sizes: dict[str, int], seed: int) -> Model:
        """Return a model at `sizes` whose parameters are single-digit integers."""
        parameters = {
            s: _draw_seeded_integers(s.latex, _compute_array_shape(s, sizes), seed)
            for s in self.symbols
        }
        return self._build_model(sizes, parameters)

    def _build_model(self, sizes: dict[str, int], parameters: dict[Symbol, Array]) -> Model:
        model = Model(sizes, parameters, self.goal.constraint_table, self.budget)
        return solve_constraints(model, self.goal.premises) if self.goal.premises else model

    def _collect_domain_symbols(self) -> set[Term]:
        """Return the symbols that occur under a logarithm, a root or a power."""
        symbols: set[Term] = set()
        for term in traverse_preorder(*self.goal.terms):
            if term.operator is Operator.GAUSSIAN:
                symbols |= term.args[-1].free_symbols
            elif term.operator in (Operator.POWER, Operator.HADAMARD_POWER) or is_application(
                term, "log", "sqrt"
            ):
                symbols |= term.args[0].free_symbols
        return symbols


def _adjust_sizes(sizes: dict[str, int], greater: Size, lesser: Size) -> None:
    """Raise the variables of `greater` in `sizes` until it exceeds `lesser`, or cap `lesser`."""
    values = defaultdict(int, sizes)  # A variable that the goal lacks constrains nothing.
    excess = lesser.evaluate_at(values) - greater.evaluate_at(values)
    if greater.constant is not None and excess > 0 and lesser.name in sizes:
        sizes[lesser.name] = greater.constant
    elif excess >= 0:
        for name in sizes.keys() & greater.variables:
            sizes[name] += excess + 1


def _compute_array_shape(symbol: Symbol, sizes: dict[str, int]) -> tuple[int, ...]:
    dimensions = (symbol.family, *symbol.shape)
    member_count, row_count, column_count = [evaluate_dimension(d, sizes) for d in dimensions]
    if member_count * row_count * column_count > _MAX_ENTRY_COUNT:
        raise BudgetExceededError
    if has_matrix_members(symbol):
        return member_count, row_count, column_count
    return member_count * row_count, column_count


def _apply_bias(parameters: Array, constraints: Constraints, bias: int) -> Array:
    """Return `parameters` changed so that the value is positive in the sense that suits it."""
    if Property.SYMMETRIC in constraints.properties:  # The first row gives the eigenvalues' signs.
        return parameters * np.where(parameters[..., :1, :] < 0, -1, 1)
    if constraints.properties:
        return abs(parameters) if Property.DIAGONAL in constraints.properties else parameters
    if parameters.shape[-1] == parameters.shape[-2] > 1 and bias < len(_BIAS_SCALES):
        # Not symmetric, but with a positive determinant and positive quadratic forms.
        shifted: Array = np.eye(parameters.shape[-1]) + parameters / 2
        return shifted
    return abs(parameters) * _BIAS_SCALES[bias - 1]


@lru_cache(maxsize=4096)
def _draw_seeded(index: int, shape: tuple[int, ...], constraints: Constraints, seed: int) -> Array:
    value = draw_parameters(Random(f"{index} {seed}"), shape, constraints)
    # Over the seeds 2k and 2k + 1, each scalar and each determinant takes both signs.
    sign = Random(f"sign of {index} {seed // 2}").choice((-1, 1)) * (-1) ** seed
    if len(shape) == 2 and shape[0] == shape[1] and np.linalg.det(value) * sign < 0:
        value[0] *= -1
    return value


@lru_cache(maxsize=4096)
def _draw_seeded_integers(name: str, shape: tuple[int, ...], seed: int) -> Array:
    return draw_small_integers(Random(f"{name} {seed}"), shape)
