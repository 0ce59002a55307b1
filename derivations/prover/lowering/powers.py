"""Lowering of quotients, powers, logarithms and products, which split along factors first."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial, reduce

from derivations.prover.canonical_labeling import Indices, Rational
from derivations.prover.factorization import assume_positive, raise_to_power
from derivations.prover.lowering.context import LoweringContext
from derivations.prover.matrix_identities import split_determinant
from derivations.prover.polynomials import (
    ONE_POLYNOMIAL,
    AtomKind,
    IndexRanges,
    Polynomial,
    Ring,
    accumulate_terms,
    scale_polynomial,
)
from derivations.prover.scalar_functions import (
    apply_uninterpreted,
    build_negativity_indicator,
    build_parity,
    raise_absolute_value,
    take_exponential,
    take_logarithm,
)
from derivations.terms.applications import Elementwise
from derivations.terms.binders import Binder
from derivations.terms.builders import build_product, build_term
from derivations.terms.operators import SUBSCRIPTS, Operator
from derivations.terms.products import list_factors, partition_factors
from derivations.terms.term import Term, UnsupportedTermError
from derivations.terms.traversal import evaluate_rational

#: The operands of a logarithm whose sign is worth inferring.
_SIGNED_OPERATORS = frozenset({Operator.SYMBOL, Operator.DETERMINANT, Operator.ADD, *SUBSCRIPTS})


def _list_powers(context: LoweringContext, scalar: Term) -> Sequence[tuple[Term, Rational]] | None:
    """Return `scalar` as a product of rational powers of other scalars, if it is written as one.

    A fractional exponent records in `context` that its base is positive.
    """
    operator, args = scalar.operator, scalar.args
    if operator is Operator.MULTIPLY:
        scalars, matrices = partition_factors(args)
        if scalars:
            return [
                (factor, 1) for factor in scalars + ([build_product(matrices)] if matrices else [])
            ]
    if operator is Operator.DIVIDE:
        return list_factors(scalar)
    if operator is Operator.INVERSE:
        return [(args[0], -1)]
    if operator is Operator.POWER and (exponent := evaluate_rational(args[1])) is not None:
        if exponent.denominator != 1:
            _assume_in_domain(context, args[0])
        return [(args[0], exponent)]
    if operator is Operator.DETERMINANT and (product := split_determinant(args[0])):
        return [(product, 1)]
    return None


def _assume_in_domain(context: LoweringContext, operand: Term) -> None:
    """A written root or logarithm is defined, so its `operand` is positive."""
    if operand.operator is not Operator.PRODUCT and (poly := context.lower_term(operand)):
        assume_positive(context.ring, poly)


def lower_integer_power(context: LoweringContext, base: Term, exponent: int) -> Polynomial:
    """Return the scalar `base` to the power `exponent`."""
    if (powers := _list_powers(context, base)) is None:
        return raise_to_power(context.ring, context.lower_term(base), exponent)
    factors = (
        lower_integer_power(context, factor, int(e * exponent))
        if e.denominator == 1
        else _lower_absolute_power(context, factor, e * exponent)
        for factor, e in powers
    )
    return reduce(context.ring.multiply_polynomials, factors)


def _lower_absolute_power(context: LoweringContext, base: Term, exponent: Rational) -> Polynomial:
    """Return |`base`| to the power `exponent`."""
    if (powers := _list_powers(context, base)) is None:
        return raise_absolute_value(context.ring, context.lower_term(base), exponent)
    factors = (_lower_absolute_power(context, factor, e * exponent) for factor, e in powers)
    return reduce(context.ring.multiply_polynomials, factors)


def _lower_logarithm(context: LoweringContext, operand: Term) -> Polynomial:
    """Return log |`operand`|."""
    ring = context.ring
    if powers := _list_powers(context, operand):
        logarithms = (
            scale_polynomial(_lower_logarithm(context, factor), e) for factor, e in powers
        )
        return reduce(accumulate_terms, logarithms, {})
    if isinstance(operand, Binder) and operand.operator is Operator.PRODUCT:
        return context.sum_over(
            _lower_logarithm(context, operand.body), context.lower_ranges(operand)
        )
    if operand.operator is Operator.POWER:
        base, exponent = operand.args
        return ring.multiply_polynomials(
            context.lower_term(exponent), _lower_logarithm(context, base)
        )
    return take_logarithm(ring, context.lower_term(operand))


def lower_divide(context: LoweringContext, term: Term, row: Indices, column: Indices) -> Polynomial:
    numerator = context.lower_term(term.args[0], row, column)
    return context.ring.multiply_polynomials(
        numerator, lower_integer_power(context, term.args[1], -1)
    )


def lower_power(context: LoweringContext, term: Term, row: Indices, column: Indices) -> Polynomial:
    base, exponent = term.args[0], context.lower_term(term.args[1])
    constant = None if exponent.keys() - {()} else Fraction(exponent.get((), 0))
    if not base.is_scalar:
        return _lower_matrix_power(context, base, constant, row, column)
    if constant is None:
        return _lower_symbolic_power(context, base, exponent)
    if constant.denominator == 1:
        return lower_integer_power(context, base, int(constant))
    _assume_in_domain(context, base)
    return _lower_absolute_power(context, base, constant)


def _lower_symbolic_power(context: LoweringContext, base: Term, exponent: Polynomial) -> Polynomial:
    """u^p = exp(p log |u|), with the sign (±1)^p if `exponent` is an integer."""
    ring = context.ring
    is_integer = all(
        coefficient.denominator == 1
        and all(ring.atoms[atom].kind is AtomKind.INTEGER and e > 0 for atom, _, e in monomial)
        for monomial, coefficient in exponent.items()
    )
    if not is_integer:
        _assume_in_domain(context, base)
    result = take_exponential(
        ring, ring.multiply_polynomials(exponent, _lower_logarithm(context, base))
    )
    for monomial, coefficient in exponent.items() if is_integer else ():
        indicator = build_negativity_indicator(ring, context.lower_term(base))
        flips = ring.multiply_polynomials({monomial: 1}, indicator)
        sign = (
            build_parity(ring, flips)
            if monomial
            else accumulate_terms(dict(ONE_POLYNOMIAL), flips, -2)
        )
        result = ring.multiply_polynomials(result, ring.expand_power(sign, int(coefficient) % 2))
    return result


def _lower_matrix_power(
    context: LoweringContext, base: Term, exponent: Fraction | None, row: Indices, column: Indices
) -> Polynomial:
    if exponent is None or exponent.denominator > 2:
        raise UnsupportedTermError("a matrix to a symbolic power")
    context.ring.consume_work(abs(int(exponent)))
    if exponent.denominator == 2:  # A^(k/2) is the k-th power of the principal root.
        base, exponent = build_term(Operator.MATRIX_ROOT, base), 2 * exponent
    if not exponent:
        return context.build_deltas(row, column)
    factors = [base if exponent > 0 else base.I] * abs(int(exponent))
    return context.lower_term(build_product(factors), row, column)


def lower_product(context: LoweringContext, term: Binder, *_: Indices) -> Polynomial:
    factor, logarithm = context.lower_term(term.body), _lower_logarithm(context, term.body)
    return multiply_over(context, factor, logarithm, context.lower_ranges(term))


def multiply_over(
    context: LoweringContext, factor: Polynomial, logarithm: Polynomial, ranges: IndexRanges
) -> Polynomial:
    """Π `factor` over `ranges` = ± exp Σ `logarithm`; the sign counts the negative factors."""
    ring = context.ring
    negative_count = context.sum_over(build_negativity_indicator(ring, factor), ranges)
    absolute_value = take_exponential(ring, context.sum_over(logarithm, ranges))
    return ring.multiply_polynomials(absolute_value, build_parity(ring, negative_count))


def lower_elementwise(
    context: LoweringContext, term: Elementwise, row: Indices, column: Indices
) -> Polynomial:
    name, operand = term.function_name, term.args[0]
    if operand.is_scalar and name == "log":
        if operand.operator in _SIGNED_OPERATORS:
            _assume_in_domain(context, operand)
        return _lower_logarithm(context, operand)
    if operand.is_scalar and name == "abs":
        return _lower_absolute_power(context, operand, 1)
    poly = context.lower_term(operand, row, column)
    if name in _INTERPRETED_FUNCTIONS:
        return _INTERPRETED_FUNCTIONS[name](context.ring, poly)
    return apply_uninterpreted(context.ring, name, poly)


_INTERPRETED_FUNCTIONS = frozendict[str, Callable[[Ring, Polynomial], Polynomial]](
    abs=partial(raise_absolute_value, exponent=1), exp=take_exponential, log=take_logarithm
)
