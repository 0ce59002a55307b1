"""The results of the numeric check."""

from collections.abc import Sequence
from typing import NamedTuple

from derivations.evaluator.interpreter import Interpreter
from derivations.evaluator.model import Model
from derivations.logic.goals import Unknown
from derivations.terms.indices import Index
from numeric.arithmetic import Arithmetic
from numeric.comparison import Comparison


class Agreement(NamedTuple):
    """The sides of a conclusion agree at `model_count` models, the first of which is `model`."""

    model: Model
    is_precise: bool
    model_count: int = 1

    def __str__(self) -> str:
        precision = "50 digits" if self.is_precise else "double precision"
        noun = "point" if self.model_count == 1 else "points"
        return f"agrees at {self.model_count} {noun} in {precision}"


class Counterexample(NamedTuple):
    """A `model` of the hypotheses at which the sides of the conclusion differ.

    Unless it `is_precise`, the comparison was in doubles, and the difference may be rounding.
    """

    model: Model
    #: Both sides, with a batch axis for each of `indices`, the last index first.
    comparison: Comparison
    indices: Sequence[Index]
    is_precise: bool

    def __str__(self) -> str:
        return "differs at 50 digits" if self.is_precise else "differs"

    def create_interpreter(self, arithmetic: Arithmetic) -> Interpreter:
        """Return an interpreter at the model, with the free indices of the conclusion bound."""
        return self.model.create_interpreter(arithmetic).bind_indices(*self.indices)


type NumericResult = Agreement | Counterexample | Unknown
