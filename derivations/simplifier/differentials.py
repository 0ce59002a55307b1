"""The differential of a term in matrix notation, one named rule at a time."""

from collections.abc import Callable, Iterator
from typing import Any

from derivations.prover.differentiation import (
    DIFFERENTIATION_RULES,
    Differentiator,
    apply_chain_rule,
    differentiate_multilinear,
    reject_derivative,
)
from derivations.simplifier.logarithms import split_logarithm
from derivations.simplifier.simplification import Simplifier
from derivations.simplifier.vectorization import vectorize_rule
from derivations.terms.applications import Elementwise, is_application
from derivations.terms.binders import Binder
from derivations.terms.builders import (
    build_determinant,
    build_length,
    build_product,
    build_sum,
    build_term,
    build_trace,
)
from derivations.terms.constants import PI, build_ones, build_zero
from derivations.terms.elementwise import ELEMENTWISE_FUNCTIONS, build_log
from derivations.terms.operators import Operator
from derivations.terms.substitution import rewrite_bottom_up
from derivations.terms.term import HALF, Term, UnsupportedTermError
from derivations.terms.traversal import evaluate_rational

#: The name of the rule for each operator that is not linear.
_RULE_NAMES = frozendict({
    Operator.MULTIPLY: "product rule",
    Operator.HADAMARD: "product rule",
    Operator.KRONECKER: "product rule",
    Operator.INNER_PRODUCT: "product rule",
    Operator.PRODUCT: "product rule",
    Operator.DIVIDE: "quotient rule",
    Operator.INVERSE: "differential of an inverse",
    Operator.DETERMINANT: "Jacobi's formula",
    Operator.POWER: "power rule",
    Operator.HADAMARD_POWER: "power rule",
    Operator.ELEMENTWISE: "chain rule",
    Operator.NORM: "differential of a norm",
    Operator.SOFTMAX: "differential of softmax",
    Operator.GAUSSIAN: "Gaussian density",
})  # fmt: skip
_MULTILINEAR_OPERATORS = (
    Operator.MULTIPLY,
    Operator.HADAMARD,
    Operator.KRONECKER,
    Operator.INNER_PRODUCT,
)


class NoMatrixFormError(Exception):
    """A derivative cannot be written in matrix notation. The message gives the cause."""


def build_differential(body: Term, variable: Term) -> Term:
    return build_term(Operator.DIFFERENTIAL, body, variable)


def iter_differential_forms(
    body: Term, variable: Term, simplifier: Simplifier
) -> Iterator[tuple[Term, str]]:
    """Yield each form of d(`body`) with its rules' names, until only d(`variable`) is left."""
    form = build_differential(body, variable)
    while True:
        next_form, rule_names = _apply_rules(form, variable)
        if next_form is form:
            return
        form = simplifier.simplify_term(next_form)
        yield form, ", ".join(rule_names)


def compute_differential(body: Term, variable: Term, simplifier: Simplifier) -> Term:
    """Return the last of the `iter_differential_forms` of `body`."""
    forms = [form for form, _ in iter_differential_forms(body, variable, simplifier)]
    return forms[-1] if forms else build_differential(body, variable)


def _apply_rules(form: Term, variable: Term) -> tuple[Term, list[str]]:
    """Push each differential in `form` through the linear operators and one nonlinear one."""
    rule_names: dict[str, None] = {}

    def wrap_operand(term: Term) -> Term:
        if term.operator is Operator.TRANSPOSE:
            return wrap_operand(term.args[0]).T
        return (
            build_differential(term, variable)
            if variable in term.free_symbols
            else build_zero(term.shape)
        )

    def differentiate_term(term: Term) -> Term:
        if not any(variable in arg.free_symbols for arg in term.args):
            return wrap_operand(term)
        if name := _get_rule_name(term, variable):
            rule_names[name] = None
        return MATRIX_DIFFERENTIATION_RULES[term.operator](
            term, wrap_operand if name else differentiate_term
        )

    def rewrite_differential(term: Term) -> Term:
        return differentiate_term(term.args[0]) if term.operator is Operator.DIFFERENTIAL else term

    try:
        next_form = rewrite_bottom_up(form, rewrite_differential, [Operator.DIFFERENTIAL])
    except UnsupportedTermError as error:
        raise NoMatrixFormError(f"there is no matrix rule for {error}") from None
    return next_form, list(rule_names) or ["linearity"]


def _get_rule_name(term: Term, variable: Term) -> str | None:
    """Return None if `term` is linear in the operands that depend on `variable`."""
    varying = [arg for arg in term.args if variable in arg.free_symbols]
    if term.operator in _MULTILINEAR_OPERATORS and len(varying) == 1:
        return None
    if term.operator is Operator.DIVIDE and varying == [term.args[0]]:
        return None
    if is_application(term, "log") and term.args[0].operator is Operator.DETERMINANT:
        return _RULE_NAMES[Operator.DETERMINANT]
    return _RULE_NAMES.get(term.operator)


def _differentiate_entries(derivative: Callable[[Term], Term], u: Term, d: Differentiator) -> Term:
    return apply_chain_rule(vectorize_rule(derivative, u), d(u))


def _build_log_density(x: Term, mean: Term, covariance: Term) -> Term:
    distance = build_product([(x - mean).T, covariance.I, x - mean])
    constant = build_length(x.shape[0]) * build_log(2 * PI)
    return -HALF * build_sum([constant, build_log(build_determinant(covariance)), distance])


def _differentiate_logarithm(u: Term, d: Differentiator) -> Term | None:
    """Return d(log `u`) in a form without the quotient du/u, or None if there is none."""
    u = u.args[0] if is_application(u, "abs") else u
    if u.operator is Operator.DETERMINANT:
        return build_trace(u.args[0].I * d(u.args[0]))
    if u.operator is Operator.SOFTMAX:
        dz = d(u.args[0])
        return dz - build_ones(u.shape) * (u.T * dz)
    if u.operator is Operator.GAUSSIAN:
        return d(_build_log_density(*u.args))
    if isinstance(u, Binder) and u.operator is Operator.PRODUCT:
        return d(Binder(Operator.SUM, build_log(u.body), *u.indices))
    logarithms = split_logarithm(u) if u.is_scalar else None
    return logarithms and d(logarithms)


def _differentiate_elementwise(term: Elementwise, d: Differentiator) -> Term:
    name, u = term.function_name, term.args[0]
    differential = _differentiate_logarithm(u, d) if name == "log" else None
    return differential or _differentiate_entries(ELEMENTWISE_FUNCTIONS[name].derivative, u, d)


def _differentiate_power(term: Term, d: Differentiator) -> Term:
    base, exponent = term.args
    if base.operator is Operator.NORM and evaluate_rational(exponent) == 2:
        return 2 * build_term(Operator.INNER_PRODUCT, base.args[0], d(base.args[0]))
    return DIFFERENTIATION_RULES[Operator.POWER](term, d)


def _differentiate_hadamard_power(term: Term, d: Differentiator) -> Term:
    base, exponent = term.args
    return _differentiate_entries(lambda u: exponent * u ** (exponent - 1), base, d)


def _differentiate_softmax(p: Term, d: Differentiator) -> Term:
    return (build_term(Operator.DIAGONAL_MATRIX, p) - p * p.T) * d(p.args[0])


def _reject_table(term: Term, d: Differentiator) -> Term:
    raise NoMatrixFormError("a function that is defined entry by entry has no matrix rule")


#: The prover's rules, with index-free ones where it would unfold a definition.
MATRIX_DIFFERENTIATION_RULES: frozendict[Operator, Callable[[Any, Differentiator], Term]] = (
    frozendict(
        {
            **DIFFERENTIATION_RULES,
            Operator.POWER: _differentiate_power,
            Operator.NORM: lambda term, d: (
                build_term(Operator.INNER_PRODUCT, term.args[0], d(term.args[0])) / term
            ),
            Operator.INNER_PRODUCT: differentiate_multilinear,
            Operator.HADAMARD_POWER: _differentiate_hadamard_power,
            Operator.ELEMENTWISE: _differentiate_elementwise,
            Operator.SOFTMAX: _differentiate_softmax,
            Operator.GAUSSIAN: lambda term, d: term * d(_build_log_density(*term.args)),
            Operator.TABLE: _reject_table,
            Operator.GRADIENT: reject_derivative,
            Operator.DIFFERENTIAL: reject_derivative,
            Operator.AT: reject_derivative,
        }
    )
)
