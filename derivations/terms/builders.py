"""Construct a term from its operator, without naming the class that represents it."""

from collections.abc import Callable, Iterable, Sequence

from derivations.terms.binders import Binder
from derivations.terms.constants import build_unit_vector, build_zero
from derivations.terms.operators import BINDERS, SUBSCRIPTS, Operator
from derivations.terms.shapes import SCALAR, Dimension, Shape
from derivations.terms.subscripts import Subscript
from derivations.terms.symbols import to_symbol
from derivations.terms.term import ONE, Number, Operation, SizeVariable, Term


class _Differential(Operation):
    """Its value also depends on the differential dX of each symbol X that varies."""

    __slots__ = ()

    def _compute_free_symbols(self, operand_symbols: frozenset[Term]) -> frozenset[Term]:
        return operand_symbols.union(to_symbol(arg).differential for arg in self.args[1:])


class _At(Operation):
    """Its variable is not free in its body."""

    __slots__ = ()

    def _compute_free_symbols(self, operand_symbols: frozenset[Term]) -> frozenset[Term]:
        body, variable, value = self.args
        return (body.free_symbols - {variable}) | value.free_symbols


_CLASSES: frozendict[Operator, Callable[..., Term]] = frozendict({
    **dict.fromkeys(BINDERS, Binder),
    **dict.fromkeys(SUBSCRIPTS, Subscript),
    Operator.DIFFERENTIAL: _Differential,
    Operator.AT: _At,
})  # fmt: skip


def build_term(operator: Operator, *args: Term) -> Term:
    """Return `operator` applied to `args`. An operator with other fields needs its own class."""
    return _CLASSES.get(operator, Operation)(operator, *args)


def build_sum(summands: Iterable[Term], shape: Shape = SCALAR) -> Term:
    """Return the sum of `summands`; the empty sum is the zero of `shape`."""
    args = tuple(summands)
    return Operation(Operator.ADD, *args) if args[1:] else args[0] if args else build_zero(shape)


def build_product(factors: Iterable[Term]) -> Term:
    """Return the product of `factors` in order; the empty product is 1."""
    args = tuple(factors)
    return Operation(Operator.MULTIPLY, *args) if args[1:] else args[0] if args else ONE


def build_trace(matrix: Term) -> Term:
    return Operation(Operator.TRACE, matrix)


def build_determinant(matrix: Term) -> Term:
    return Operation(Operator.DETERMINANT, matrix)


def build_length(dimension: Dimension) -> Term:
    """Return the length of `dimension` as a scalar."""
    return build_product(
        build_sum(_build_monomial(names, coefficient) for names, coefficient in size.monomials)
        for size in dimension
    )


def _build_monomial(names: tuple[str, ...], coefficient: int) -> Term:
    variables = [SizeVariable(name) for name in names]
    return build_product(variables if coefficient == 1 else [Number(coefficient), *variables])


def build_basis_matrix(matrix: Term, subscripts: Sequence[Term]) -> Term:
    """Return the matrix shaped like `matrix` that is 1 at `subscripts` and 0 elsewhere."""
    (rows, columns), remaining = matrix.shape, iter(subscripts)
    column = [build_unit_vector(next(remaining), rows)] if rows else []
    return build_product(
        column + ([build_unit_vector(next(remaining), columns).T] if columns else [])
    )
