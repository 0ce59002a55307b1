"""The closed form of one side of a step: a repair for when no small edit makes the step true."""

from functools import partial

from derivations.logic.constraint_table import ConstraintTable
from derivations.simplifier.differentials import NoMatrixFormError, compute_differential
from derivations.simplifier.gradients import compute_derivative
from derivations.simplifier.simplification import Simplifier
from derivations.terms.builders import build_sum
from derivations.terms.operators import DERIVATIVES, Operator
from derivations.terms.substitution import rewrite_bottom_up, substitute_symbols
from derivations.terms.symbols import Symbol
from derivations.terms.term import Term
from derivations.terms.traversal import count_subterms

_MAX_SUBTERM_COUNT = 150


def compute_closed_form(term: Term, constraint_table: ConstraintTable) -> Term | None:
    """Return `term` with its derivatives evaluated or, if it has none, multiplied out."""
    if term.shape_error or count_subterms(term) > _MAX_SUBTERM_COUNT:
        return None
    simplifier = Simplifier(constraint_table, expands=DERIVATIVES.isdisjoint(term.operators))
    try:
        if simplifier.expands:
            value = simplifier.simplify_term(term)
        else:
            value = simplifier.factor_term(
                rewrite_bottom_up(term, partial(_evaluate_derivative, simplifier))
            )
    except NoMatrixFormError:
        return None
    is_in_matrix_notation = value.operators.isdisjoint({Operator.TABLE, Operator.FAMILY})
    return value if is_in_matrix_notation and not value.shape_error else None


def _evaluate_derivative(simplifier: Simplifier, term: Term) -> Term:
    if term.operator is Operator.AT:
        return substitute_symbols(term.args[0], {term.args[1]: term.args[2]})
    if term.operator is Operator.DIFFERENTIAL and not isinstance(term.args[0], Symbol):
        return _compute_total_differential(term.args[0], term.args[1:], simplifier)
    if term.operator is not Operator.GRADIENT:
        return term
    body, variable = term.args
    if not isinstance(variable, Symbol):
        raise NoMatrixFormError(f"variable={variable!r} is not a whole symbol")
    return compute_derivative(body, variable, simplifier.constraint_table)


def _compute_total_differential(
    body: Term, variables: tuple[Term, ...], simplifier: Simplifier
) -> Term:
    """Return the sum of the partial differentials of `body`; each dX lists all of `variables`."""

    def extend_variables(term: Term) -> Term:
        return (
            term.with_args([term.args[0], *variables])
            if term.operator is Operator.DIFFERENTIAL
            else term
        )

    partials = (compute_differential(body, variable, simplifier) for variable in variables)
    return rewrite_bottom_up(build_sum(partials), extend_variables)
