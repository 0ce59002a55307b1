"""The normal form: polynomials with rational coefficients in indexed atoms.

An atom is an entry of a symbol, a Kronecker delta, a function of a polynomial, or a connected
product summed over its inner indices. Sizes never get values, so a zero is zero for all sizes.
Indices are integers; the constant subscript k is written -k.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from functools import partial
from itertools import count
from operator import itemgetter
from typing import NamedTuple

from derivations.budget import Budget
from derivations.prover.canonical_labeling import (
    FIRST_SUMMED_LABEL,
    Factor,
    Indices,
    Rational,
    group_connected_factors,
    label_canonically,
)
from derivations.prover.subgraph_matching import expand_powers, match_subproduct
from derivations.terms.sizes import Size

type Monomial = tuple[Factor, ...]
type Polynomial = dict[Monomial, Rational]
#: The size over which each index runs.
type IndexRanges = dict[int, Size]

DELTA = 0
ONE_POLYNOMIAL: Polynomial = {(): 1}


class AtomKind(Enum):
    DELTA = auto()
    SUM = auto()
    SYMBOL = auto()
    BINARY = auto()  # A symbol whose entries are 0 or 1, so that it is never cancelled.
    INTEGER = auto()  # A size or an index, as a positive integer.
    FACTOR = auto()  # An irreducible polynomial that has been divided by.
    ABS = auto()
    EXP = auto()
    LOG = auto()
    UNINTERPRETED = auto()  # Only rules and relations constrain it.


@dataclass(slots=True)
class Atom:
    """A generator of the ring. Its index parameters are its slots, numbered from 0."""

    kind: AtomKind
    #: Permutations of the slots that leave the value unchanged, the identity included.
    symmetries: Sequence[Indices] = ()
    #: 1 or -1 if known.
    sign: int = 0
    #: A function's argument, or the product under a sum, in terms of the slots.
    argument: Polynomial | None = None
    summed: IndexRanges | None = None
    #: Recomputes a power of the function from its argument, when two slots get the same index.
    rebuild: Callable[[Ring, Polynomial, Rational], Polynomial] | None = None
    #: (k, P) says that the k-th power of the atom is P.
    power_relation: tuple[int, Polynomial] | None = None


class RewriteRule(NamedTuple):
    """`pattern`, summed over `pattern_summed`, is replaced by `replacement` wherever it occurs."""

    pattern: list[Factor]
    pattern_summed: IndexRanges
    replacement: Polynomial


def accumulate_terms(total: Polynomial, addend: Polynomial, scale: Rational = 1) -> Polynomial:
    """Add `scale` times `addend` to `total` in place, and return `total`."""
    for monomial, coefficient in addend.items():
        value = coefficient if scale == 1 else coefficient * scale
        if monomial in total:  # Adding a Fraction to 0 would be slow.
            value += total[monomial]
        if value:
            total[monomial] = value
        else:
            total.pop(monomial, None)
    return total


def scale_polynomial(poly: Polynomial, scale: Rational) -> Polynomial:
    return accumulate_terms({}, poly, scale)


def invert_rational(value: Rational) -> Rational:
    return value if value in (1, -1) else 1 / Fraction(value)


def list_indices(poly: Polynomial) -> list[int]:
    return sorted({i for monomial in poly for factor in monomial for i in factor[1]})


class Ring:
    """The atoms of one proof attempt, and the operations that keep polynomials in normal form.

    `raise_power` takes this ring, a polynomial and any integer exponent.
    """

    def __init__(
        self, budget: Budget, raise_power: Callable[[Ring, Polynomial, Rational], Polynomial]
    ) -> None:
        self.budget, self._raise_power = budget, raise_power
        #: How many atoms have had their sign inferred since they were created.
        self.inferred_sign_count = 0
        self.atoms = [Atom(AtomKind.DELTA, ((0, 1), (1, 0)))]
        self.rules: dict[int, list[RewriteRule]] = {}
        self.create_index = count(2 * FIRST_SUMMED_LABEL).__next__
        #: The atoms whose powers or adjacent factors may need rewriting.
        self.rewritable_atoms = {DELTA}
        self._atom_ids: dict[Hashable, int] = {}

    def consume_work(self, work: int) -> None:
        self.budget.consume_work(4 * work)

    def intern_atom(self, key: Hashable, create_atom: Callable[[], Atom]) -> int:
        """Return the identifier of the atom for `key`, calling `create_atom` if it is new."""
        if key not in self._atom_ids:
            atom = create_atom()
            self._atom_ids[key] = len(self.atoms)
            if atom.power_relation:
                self.rewritable_atoms.add(len(self.atoms))
            self.atoms.append(atom)
        return self._atom_ids[key]

    def list_orders(self, atom: int, indices: Indices) -> Sequence[Indices]:
        """Return the permutations of `indices` at which `atom` has the same value."""
        symmetries = self.atoms[atom].symmetries
        if len(symmetries) < 2:
            return (indices,)
        return list({itemgetter(*order)(indices): None for order in symmetries})

    def build_factor(self, atom: int, indices: Indices = (), exponent: Rational = 1) -> Polynomial:
        """Return `atom` at `indices`, raised to `exponent`."""
        factor = (atom, min(self.list_orders(atom, indices)), exponent)
        return (
            self.normalize_product([factor])
            if atom in self.rewritable_atoms or not exponent
            else {(factor,): 1}
        )

    def build_size(self, size: Size) -> Polynomial:
        """Return `size` as a polynomial in positive atoms."""
        total: Polynomial = {}
        for names, coefficient in size.monomials:
            create_atom = partial(Atom, AtomKind.INTEGER, sign=1)
            factors = [(self.intern_atom(("size", name), create_atom), (), 1) for name in names]
            accumulate_terms(total, self.normalize_product(factors), coefficient)
        return total

    # Products

    def normalize_product(self, factors: Iterable[Factor]) -> Polynomial:
        """Return the product of `factors` in normal form."""
        merged: list[Factor] = []
        needs_rewrite = False
        for factor in sorted(factors):
            atom, indices, exponent = factor
            if merged and merged[-1][0] == atom and merged[-1][1] == indices:
                factor = (atom, indices, merged.pop()[2] + exponent)
            if factor[2]:
                merged.append(factor)
                needs_rewrite = needs_rewrite or atom in self.rewritable_atoms
        return self._rewrite_factors(merged) if needs_rewrite else {tuple(merged): 1}

    def _rewrite_factors(self, factors: list[Factor]) -> Polynomial:
        """Apply the first delta rule or power relation that matches the sorted `factors`."""
        for position, (atom, indices, exponent) in enumerate(factors):
            if atom not in self.rewritable_atoms:
                continue
            others = factors[:position] + factors[position + 1 :]
            if atom == DELTA:
                low, high = indices
                if low == high:
                    return self.normalize_product(others)
                if high < 0:
                    return {}
                if exponent != 1 or any(high in other[1] for other in others):
                    # δ_ij f(j) = δ_ij f(i)
                    renamed_others = self.rename_indices({tuple(others): 1}, {high: low})
                    return self.multiply_polynomials(renamed_others, {((DELTA, indices, 1),): 1})
            elif power_relation := self.atoms[atom].power_relation:
                quotient, remainder = divmod(exponent, power_relation[0])
                if quotient > 0 or (quotient < 0 and self.atoms[atom].kind is AtomKind.ABS):
                    value = self.rename_indices(
                        self.expand_power(power_relation[1], quotient), dict(enumerate(indices))
                    )
                    return self.multiply_polynomials(
                        self.normalize_product([*others, (atom, indices, remainder)]), value
                    )
        return {tuple(factors): 1}

    def multiply_polynomials(self, a: Polynomial, b: Polynomial) -> Polynomial:
        self.consume_work(len(a) * len(b))
        if a == ONE_POLYNOMIAL:
            return dict(b)
        total: Polynomial = {}
        for left, x in a.items():
            for right, y in b.items():
                term: Polynomial = (
                    self.normalize_product(left + right) if left and right else {left or right: 1}
                )
                accumulate_terms(total, term, y if x == 1 else x if y == 1 else x * y)
        return total

    def expand_power(self, poly: Polynomial, exponent: int) -> Polynomial:
        """Return `poly` to the integer `exponent`, which may be negative only for a monomial."""
        if len(poly) == 1:
            ((monomial, coefficient),) = poly.items()
            value = Fraction(coefficient)
            if abs(value) != 1:
                self.consume_work(
                    abs(exponent) * max(abs(value.numerator), value.denominator).bit_length() // 8
                )
            factors = [(atom, indices, e * exponent) for atom, indices, e in monomial]
            return scale_polynomial(
                self.normalize_product(factors), 1 if value == 1 else value**exponent
            )
        assert exponent >= 0
        result = ONE_POLYNOMIAL
        for _ in range(exponent):
            self.consume_work(1)
            result = self.multiply_polynomials(result, poly)
        return result

    def rename_indices(self, poly: Polynomial, renaming: Mapping[int, int]) -> Polynomial:
        """Return `poly` with its indices mapped by `renaming`."""
        self.consume_work(len(poly))
        total: Polynomial = {}
        for monomial, coefficient in poly.items():
            accumulate_terms(total, self.rename_factors(monomial, renaming), coefficient)
        return total

    def rename_factors(self, factors: Iterable[Factor], renaming: Mapping[int, int]) -> Polynomial:
        """Return the product of `factors` with their indices mapped by `renaming`."""
        kept, rebuilt = [], []
        for atom_id, old_indices, exponent in factors:
            indices, atom = tuple([renaming.get(i, i) for i in old_indices]), self.atoms[atom_id]
            if (
                len(indices) > 1
                and len(set(indices)) < len(indices)
                and atom.argument
                and atom.rebuild
            ):
                inner = {i: self.create_index() for i in atom.summed or ()}
                argument = self.rename_indices(atom.argument, dict(enumerate(indices)) | inner)
                if atom.summed:
                    argument = self.sum_over(
                        argument, {inner[i]: s for i, s in atom.summed.items()}
                    )
                rebuilt.append(atom.rebuild(self, argument, exponent))
            else:
                kept.append(
                    (
                        atom_id,
                        min(self.list_orders(atom_id, indices)) if atom.symmetries else indices,
                        exponent,
                    )
                )
        result = self.normalize_product(kept)
        for poly in rebuilt:
            result = self.multiply_polynomials(result, poly)
        return result

    # Sums over indices

    def sum_over(self, poly: Polynomial, summed: IndexRanges) -> Polynomial:
        """Return the sum of `poly` over all values of the `summed` indices."""
        if not summed:
            return poly
        result: Polynomial = {}
        for monomial, coefficient in poly.items():
            accumulate_terms(result, self._sum_monomial(monomial, summed), coefficient)
        return result

    def _sum_monomial(self, monomial: Monomial, summed: IndexRanges) -> Polynomial:
        for position, (atom, indices, _) in enumerate(monomial):
            if atom != DELTA:
                break
            for i, j in (indices[::-1], indices):
                if i in summed:  # Σ_i δ_ij f(i) = f(j)
                    rest = self.rename_factors(
                        monomial[:position] + monomial[position + 1 :], {i: j}
                    )
                    return self.sum_over(rest, {k: size for k, size in summed.items() if k != i})
        independent: list[Factor] = []
        dependent: list[Factor] = []
        for factor in monomial:
            (independent if summed.keys().isdisjoint(factor[1]) else dependent).append(factor)
        inside, inner = self.open_sums(dependent)
        used = {i for factor in inside for i in factor[1]}
        result: Polynomial = {tuple(independent): 1}
        for i, size in summed.items():
            if i not in used:
                result = self.multiply_polynomials(result, self.build_size(size))
        inner |= summed
        groups = group_connected_factors(inside, inner) if len(summed) > 1 else [inside]
        for group in filter(None, groups):
            links = {i: inner[i] for factor in group for i in factor[1] if i in inner}
            result = self.multiply_polynomials(result, self._contract_factors(group, links))
        return result

    def open_sums(self, factors: Iterable[Factor]) -> tuple[list[Factor], IndexRanges]:
        """Replace each sum among `factors` by its body on fresh indices; return their ranges."""
        result: list[Factor] = []
        summed: IndexRanges = {}
        for atom_id, indices, exponent in factors:
            atom = self.atoms[atom_id]
            if not (atom.summed and atom.argument and exponent > 0):
                result.append((atom_id, indices, exponent))
                continue
            (body,) = atom.argument
            self.consume_work(len(body) * int(exponent))
            for _ in range(int(exponent)):
                renaming = dict(enumerate(indices))
                for i, size in atom.summed.items():
                    renaming[i] = self.create_index()
                    summed[renaming[i]] = size
                result += [(a, tuple([renaming[i] for i in inner]), e) for a, inner, e in body]
        return result, summed

    def close_sums(
        self, factors: list[Factor], poly: Polynomial, summed: IndexRanges
    ) -> Polynomial:
        """Return the sum over `summed` of the product of the opened `factors` with `poly`."""
        return self.sum_over(
            self.multiply_polynomials(self.rename_factors(factors, {}), poly), summed
        )

    def replace_match(
        self,
        mapping: dict[int, int],
        pattern_summed: Iterable[int],
        replacement: Polynomial,
        rest: list[Factor],
        summed: IndexRanges,
    ) -> Polynomial:
        """Return `rest` times `replacement` under `mapping`, over the indices left in `summed`."""
        consumed = {mapping[i] for i in pattern_summed}
        remaining = {i: size for i, size in summed.items() if i not in consumed}
        return self.close_sums(rest, self.rename_indices(replacement, mapping), remaining)

    def _contract_factors(self, factors: list[Factor], summed: IndexRanges) -> Polynomial:
        """Return the sum of the connected `factors` over `summed`: rewritten, or as one atom."""
        for anchor in dict.fromkeys([factor[0] for factor in factors if factor[0] in self.rules]):
            for pattern, inner, replacement in self.rules[anchor]:
                singles = expand_powers(factors)
                for mapping, rest in match_subproduct(
                    pattern, inner, singles, summed, self.list_orders
                ):
                    return self.replace_match(mapping, inner, replacement, rest, summed)
        body, labellings = label_canonically(factors, summed, self.list_orders, self.consume_work)
        slots = [tuple([i for i in labels if i not in summed]) for labels in labellings]
        sizes = {label: summed[i] for i, label in labellings[0].items() if i in summed}

        def create_atom() -> Atom:
            symmetries = sorted({tuple(map(slots[0].index, other)) for other in slots})
            is_positive = all(self.atoms[a].sign > 0 or e % 2 == 0 for a, _, e in body)
            return Atom(
                AtomKind.SUM, symmetries, int(is_positive), {body: 1}, sizes, self._raise_power
            )

        return {((self.intern_atom((body, *sizes.values()), create_atom), min(slots), 1),): 1}

    def add_rule(self, left: Monomial, replacement: Polynomial, anchor: int) -> None:
        """Rewrite the sum `left` to `replacement` in later contractions that have `anchor`."""
        pattern, inner = self.open_sums(left)
        known = {i for factor in pattern for i in factor[1]}
        if inner and known.issuperset(list_indices(replacement)):
            self.rules.setdefault(anchor, []).append(
                RewriteRule(expand_powers(pattern), inner, replacement)
            )
