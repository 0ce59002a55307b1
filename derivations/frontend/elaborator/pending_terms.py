"""Terms whose shapes have metavariables. They are built once the whole document is elaborated."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from derivations.frontend.elaborator.unification import (
    PENDING_DIMENSIONS,
    UNIT,
    PendingShape,
    SizeMetavariable,
    Unifier,
)
from derivations.terms.builders import build_term
from derivations.terms.operators import Operator
from derivations.terms.shape_rules import SHAPE_RULES, ShapeConstraints
from derivations.terms.term import Term


class PendingTerm(NamedTuple):
    """`constructor` returns the term when it is called with the built `args`."""

    rows: SizeMetavariable
    columns: SizeMetavariable
    constructor: Callable[..., Term]
    args: tuple[PendingTerm, ...] = ()

    @classmethod
    def from_scalar(cls, term: Term) -> PendingTerm:
        return cls(UNIT, UNIT, lambda: term)

    def to_term(self) -> Term:
        return self.constructor(*[arg.to_term() for arg in self.args])

    def map_term(self, function: Callable[..., Term], *others: PendingTerm) -> PendingTerm:
        """Return `function` of this term and `others`. The result must have this term's shape."""
        return PendingTerm(self.rows, self.columns, function, (self, *others))

    @property
    def shape(self) -> PendingShape:
        return self.rows, self.columns

    @property
    def is_scalar(self) -> bool:
        return self.rows.is_one and self.columns.is_one

    @property
    def is_array(self) -> bool:
        """Whether there is evidence of a vector or a matrix. `is_scalar` may be False too."""
        return self.rows.is_above_one or self.columns.is_above_one

    @property
    def is_matrix(self) -> bool:
        return self.rows.is_above_one and self.columns.is_above_one


def infer_pending_shape(
    operator: Operator, *args: PendingTerm
) -> ShapeConstraints[SizeMetavariable]:
    return SHAPE_RULES[operator](PENDING_DIMENSIONS, *[(arg[0], arg[1]) for arg in args])


def build_pending(
    operator: Operator, *args: PendingTerm, unifier: Unifier | None = None
) -> PendingTerm:
    """Return `operator` applied to `args`. A `unifier` solves the equations of its shape rule."""
    shape, equations, _ = infer_pending_shape(operator, *args)
    if unifier:
        for a, b in equations:
            unifier.unify_dimensions(a, b)
    return PendingTerm(*shape, partial(build_term, operator), args)
