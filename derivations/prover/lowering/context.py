"""The state that the lowering rules of one proof attempt share."""

from collections.abc import Callable, Mapping
from enum import Enum, auto
from functools import reduce
from typing import Any

from derivations.logic.constraint_table import ConstraintTable
from derivations.prover.canonical_labeling import Indices
from derivations.prover.ideal_membership import IndexedPolynomial
from derivations.prover.polynomials import (
    DELTA,
    IndexRanges,
    Polynomial,
    Ring,
    accumulate_terms,
    invert_rational,
    scale_polynomial,
)
from derivations.terms.binders import Binder
from derivations.terms.operators import Operator
from derivations.terms.term import Number, Term, UnsupportedTermError

type LoweringRule = Callable[[LoweringContext, Any, Indices, Indices], Polynomial]


class LoweringMode(Enum):
    DEFAULT = auto()
    SYLVESTER = auto()  # The determinant of a sum takes its least Sylvester form.
    UNROLL = auto()  # Sums and determinants of a constant size are expanded.


class LoweringContext:
    def __init__(
        self,
        ring: Ring,
        constraint_table: ConstraintTable,
        rules: Mapping[Operator, LoweringRule],
        mode: LoweringMode,
    ) -> None:
        self.ring, self.constraint_table, self.mode = ring, constraint_table, mode
        #: Polynomials that are zero for all values of their indices.
        self.relations: list[IndexedPolynomial] = []
        #: Matrices with their inverses, where a rewrite rule cancels the pair.
        self.inverse_pairs: list[tuple[IndexedPolynomial, IndexedPolynomial]] = []
        self._rules = rules
        self._indices: dict[Term, int] = {}
        self._cache: dict[tuple[Term, Indices, Indices], Polynomial] = {}

    def lower_term(self, term: Term, row: Indices = (), column: Indices = ()) -> Polynomial:
        """Return the entry of `term` at `row` and `column`. The caller must not mutate it."""
        key = (term, row, column)
        if (poly := self._cache.get(key)) is None:
            if len(row) != len(term.shape[0]) or len(column) != len(term.shape[1]):
                raise UnsupportedTermError(term.operator.value)
            self.ring.consume_work(1)
            poly = self._cache[key] = self._rules[term.operator](self, term, row, column)
        return poly

    def lower_entries(self, term: Term) -> IndexedPolynomial:
        """Return the entry of `term` at a fresh row and column."""
        row, column = (self.create_indices(len(dimension)) for dimension in term.shape)
        sizes = dict(zip(row + column, term.shape[0] + term.shape[1], strict=True))
        return IndexedPolynomial(self.lower_term(term, row, column), sizes)

    def lower_subscript(self, subscript: Term) -> int:
        """Return the ring's index for `subscript`."""
        if isinstance(subscript, Number):
            if subscript.value < 0 or not isinstance(subscript.value, int):
                raise UnsupportedTermError(f"the subscript {subscript!r}")
            return -subscript.value
        if subscript.args and Operator.INDEX in subscript.operators:
            raise UnsupportedTermError("a subscript that is computed from an index")
        if subscript not in self._indices:
            self._indices[subscript] = self.ring.create_index()
        return self._indices[subscript]

    def lower_ranges(self, binder: Binder) -> IndexRanges:
        return {self.lower_subscript(index): index.size for index in binder.indices}

    def clear_cache(self) -> None:
        self._cache.clear()

    def create_indices(self, count: int) -> Indices:
        return tuple([self.ring.create_index() for _ in range(count)])

    def sum_over(self, poly: Polynomial, summed: IndexRanges) -> Polynomial:
        """Return the sum of `poly` over `summed`, term by term if the mode unrolls the size."""
        if self.mode is LoweringMode.UNROLL:
            for i, size in summed.items():
                if size.constant:
                    terms = (
                        self.ring.rename_indices(poly, {i: -k}) for k in range(1, size.constant + 1)
                    )
                    others = {j: other for j, other in summed.items() if j != i}
                    return self.sum_over(reduce(accumulate_terms, terms, {}), others)
        return self.ring.sum_over(poly, summed)

    def build_deltas(self, a: Indices, b: Indices) -> Polynomial:
        """Return the indicator of `a` = `b`."""
        pairs = zip(a, b, strict=True)
        return self.ring.normalize_product((DELTA, (min(i, j), max(i, j)), 1) for i, j in pairs)

    def add_equation(
        self, left: Polynomial, right: Polynomial, anchor: int, sizes: IndexRanges
    ) -> None:
        """Record `left` = `right`: as a rewrite rule on the atom `anchor`, or as a relation."""
        if len(left) == 1:
            ((monomial, coefficient),) = left.items()
            self.ring.add_rule(
                monomial, scale_polynomial(right, invert_rational(coefficient)), anchor
            )
        if len(left) > 1 or any(len(monomial) > 1 for monomial in left):
            self.relations.append(IndexedPolynomial(accumulate_terms(dict(left), right, -1), sizes))
