"""Round the values of a counterexample, so that a reader can recompute it."""

import math
from functools import partial
from typing import Any

import numpy as np

from derivations.diagnostics.diagnostic import CounterexampleValues, DisplayValue
from derivations.evaluator.results import Counterexample
from derivations.terms.sizes import format_size_name
from derivations.terms.term import Term
from numeric.arithmetic import Array

_MODEL_DIGITS = 6
#: The significant digits that a double holds.
_DOUBLE_DIGITS = 15


def round_counterexample(counterexample: Counterexample) -> CounterexampleValues:
    """Return the values of `counterexample` at the free indices where its sides differ most."""
    model, comparison, indices = (
        counterexample.model,
        counterexample.comparison,
        counterexample.indices,
    )
    values: dict[Term, DisplayValue] = {
        symbol: _round_array(array, _MODEL_DIGITS)
        for symbol, array in model.compute_values().items()
    }
    left, right = np.broadcast_arrays(comparison.left, comparison.right)
    gaps = abs(left - right).max(axis=(-1, -2))
    worst = np.unravel_index(np.argmax(gaps), np.shape(gaps))
    positions = [int(position) for position in reversed(worst)] + [0] * len(indices)
    values |= {index: position + 1 for index, position in zip(indices, positions, strict=False)}
    # The sides get the fewest digits at which they differ.
    roundings = [partial(_round_array, digits=digits) for digits in range(4, 45, 4)]
    round_side = next((r for r in roundings if r(left[worst]) != r(right[worst])), roundings[0])
    sizes = {format_size_name(name): size for name, size in model.sizes.items()}
    return CounterexampleValues(sizes, values, round_side(left[worst]), round_side(right[worst]))


def _round_array(matrix: Array, digits: int) -> DisplayValue:
    """Round `matrix` to significant `digits`. A relatively negligible entry becomes 0."""
    largest = abs(matrix).max()

    def round_entry(entry: Any) -> int | float | str:
        text = f"{entry:.{digits}g}" if abs(entry) * 10**12 > largest else "0"
        double = float(text)
        underflows = double == 0 and text != "0" and entry != 0
        if digits > _DOUBLE_DIGITS or not math.isfinite(double) or underflows:
            return text
        return int(double) if double.is_integer() and abs(double) < 1e9 else double

    rows: list[list[DisplayValue]] = [[round_entry(entry) for entry in row] for row in matrix]
    if matrix.size == 1:
        return rows[0][0]
    return [row[0] for row in rows] if matrix.shape[1] == 1 else [*rows]
