"""Replace each derived operator and function by its definition in the primitive ones."""

from collections.abc import Callable
from functools import lru_cache

from derivations.prover.differentiation import differentiate_along
from derivations.terms.applications import Elementwise
from derivations.terms.binders import Binder
from derivations.terms.builders import (
    build_basis_matrix,
    build_determinant,
    build_length,
    build_product,
    build_term,
    build_trace,
)
from derivations.terms.constants import PI, build_ones, build_unit_vector
from derivations.terms.elementwise import ELEMENTWISE_FUNCTIONS, build_exp
from derivations.terms.indices import create_fresh_indices
from derivations.terms.operators import Operator
from derivations.terms.subscripts import (
    Subscript,
    create_entry_indices,
    get_family_sizes,
    map_entries,
)
from derivations.terms.substitution import rewrite_bottom_up, substitute_symbols
from derivations.terms.symbols import Symbol
from derivations.terms.term import HALF, TWO, Number, Term, UnsupportedTermError


def unfold_to_primitives(term: Term) -> Term:
    """Return a term equal to `term` that has no derived operator and no derived function."""
    return unfold_functions(unfold_operators(unfold_functions(term)))


def unfold_operators(term: Term) -> Term:
    """Eliminate the keys of `UNFOLDING_RULES` from `term`. Elementwise functions are kept."""
    term = rewrite_bottom_up(term, _unfold_squared_norm, [Operator.NORM])
    return rewrite_bottom_up(term, _unfold_operator, UNFOLDING_RULES)


def unfold_functions(term: Term) -> Term:
    """Replace each elementwise function in `term` that has a definition by that definition."""
    return rewrite_bottom_up(term, _unfold_function, [Operator.ELEMENTWISE])


@lru_cache(maxsize=256)  # The attempts and the repairs of one step share their derivatives.
def _unfold_operator(term: Term) -> Term:
    rule = UNFOLDING_RULES.get(term.operator)
    return rule(*term.args) if rule else term


def _unfold_squared_norm(term: Term) -> Term:
    """‖a‖² = ⟨a, a⟩, which needs no square root."""
    if (
        term.operator is Operator.POWER
        and term.args[0].operator is Operator.NORM
        and term.args[1] is TWO
    ):
        return build_term(Operator.INNER_PRODUCT, *term.args[0].args * 2)
    return term


def _unfold_function(term: Term) -> Term:
    if isinstance(term, Elementwise):
        if definition := ELEMENTWISE_FUNCTIONS[term.function_name].definition:
            return map_entries(definition, term.args[0])
    return term


def _unfold_gaussian(x: Term, mean: Term, covariance: Term) -> Term:
    constant = (2 * PI) ** (-build_length(x.shape[0]) / 2) * build_determinant(covariance) ** -HALF
    return constant * build_exp(
        build_product([Number(-HALF), (x - mean).T, covariance.I, x - mean])
    )


def _unfold_gradient(body: Term, target: Term) -> Term:
    """Entry (i, j) of the gradient is the derivative of `body` along e_i e_j'."""
    indices = create_entry_indices(target.shape, body, target)
    basis = build_basis_matrix(target, indices)
    gradient = differentiate_along(body, dict([_embed_direction(target, basis)]))
    if indices and not body.is_scalar:
        row = gradient.T if body.shape[0] else gradient
        gradient = build_unit_vector(indices[0], (indices[0].size,)) * row
    elif indices:
        gradient = gradient * basis
    for index in indices:
        gradient = Binder(Operator.SUM, gradient, index)
    return gradient


def _embed_direction(target: Term, direction: Term) -> tuple[Term, Term]:
    """Return the root symbol of `target`, and its direction when `target` moves in `direction`."""
    if isinstance(target, Symbol):
        return target, direction
    if not isinstance(target, Subscript):
        raise UnsupportedTermError("a derivative by an expression")
    base, *subscripts = target.args
    if target.operator is Operator.ENTRY:
        return _embed_direction(base, direction * build_basis_matrix(base, subscripts))
    indices = create_fresh_indices(get_family_sizes(base), direction, target)
    deltas = [build_term(Operator.DELTA, i, k) for i, k in zip(indices, subscripts, strict=True)]
    return base, Binder(Operator.FAMILY, build_product([*deltas, direction]), *indices)


#: The definition of each derived operator, as a function of its operands.
UNFOLDING_RULES: frozendict[Operator, Callable[..., Term]] = frozendict({
    Operator.HADAMARD_POWER: lambda base, p: map_entries(lambda u: u**p, base, p),
    Operator.NORM: lambda a: build_trace(a.T * a) ** HALF,
    Operator.INNER_PRODUCT: lambda a, b: build_trace(a.T * b),
    Operator.SOFTMAX: lambda z: build_exp(z) / build_trace(build_ones(z.shape).T * build_exp(z)),
    Operator.GAUSSIAN: _unfold_gaussian,
    Operator.GRADIENT: _unfold_gradient,
    Operator.DIFFERENTIAL: lambda body, *variables: differentiate_along(
        body, {variable: variable.differential for variable in variables}
    ),
    Operator.AT: lambda body, variable, value: substitute_symbols(body, {variable: value}),
})  # fmt: skip
