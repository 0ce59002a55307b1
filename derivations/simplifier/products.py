"""The normal form of one summand: a coefficient, powers of scalars, and matrices in order."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from derivations.terms.builders import build_product, build_sum
from derivations.terms.constants import build_identity, build_zero
from derivations.terms.operators import Operator
from derivations.terms.products import list_factors
from derivations.terms.shapes import SCALAR, Shape
from derivations.terms.term import Number, Term
from derivations.terms.traversal import evaluate_rational

#: Matrices that are multiplied in this order.
type Word = tuple[Term, ...]
type Powers = tuple[tuple[Term, Fraction], ...]

#: The order of scalar factors: sizes and symbols first, and prefix operators last.
_RANKS = frozendict(
    {
        Operator.SIZE: 0,
        Operator.PI: 0,
        Operator.SYMBOL: 1,
        Operator.DIFFERENTIAL: 3,
        Operator.SUM: 4,
    }
)


class Summand(NamedTuple):
    coefficient: Fraction = Fraction(1)
    scalars: Powers = ()
    matrices: Word = ()

    @classmethod
    def from_factor(cls, term: Term) -> Summand:
        """Return `term` as a single factor."""
        return cls(scalars=((term, Fraction(1)),)) if term.is_scalar else cls(matrices=(term,))

    @classmethod
    def from_term(cls, term: Term) -> Summand:
        """Return the factors of `term` as written. An inner scalar product such as x'y is one."""
        if (value := evaluate_rational(term)) is not None:
            return cls(value)
        if (factors := list_factors(term)) is None:
            return cls.from_factor(term)
        result, is_product = cls(), term.operator is Operator.MULTIPLY
        for factor, exponent in factors:
            is_grouped = is_product and factor.operator is Operator.MULTIPLY and factor.is_scalar
            part = cls.from_factor(factor) if is_grouped else cls.from_term(factor)
            if exponent < 0 and part.matrices:
                return cls.from_factor(term)
            result = result.multiply_by(part if exponent > 0 else part.raise_to(Fraction(exponent)))
        return result

    @property
    def scale(self) -> Summand:
        """The coefficient and the scalars."""
        return Summand(self.coefficient, self.scalars)

    def with_matrices(self, matrices: Iterable[Term]) -> Summand:
        return Summand(self.coefficient, self.scalars, tuple(matrices))

    def multiply_by(self, other: Summand) -> Summand:
        powers = dict(self.scalars)
        for base, exponent in other.scalars:
            powers[base] = powers.get(base, 0) + exponent
        scalars = tuple((base, exponent) for base, exponent in powers.items() if exponent)
        return Summand(
            self.coefficient * other.coefficient, scalars, self.matrices + other.matrices
        )

    def raise_to(self, exponent: Fraction) -> Summand:
        """Return the scale to the integer `exponent`."""
        scalars = tuple((base, own * exponent) for base, own in self.scalars)
        return Summand(self.coefficient ** int(exponent), scalars)

    def to_term(self, shape: Shape) -> Term:
        """Return the product as a term. Without matrices, it scales the identity of `shape`."""
        if not self.coefficient:
            return build_zero(shape)
        matrices = [_build_power(matrix, len(list(run))) for matrix, run in groupby(self.matrices)]
        if not matrices and shape != SCALAR:
            matrices = [build_identity(shape[0])]
        product = build_product(self._build_scalar_factors() + matrices)
        return -product if self.coefficient < 0 else product

    def _build_scalar_factors(self) -> list[Term]:
        """Return the unsigned scale: a fraction if there is a divisor, then the other factors."""
        numerator, denominator = (
            list[Term]([] if part == 1 else [Number(part)])
            for part in abs(self.coefficient).as_integer_ratio()
        )
        for base, exponent in sorted(self.scalars, key=lambda power: _rank_scalar(power[0])):
            (numerator if exponent > 0 else denominator).append(_build_power(base, abs(exponent)))
        if not denominator:
            return numerator
        count = sum(_is_in_numerator(factor, denominator) for factor in numerator)
        return [build_product(numerator[:count]) / build_product(denominator), *numerator[count:]]


def scale_term(term: Term, factor: Term) -> Term:
    """Return `factor` × `term`, with the numbers gathered in front and nothing else changed."""
    return Summand.from_term(factor).multiply_by(Summand.from_term(term)).to_term(term.shape)


def join_summands(summands: Iterable[Summand], shape: Shape) -> Term:
    return build_sum((summand.to_term(shape) for summand in summands), shape)


def collect_summands(summands: Iterable[Summand]) -> list[Summand]:
    """Add the like terms among `summands`, and drop the zeros."""
    totals: dict[tuple[object, Word], Summand] = {}
    for summand in summands:
        key = (frozenset(summand.scalars), summand.matrices)
        if key in totals:
            summand = summand._replace(coefficient=summand.coefficient + totals[key].coefficient)
        totals[key] = summand
    return [summand for summand in totals.values() if summand.coefficient]


def find_common_coefficient(summands: list[Summand]) -> Fraction:
    """Return the first coefficient of `summands` if the others differ only in sign; else 1."""
    magnitudes = {abs(summand.coefficient) for summand in summands}
    return summands[0].coefficient if len(magnitudes) == 1 else Fraction(1)


def factor_matrices(summands: list[Summand]) -> list[Summand]:
    """Merge `summands`, which have equal scalars, if their words share a prefix or a suffix."""
    words = [summand.matrices for summand in summands]
    max_length = min(map(len, words)) - 1
    left = _measure_common_prefix(words, max_length)
    right = _measure_common_prefix([word[::-1] for word in words], max_length - left)
    middles = [word[left : len(word) - right] for word in words]
    shapes = {build_product(word).shape for word in middles}
    if len(words) < 2 or left + right == 0 or len(shapes) > 1:
        return summands
    common, first = find_common_coefficient(summands), words[0]
    inner = (
        Summand(s.coefficient / common, (), word) for s, word in zip(summands, middles, strict=True)
    )
    word = (*first[:left], join_summands(inner, shapes.pop()), *first[len(first) - right :])
    return [Summand(common, summands[0].scalars, word)]


def _measure_common_prefix(words: list[Word], max_length: int) -> int:
    return sum(len({word[:k] for word in words}) == 1 for k in range(1, max_length + 1))


def _rank_scalar(scalar: Term) -> int:
    return _RANKS.get(scalar.operator, 3 if Operator.DIFFERENTIAL in scalar.operators else 2)


def _is_in_numerator(factor: Term, denominator: list[Term]) -> bool:
    """Return whether `factor` is a leaf, or is compound like a factor of `denominator`."""
    base = factor.args[0] if factor.operator is Operator.POWER else factor
    if not base.args:
        return True
    is_prefix = factor.operator is Operator.SUM or Operator.DIFFERENTIAL in factor.operators
    return not is_prefix and any(divisor.args for divisor in denominator)


def _build_power(base: Term, exponent: int | Fraction) -> Term:
    return base if exponent == 1 else base**exponent
