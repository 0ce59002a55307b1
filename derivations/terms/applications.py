"""Applications of functions: the built-in elementwise ones, and an author's own."""

from collections.abc import Sequence
from typing import Self

from derivations.terms.operators import Operator
from derivations.terms.shapes import Shape
from derivations.terms.symbols import Symbol, to_symbol
from derivations.terms.term import Term, collect_size_variables


class Elementwise(Term):
    """The row `function_name` of `ELEMENTWISE_FUNCTIONS`, applied to each entry of `operand`."""

    __slots__ = ("function_name",)
    function_name: str

    def __new__(cls, function_name: str, operand: Term) -> Self:
        key = (cls, function_name, operand)
        return cls._find_interned(key) or cls._intern_new(
            key, Operator.ELEMENTWISE, (operand,), operand.shape, function_name=function_name
        )

    def with_args(self, args: Sequence[Term]) -> Term:
        return Elementwise(self.function_name, *args)

    def __repr__(self) -> str:
        return f"{self.function_name}({self.args[0]!r})"


class Call(Term):
    """A function symbol, which is the first of `args`, applied to the others."""

    __slots__ = ()

    def __new__(cls, shape: Shape, *args: Term) -> Self:
        key = (cls, shape, *args)
        return cls._find_interned(key) or cls._intern_new(key, Operator.CALL, args, shape)

    def _compute_free_symbols(self, operand_symbols: frozenset[Term]) -> frozenset[Term]:
        return operand_symbols | collect_size_variables(self.shape[0] + self.shape[1])

    def with_args(self, args: Sequence[Term]) -> Term:
        return Call(self.shape, *args)

    @property
    def function(self) -> Symbol:
        return to_symbol(self.args[0])


def is_application(term: Term, *function_names: str) -> bool:
    """Return whether `term` applies one of the elementwise functions `function_names`."""
    return isinstance(term, Elementwise) and term.function_name in function_names
