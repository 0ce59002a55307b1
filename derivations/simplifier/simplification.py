"""Simplify a term for a reader: collect like terms, cancel, and extract common factors."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction

from derivations.logic.constraint_table import ConstraintTable
from derivations.logic.properties import Property
from derivations.prover.matrix_identities import split_determinant, split_inverse
from derivations.simplifier.logarithms import split_logarithm
from derivations.simplifier.products import (
    Summand,
    Word,
    collect_summands,
    factor_matrices,
    find_common_coefficient,
    join_summands,
)
from derivations.simplifier.vectorization import vectorize_sum
from derivations.terms.applications import is_application
from derivations.terms.binders import Binder
from derivations.terms.builders import build_length, build_product, build_term, build_trace
from derivations.terms.constants import build_identity, build_ones
from derivations.terms.indices import Index
from derivations.terms.operators import Operator
from derivations.terms.products import transpose_factor
from derivations.terms.substitution import rebuild_term
from derivations.terms.term import Term
from derivations.terms.traversal import evaluate_rational

_MAX_SUMMAND_COUNT = _MAX_EXPONENT = 64
#: The longest product that is cancelled against its inverse.
_MAX_INVERSE_LENGTH = 4


class Simplifier:
    """If `expands`, products of sums are multiplied out.

    Each `_simplify_` method takes a term and its operands, and returns the summands of the result.
    """

    def __init__(self, constraint_table: ConstraintTable, expands: bool = False) -> None:
        self.constraint_table, self.expands = constraint_table, expands
        #: For each class of equal scalar words, the term that stands for all of them.
        self._representatives: dict[frozenset[Word], Term] = {}

    def simplify_term(self, term: Term) -> Term:
        return join_summands(self.list_summands(term), term.shape)

    def factor_term(self, term: Term) -> Term:
        """Simplify `term`, and extract the matrices that summands with equal scalars share."""
        groups: dict[object, list[Summand]] = {}
        for summand in self.list_summands(term):
            groups.setdefault(frozenset(summand.scalars), []).append(summand)
        return join_summands(
            (s for group in groups.values() for s in factor_matrices(group)), term.shape
        )

    def list_summands(self, term: Term) -> list[Summand]:
        return collect_summands(SIMPLIFICATION_RULES[term.operator](self, term, *term.args))

    def _to_summand(self, term: Term) -> Summand:
        """Simplify `term` to one summand; a sum becomes a parenthesised factor."""
        summands = self.list_summands(term)
        if len(summands) < 2:
            return summands[0] if summands else Summand(Fraction(0))
        common = find_common_coefficient(summands)
        inner = join_summands((s.multiply_by(Summand(1 / common)) for s in summands), term.shape)
        return Summand(common).multiply_by(Summand.from_factor(inner))

    def _split_scale(self, term: Term) -> tuple[Summand, Term]:
        """Return the scalar part of `term`, and the matrix that it scales."""
        summand = self._to_summand(term)
        return summand.scale, Summand(matrices=summand.matrices).to_term(term.shape)

    def _cancel_factors(self, summand: Summand) -> Summand:
        """Cancel the inverses in `summand`, and move subproducts such as x'y to its scalars."""
        word: list[Term] = []
        for matrix in summand.matrices:
            word.append(matrix)
            del word[len(word) - self._measure_identity_suffix(word) :]
            rows = [k for k, factor in enumerate(word) if not factor.shape[0]]
            if rows and not word[-1].shape[1]:
                summand = summand.multiply_by(self._build_scalar(tuple(word[rows[-1] :])))
                del word[rows[-1] :]
        return summand.with_matrices(word)

    def _measure_identity_suffix(self, word: Sequence[Term]) -> int:
        """Return how many matrices at the end of `word` multiply to the identity."""
        *prefix, last = word
        if (
            prefix
            and prefix[-1] is last.T
            and self.constraint_table.has_property(last, Property.ORTHONORMAL_COLUMNS)
        ):
            return 2
        for count in range(1, min(len(prefix), _MAX_INVERSE_LENGTH) + 1):
            if (
                last is build_product(prefix[-count:]).I
                or prefix[-count] is build_product(word[-count:]).I
            ):
                return count + 1
        return 0

    def _build_scalar(self, word: Word) -> Summand:
        """Return the product of `word`, which is a scalar. vec(A)' vec(B) becomes a trace."""
        vectors = [self._transpose_matrix(word[0]), *word[1:]]
        if [vector.operator for vector in vectors] == [Operator.VEC, Operator.VEC]:
            a, b = (vector.args[0] for vector in vectors)
            if a.shape == b.shape:
                return self._to_summand(build_term(Operator.INNER_PRODUCT, a, b))
        return Summand.from_factor(self._get_representative(word, is_trace=False))

    def _get_representative(self, word: Word, is_trace: bool) -> Term:
        """Return the first seen of `word`, its transpose and, in a trace, its rotations."""
        shifts = range(len(word) if is_trace else 1)
        variants = [w[k:] + w[:k] for w in (word, self._transpose_word(word)) for k in shifts]
        product = build_product(
            next((w for w in variants if w[-1].operator is Operator.DIFFERENTIAL), word)
        )
        return self._representatives.setdefault(
            frozenset(variants), build_trace(product) if is_trace else product
        )

    def _transpose_word(self, word: Word) -> Word:
        return tuple(map(self._transpose_matrix, reversed(word)))

    def _transpose_matrix(self, matrix: Term) -> Term:
        """Return the transpose of `matrix`, or `matrix` itself if it is symmetric."""
        inner = matrix.args[0] if matrix.operator in (Operator.INVERSE, Operator.POWER) else matrix
        is_diagonal = matrix.operator in (Operator.IDENTITY, Operator.DIAGONAL_MATRIX)
        if is_diagonal or self.constraint_table.has_property(inner, Property.SYMMETRIC):
            return matrix
        if inner.operator in (Operator.ADD, Operator.MULTIPLY) and inner.shape[0] == inner.shape[1]:
            transposed = self.list_summands(inner.T)
            if set(transposed) == set(self.list_summands(inner)):
                return matrix
            if inner is matrix:
                return join_summands(transposed, inner.shape)
        return transpose_factor(matrix)

    def _simplify_operands(self, term: Term, *args: Term) -> list[Summand]:
        return [Summand.from_factor(rebuild_term(term, tuple(map(self.simplify_term, args))))]

    def _simplify_add(self, term: Term, *args: Term) -> list[Summand]:
        return [summand for arg in args for summand in self.list_summands(arg)]

    def _simplify_negate(self, term: Term, operand: Term) -> list[Summand]:
        return [s._replace(coefficient=-s.coefficient) for s in self.list_summands(operand)]

    def _simplify_multiply(self, term: Term, *factors: Term) -> list[Summand]:
        results = [Summand()]
        for factor in factors:
            summands = self.list_summands(factor)
            # A sum is distributed over if the other factors are all numbers.
            is_scaled = all(other is factor or not other.free_symbols for other in factors)
            distributes = self.expands or is_scaled or Operator.DIFFERENTIAL in factor.operators
            if not distributes or len(results) * len(summands) > _MAX_SUMMAND_COUNT:
                summands = [self._to_summand(factor)]
            results = [self._cancel_factors(a.multiply_by(b)) for a in results for b in summands]
        return results

    def _simplify_transpose(self, term: Term, operand: Term) -> list[Summand]:
        summands = self.list_summands(operand)
        distributes = (
            self.expands
            or operand.shape[0] == operand.shape[1]
            or Operator.DIFFERENTIAL in operand.operators
        )
        if len(summands) > 1 and not distributes:
            return [Summand.from_factor(self.simplify_term(operand).T)]
        return [s.with_matrices(self._transpose_word(s.matrices)) for s in summands]

    def _simplify_inverse(self, term: Term, operand: Term) -> list[Summand]:
        if operand.is_scalar:
            return self.list_summands(operand**-1)
        matrix = self.simplify_term(operand)
        inverse = split_inverse(matrix, self.constraint_table)
        if inverse and (self.expands or inverse.operator is not Operator.MULTIPLY):
            return self.list_summands(inverse)
        return [Summand.from_factor(matrix.I)]

    def _simplify_power(self, term: Term, base: Term, exponent: Term) -> list[Summand]:
        value = evaluate_rational(self.simplify_term(exponent))
        if value is None or value.denominator != 1 or abs(value) > _MAX_EXPONENT:
            return self._simplify_operands(term, base, exponent)
        if self.expands and base.operator is Operator.NORM and value == 2:
            return self.list_summands(build_term(Operator.INNER_PRODUCT, *base.args * 2))
        if self.expands and base.operator is not Operator.NORM and value in (1, 2, 3):
            return self.list_summands(build_product([base] * int(value)))
        if base.is_scalar:
            summand = self._to_summand(base)
            return [summand.raise_to(value)] if summand.coefficient else []
        return (
            self.list_summands(base)
            if value == 1
            else [Summand.from_factor(self.simplify_term(base) ** exponent)]
        )

    def _simplify_determinant(self, term: Term, operand: Term) -> list[Summand]:
        product = split_determinant(operand) if self.expands else None
        return self.list_summands(product) if product else self._simplify_operands(term, operand)

    def _simplify_elementwise(self, term: Term, operand: Term) -> list[Summand]:
        can_split = self.expands and is_application(term, "log") and operand.is_scalar
        logarithms = split_logarithm(operand) if can_split else None
        return (
            self.list_summands(logarithms) if logarithms else self._simplify_operands(term, operand)
        )

    def _simplify_trace(self, term: Term, operand: Term) -> Iterator[Summand]:
        for summand in self.list_summands(operand):
            word = summand.matrices
            row = next((k for k, matrix in enumerate(word) if not matrix.shape[0]), 0)
            if len(word) == 1 and word[0].operator is Operator.KRONECKER:  # tr(A ⊗ B) = tr A tr B
                traces = build_product(map(build_trace, word[0].args))
                yield from map(summand.scale.multiply_by, self.list_summands(traces))
            elif row or operand.is_scalar:  # tr(u v') = v'u
                yield self._cancel_factors(summand.with_matrices(word[row:] + word[:row]))
            else:  # tr(P A P⁻¹) = tr(A)
                rotated = self._cancel_factors(summand.with_matrices(word[1:] + word[:1])).matrices
                if word := min(word, rotated, key=len):
                    trace = self._get_representative(word, is_trace=True)
                else:
                    trace = build_trace(build_identity(operand.shape[0]))
                yield summand.scale.multiply_by(Summand.from_factor(trace))

    def _simplify_linear(self, term: Term, operand: Term) -> list[Summand]:
        scale, matrix = self._split_scale(operand)
        return [scale.multiply_by(Summand.from_factor(term.with_args([matrix])))]

    def _simplify_hadamard(self, term: Term, *args: Term) -> list[Summand]:
        total_scale, factors = Summand(), list[Term]()
        for scale, matrix in map(self._split_scale, args):
            total_scale = total_scale.multiply_by(scale)
            if matrix.operator is not Operator.ONES:
                factors += matrix.args if matrix.operator is Operator.HADAMARD else [matrix]
        factors = _cancel_reciprocals(factors)
        if len(factors) == 1:
            return list(map(total_scale.multiply_by, self.list_summands(factors[0])))
        product = term.with_args(factors) if factors else build_ones(term.shape)
        return [total_scale.multiply_by(Summand.from_factor(product))]

    def _simplify_sum(self, term: Term, body: Term, index: Index) -> Iterator[Summand]:
        for summand in self.list_summands(body) if self.expands else [self._to_summand(body)]:
            constant, varying = _split_by_index(summand, index)
            inner = varying.to_term(
                build_product(varying.matrices).shape if varying.matrices else body.shape
            )
            if index not in inner.free_symbols:
                total = self._to_summand(build_length((index.size,)) * inner)
            elif vector := vectorize_sum(varying, index):
                total = self._to_summand(vector)
            else:
                total = Summand.from_factor(Binder(Operator.SUM, inner, index))
            yield constant.multiply_by(total)


def _cancel_reciprocals(factors: list[Term]) -> list[Term]:
    """Return the `factors` of a Hadamard product without the pairs u and 1/u."""
    kept = factors.copy()
    for factor in factors:
        is_reciprocal = (
            factor.operator is Operator.HADAMARD_POWER and evaluate_rational(factor.args[1]) == -1
        )
        if is_reciprocal and factor in kept and factor.args[0] in kept:
            kept.remove(factor)
            kept.remove(factor.args[0])
    return kept


def _split_by_index(summand: Summand, index: Index) -> tuple[Summand, Summand]:
    """Return the part of `summand` that moves before a sum over `index`, and the rest."""
    coefficient, scalars, word = summand
    start = next((k for k, m in enumerate(word) if index in m.free_symbols or not all(m.shape)), 0)
    constant = tuple(power for power in scalars if index not in power[0].free_symbols)
    varying = tuple(power for power in scalars if index in power[0].free_symbols)
    return Summand(coefficient, constant, word[:start]), Summand(Fraction(1), varying, word[start:])


#: Each rule takes the simplifier `s`, the term and its operands.
SIMPLIFICATION_RULES: frozendict[Operator, Callable[..., Iterable[Summand]]] = frozendict({
    Operator.NUMBER: lambda s, number: [Summand(Fraction(number.value))],
    Operator.ZERO: lambda s, term: [],
    Operator.IDENTITY: lambda s, term: [Summand()],
    Operator.ADD: Simplifier._simplify_add,
    Operator.NEGATE: Simplifier._simplify_negate,
    Operator.MULTIPLY: Simplifier._simplify_multiply,
    Operator.DIVIDE: lambda s, term, a, b: s.list_summands(a * b**-1),
    Operator.POWER: Simplifier._simplify_power,
    Operator.TRANSPOSE: Simplifier._simplify_transpose,
    Operator.INVERSE: Simplifier._simplify_inverse,
    Operator.TRACE: Simplifier._simplify_trace,
    Operator.DETERMINANT: Simplifier._simplify_determinant,
    Operator.INNER_PRODUCT: lambda s, term, a, b: s.list_summands(build_trace(a.T * b)),
    Operator.HADAMARD: Simplifier._simplify_hadamard,
    Operator.DIAGONAL_MATRIX: Simplifier._simplify_linear,
    Operator.DIAGONAL: Simplifier._simplify_linear,
    Operator.ELEMENTWISE: Simplifier._simplify_elementwise,
    Operator.SUM: Simplifier._simplify_sum,
    Operator.DIFFERENTIAL: lambda s, term, *args: [Summand.from_factor(term)],
    **dict.fromkeys(
        (
            Operator.SYMBOL, Operator.INDEX, Operator.SIZE, Operator.PI, Operator.ONES,
            Operator.UNIT_VECTOR, Operator.MATRIX_ROOT, Operator.NORM, Operator.HADAMARD_POWER,
            Operator.KRONECKER, Operator.VEC, Operator.SOFTMAX, Operator.GAUSSIAN, Operator.CALL,
            Operator.ENTRY, Operator.MEMBER, Operator.DELTA, Operator.LESS_THAN, Operator.PRODUCT,
            Operator.TABLE, Operator.FAMILY, Operator.GRADIENT, Operator.AT,
        ),
        Simplifier._simplify_operands,
    ),
})  # fmt: skip
