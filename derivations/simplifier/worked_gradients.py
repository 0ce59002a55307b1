"""A gradient with the intermediate steps that a textbook would show."""

from typing import NamedTuple

from derivations.logic.constraint_table import ConstraintTable
from derivations.simplifier.differentials import build_differential, iter_differential_forms
from derivations.simplifier.gradients import compute_derivative, list_gradient_terms
from derivations.simplifier.simplification import Simplifier
from derivations.terms.builders import build_sum, build_trace
from derivations.terms.term import Term


class WorkedGradient(NamedTuple):
    #: Successive forms of the differential, each with the reason that it equals the one before.
    forms: list[tuple[Term, str]]
    gradient: Term


def derive_gradient(
    function: Term, variable: Term, constraint_table: ConstraintTable
) -> WorkedGradient:
    """Differentiate the scalar `function` by `variable`, or raise `NoMatrixFormError`."""
    simplifier, dx = Simplifier(constraint_table), build_differential(variable, variable)
    forms = list(iter_differential_forms(function, variable, simplifier))
    if variable.is_scalar:
        gradient = compute_derivative(function, variable, constraint_table)
        return WorkedGradient([*forms, (gradient * dx, "collect terms")], gradient)

    def build_inner_product(coefficient: Term) -> Term:
        product = coefficient.T * dx
        return product if product.is_scalar else build_trace(product)

    terms = list_gradient_terms(forms[-1][0], variable)
    total = build_sum(terms, variable.shape)
    gradient = simplifier.factor_term(total)
    products = build_sum(build_inner_product(simplifier.simplify_term(term)) for term in terms)
    reason = "rearrange the trace" if all(variable.shape) else "transpose a scalar"
    # A new simplifier, since the first one would restore the forms that it has seen.
    forms.append((Simplifier(constraint_table).simplify_term(products), reason))
    if len(simplifier.list_summands(total)) > 1:
        forms.append((build_inner_product(gradient), "collect terms"))
    return WorkedGradient(forms, gradient)
