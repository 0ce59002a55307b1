"""Forward-mode differentiation. A rule takes a term and `d`, which differentiates a subterm."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from derivations.terms.applications import Elementwise
from derivations.terms.binders import Binder, open_binder
from derivations.terms.builders import build_product, build_sum, build_term, build_trace
from derivations.terms.constants import build_identity, build_zero
from derivations.terms.elementwise import ELEMENTWISE_FUNCTIONS, build_log
from derivations.terms.indices import Index
from derivations.terms.operators import Operator
from derivations.terms.subscripts import map_entries
from derivations.terms.substitution import rebuild_term
from derivations.terms.term import Number, Term, UnsupportedTermError
from derivations.terms.traversal import evaluate_rational

type Differentiator = Callable[[Term], Term]

_MAX_MATRIX_EXPONENT = 64


def differentiate_along(term: Term, directions: Mapping[Term, Term]) -> Term:
    """Return the directional derivative of `term` as each symbol moves along its `directions`."""
    cache = dict(directions)

    def differentiate_subterm(term: Term) -> Term:
        if term.free_symbols.isdisjoint(directions):
            return build_zero(term.shape)
        if term not in cache:
            if isinstance(term, Binder):  # Its indices must not capture those of a direction.
                body, indices = open_binder(term, *directions.values())
                rule = _BINDER_RULES[term.operator]
                cache[term] = rule(term, body, differentiate_subterm(body), indices)
            else:
                cache[term] = DIFFERENTIATION_RULES[term.operator](term, differentiate_subterm)
        return cache[term]

    return differentiate_subterm(term)


def _differentiate_constant(term: Term, d: Differentiator) -> Term:
    return build_zero(term.shape)


def _differentiate_linear(term: Term, d: Differentiator) -> Term:
    du = d(term.args[0])
    return build_zero(term.shape) if du.is_zero else rebuild_term(term, (du, *term.args[1:]))


def _differentiate_add(term: Term, d: Differentiator) -> Term:
    return build_sum((du for du in map(d, term.args) if not du.is_zero), term.shape)


def differentiate_multilinear(term: Term, d: Differentiator) -> Term:
    """The product rule, with the factors of `term` kept in order."""
    args, derivatives = term.args, enumerate(map(d, term.args))
    operands = ((*args[:k], du, *args[k + 1 :]) for k, du in derivatives if not du.is_zero)
    return build_sum(map(term.with_args, operands), term.shape)


def _differentiate_divide(term: Term, d: Differentiator) -> Term:
    (u, v), (du, dv) = term.args, map(d, term.args)
    parts = ((du / v, du), (-(dv * u / v**2), dv))
    return build_sum((part for part, derivative in parts if not derivative.is_zero), term.shape)


def _differentiate_power(term: Term, d: Differentiator) -> Term:
    (u, p), (du, dp) = term.args, map(d, term.args)
    exponent = evaluate_rational(p)
    if u.is_scalar:
        lower = u ** (p - 1 if exponent is None else Number(exponent - 1))
        parts = (build_product([p, lower, du]), du), (build_product([term, build_log(u), dp]), dp)
        return build_sum(part for part, derivative in parts if not derivative.is_zero)
    if exponent is None or exponent.denominator != 1 or abs(exponent) > _MAX_MATRIX_EXPONENT:
        raise UnsupportedTermError("the derivative of a matrix power")
    count = abs(int(exponent))
    products = (build_product([*[u] * k, du, *[u] * (count - 1 - k)]) for k in range(count))
    derivative = build_sum(products, u.shape) if count else 0 * build_identity(u.shape[0])
    return -build_product([term, derivative, term]) if exponent < 0 else derivative


def _differentiate_elementwise(term: Elementwise, d: Differentiator) -> Term:
    u = term.args[0]
    return apply_chain_rule(
        map_entries(ELEMENTWISE_FUNCTIONS[term.function_name].derivative, u), d(u)
    )


def apply_chain_rule(outer: Term, du: Term) -> Term:
    """Return df(u) for an elementwise f, given `outer` = f'(u) and `du`."""
    return build_term(Operator.MULTIPLY if outer.is_scalar else Operator.HADAMARD, outer, du)


def _differentiate_binder(term: Binder, d: Differentiator) -> Term:
    return _BINDER_RULES[term.operator](term, term.body, d(term.body), term.indices)


def _differentiate_linear_binder(term: Term, u: Term, du: Term, indices: Sequence[Index]) -> Term:
    return build_zero(term.shape) if du.is_zero else Binder(term.operator, du, *indices)


def reject_derivative(term: Term, d: Differentiator) -> Term:
    raise UnsupportedTermError(f"the derivative of {term.operator.value}")


#: Each rule takes the binder, its opened body u, du, and the opened indices.
_BINDER_RULES: frozendict[Operator, Callable[..., Term]] = frozendict({
    Operator.SUM: _differentiate_linear_binder,
    Operator.TABLE: _differentiate_linear_binder,
    Operator.FAMILY: _differentiate_linear_binder,
    Operator.PRODUCT: lambda term, u, du, indices: term * Binder(Operator.SUM, du / u, *indices),
})  # fmt: skip

#: A rule for each primitive operator. A symbol that moves has its direction instead.
DIFFERENTIATION_RULES: frozendict[Operator, Callable[[Any, Differentiator], Term]] = frozendict({
    Operator.SYMBOL: _differentiate_constant,
    Operator.NUMBER: _differentiate_constant,
    Operator.INDEX: _differentiate_constant,
    Operator.SIZE: _differentiate_constant,
    Operator.PI: _differentiate_constant,
    Operator.IDENTITY: _differentiate_constant,
    Operator.ZERO: _differentiate_constant,
    Operator.ONES: _differentiate_constant,
    Operator.UNIT_VECTOR: reject_derivative,
    Operator.ADD: _differentiate_add,
    Operator.NEGATE: _differentiate_linear,
    Operator.MULTIPLY: differentiate_multilinear,
    Operator.DIVIDE: _differentiate_divide,
    Operator.POWER: _differentiate_power,
    Operator.TRANSPOSE: _differentiate_linear,
    # d(X⁻¹) = -X⁻¹ dX X⁻¹; the factors do not commute.
    Operator.INVERSE: lambda term, d: -build_product([term, d(term.args[0]), term]),
    Operator.MATRIX_ROOT: reject_derivative,
    Operator.TRACE: _differentiate_linear,
    # Jacobi's formula.
    Operator.DETERMINANT: lambda term, d: term * build_trace(term.args[0].I * d(term.args[0])),
    Operator.HADAMARD: differentiate_multilinear,
    Operator.KRONECKER: differentiate_multilinear,
    Operator.VEC: _differentiate_linear,
    Operator.DIAGONAL_MATRIX: _differentiate_linear,
    Operator.DIAGONAL: _differentiate_linear,
    Operator.ELEMENTWISE: _differentiate_elementwise,
    Operator.CALL: reject_derivative,
    Operator.ENTRY: _differentiate_linear,
    Operator.MEMBER: _differentiate_linear,
    Operator.DELTA: reject_derivative,
    Operator.LESS_THAN: reject_derivative,
    **dict.fromkeys(_BINDER_RULES, _differentiate_binder),
})  # fmt: skip
