"""SymPy predicates and inequalities to constraints, and `has` for the other properties."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

import sympy as sp
from sympy.assumptions import AppliedPredicate

from derivations.logic.properties import Property
from derivations.logic.propositions import Constraint, HasProperty, Inequality
from derivations.sympy_frontend.nodes import ConversionError
from derivations.sympy_frontend.to_terms import TermConverter
from derivations.terms.operators import Operator
from derivations.terms.symbols import Symbol
from derivations.terms.term import ZERO, Number, SizeVariable, Term

#: Each takes the subject, and returns the constraint on it.
type _ConstraintBuilder = Callable[[Term], Constraint]


def _build_property(subject: Term, property: Property) -> Constraint:
    if not isinstance(subject, Symbol):
        raise ConversionError(f"only a symbol can be assumed {property}")
    return HasProperty(subject, property)


def _build_inequality(greater: Term, lesser: Term) -> Constraint:
    if greater.operator is Operator.DETERMINANT and lesser is ZERO:
        return _build_property(greater.args[0], Property.POSITIVE_DETERMINANT)
    if isinstance(greater, SizeVariable) and isinstance(lesser, Number):
        return Inequality(greater, Number(int(lesser.value)))
    if not isinstance((inequality := Inequality(greater, lesser)).subject, Symbol):
        raise ConversionError("only a symbol or a determinant can be bounded")
    return inequality


#: The names that `has` takes.
_PROPERTY_BUILDERS: frozendict[str, _ConstraintBuilder] = frozendict(
    {
        **{property.value: partial(_build_property, property=property) for property in Property},
        "positive": lambda subject: _build_inequality(subject, ZERO),
    }
)
#: The names of SymPy's predicates.
_PREDICATE_BUILDERS: frozendict[str, _ConstraintBuilder] = frozendict(
    symmetric=_PROPERTY_BUILDERS[Property.SYMMETRIC],
    positive_definite=_PROPERTY_BUILDERS[Property.POSITIVE_DEFINITE],
    orthogonal=_PROPERTY_BUILDERS[Property.ORTHOGONAL],
    diagonal=_PROPERTY_BUILDERS[Property.DIAGONAL],
    upper_triangular=_PROPERTY_BUILDERS[Property.UPPER_TRIANGULAR],
    lower_triangular=_PROPERTY_BUILDERS[Property.LOWER_TRIANGULAR],
    positive=_PROPERTY_BUILDERS["positive"],
    nonnegative=_PROPERTY_BUILDERS["positive"],
    negative=partial(_build_inequality, ZERO),
    nonpositive=partial(_build_inequality, ZERO),
)
#: The predicates that hold for almost every value, and so need no constraint.
_GENERIC_PREDICATES = frozenset(
    {"invertible", "fullrank", "square", "real", "real_elements", "nonzero"}
)


class PropertyAssumption(NamedTuple):
    symbol: Any
    properties: tuple[str, ...]


def has(symbol: Any, *properties: str) -> PropertyAssumption:
    """Assume that `symbol` has `properties`, as in `has(w, "positive", "sums to one")`."""
    if unknown := set(properties) - _PROPERTY_BUILDERS.keys():
        raise ValueError(
            f"unknown property {min(unknown)!r}; expected one of {sorted(_PROPERTY_BUILDERS)}"
        )
    return PropertyAssumption(symbol, properties)


def convert_assumption(assumption: Any, converter: TermConverter) -> Iterator[Constraint]:
    """Yield the constraints that `assumption` states, or raise `ConversionError`."""
    predicate = str(assumption.function.name) if isinstance(assumption, AppliedPredicate) else ""
    if isinstance(assumption, sp.And):
        for conjunct in assumption.args:
            yield from convert_assumption(conjunct, converter)
    elif predicate in _PREDICATE_BUILDERS:
        yield _PREDICATE_BUILDERS[predicate](converter.convert_subject(assumption.arguments[0]))
    elif isinstance(assumption, PropertyAssumption):
        for name in assumption.properties:
            yield _PROPERTY_BUILDERS[name](converter.convert_subject(assumption.symbol))
    elif isinstance(assumption, sp.Gt | sp.Ge | sp.Lt | sp.Le):
        yield _convert_inequality(assumption, converter)
    elif assumption not in (True, sp.true) and predicate not in _GENERIC_PREDICATES:
        raise ConversionError(
            f"the assumption {assumption!r} is not supported; write one such as Q.symmetric(A), "
            'a > 0, Eq(A * B, B * A) or has(P, "idempotent")'
        )


def convert_symbol_assumptions(symbol: Symbol, sympy_symbol: Any) -> Iterator[Constraint]:
    """Yield the bound on `symbol` that `sympy_symbol` carries, such as `positive=True`."""
    if sympy_symbol.is_nonnegative:
        yield Inequality(symbol, ZERO)
    elif sympy_symbol.is_nonpositive:
        yield Inequality(ZERO, symbol)


def _convert_inequality(inequality: Any, converter: TermConverter) -> Constraint:
    greater, lesser = (
        Number(Fraction(str(side))) if side.is_Number else converter.convert_expression(side)
        for side in (inequality.gts, inequality.lts)
    )
    if inequality.gts.is_Number or inequality.lts.is_Number:
        return _build_inequality(greater, lesser)
    if isinstance(greater, SizeVariable) and isinstance(lesser, SizeVariable):
        return Inequality(greater, lesser)
    raise ConversionError(
        f"the assumption {inequality} neither bounds a symbol nor compares two sizes"
    )
