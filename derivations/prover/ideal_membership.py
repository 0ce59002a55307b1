"""Show that a polynomial is zero, given relations that are: P P⁻¹ - I, or a premise.

An instance of a relation is the relation times any factors, summed over any indices, so it is zero
too. Instances are generated wherever one of its terms occurs, until the goal is a linear
combination of them. No relation needs to be oriented, and the search cannot prove anything false.
"""

from collections.abc import Iterable, Iterator
from functools import reduce
from heapq import heappop, heappush
from typing import NamedTuple

from derivations.prover.canonical_labeling import Factor
from derivations.prover.polynomials import (
    DELTA,
    IndexRanges,
    Monomial,
    Polynomial,
    Ring,
    accumulate_terms,
    invert_rational,
    list_indices,
    scale_polynomial,
)
from derivations.prover.subgraph_matching import expand_powers, match_subproduct


class IndexedPolynomial(NamedTuple):
    """`poly` as a function of the row and column indices in `sizes`."""

    poly: Polynomial
    sizes: IndexRanges


class _Pattern(NamedTuple):
    """One term of a relation: its indexed `factors`, and the `relation` divided by the others."""

    factors: list[Factor]
    inner: IndexRanges
    relation: Polynomial
    #: The constant subscripts of the relation, which match only themselves.
    fixed: frozenset[int]


def _compute_weight(ring: Ring, monomial: Monomial) -> float:
    """Return the number of indexed factors in `monomial`; a scalar counts as a quarter."""
    total = 0.0
    for atom_id, indices, exponent in monomial:
        atom = ring.atoms[atom_id]
        if atom.summed and atom.argument:
            total += abs(float(exponent)) * len(next(iter(atom.argument)))
        elif atom_id != DELTA:
            total += abs(float(exponent)) * (1 if indices else 0.25)
    return total


def list_multiples(
    ring: Ring,
    relation: IndexedPolynomial,
    inverses: list[tuple[IndexedPolynomial, IndexedPolynomial]],
) -> list[Polynomial]:
    """Return `relation`, and its products with those of `inverses` that cancel in a term."""
    multiples = [relation.poly]
    for i, size in relation.sizes.items():
        matrices = [m for pair in inverses for m in pair if size in m.sizes.values()]
        multiples += [
            p
            for poly in multiples
            for m in matrices
            for p in _iter_cancelling_products(ring, m, poly, i)
        ]
    return _deduplicate_polynomials(multiples)


def _iter_cancelling_products(
    ring: Ring, matrix: IndexedPolynomial, poly: Polynomial, i: int
) -> Iterator[Polynomial]:
    """Yield the products of `poly` with `matrix` or its transpose along `i` that shorten a term."""
    (a, size), (b, _) = matrix.sizes.items()
    k = ring.create_index()
    for factor in _deduplicate_polynomials(
        ring.rename_indices(matrix.poly, new) for new in ({a: i, b: k}, {a: k, b: i})
    ):
        terms = {
            old: ring.sum_over(
                ring.multiply_polynomials(factor, ring.rename_indices({old: c}, {i: k})), {k: size}
            )
            for old, c in poly.items()
        }
        if any(
            _compute_weight(ring, new) < _compute_weight(ring, old)
            for old in terms
            for new in terms[old]
        ):
            yield reduce(accumulate_terms, terms.values(), {})


def _deduplicate_polynomials(polys: Iterable[Polynomial]) -> list[Polynomial]:
    return list({frozenset(poly.items()): poly for poly in polys}.values())


def _iter_patterns(ring: Ring, relation: Polynomial) -> Iterator[_Pattern]:
    free = list_indices(relation)
    for monomial in relation:
        factors, inner = ring.open_sums(monomial)
        indexed = [factor for factor in factors if factor[1]]
        covered = {i for factor in indexed for i in factor[1]}
        if not factors or not covered.issuperset(free) or any(f[0] == DELTA for f in factors):
            continue
        scalars = [(atom, indices, -e) for atom, indices, e in factors if not indices]
        divided = (
            ring.multiply_polynomials(relation, ring.normalize_product(scalars))
            if indexed
            else relation
        )
        pattern = expand_powers(indexed or factors)
        yield _Pattern(pattern, inner, divided, frozenset(i for i in free if i < 0))


def is_in_ideal(ring: Ring, goal: Polynomial, relations: list[Polynomial]) -> bool:
    """Return whether a best-first search writes `goal` in instances of `relations`."""
    patterns = [pattern for relation in relations for pattern in _iter_patterns(ring, relation)]
    basis: dict[Monomial, Polynomial] = {}
    residual, generated = dict(goal), set()
    enqueued = set(goal)
    queue = sorted((0.0, -_compute_weight(ring, monomial), monomial) for monomial in goal)
    while queue:
        cost, negated_weight, monomial = heappop(queue)
        for instance in _iter_instances(ring, monomial, patterns):
            if (key := frozenset(instance.items())) in generated:
                continue
            generated.add(key)
            max_weight = max((_compute_weight(ring, m) for m in instance), default=0)
            for new in instance.keys() - enqueued:
                enqueued.add(new)
                # Instances that lengthen their terms are explored last.
                growth = max(0, max_weight + negated_weight)
                heappush(queue, (cost + 0.5 + growth / 2, -_compute_weight(ring, new), new))
            if row := _reduce_polynomial(ring, instance, basis):
                pivot = max(row)
                basis[pivot] = scale_polynomial(row, invert_rational(row[pivot]))
                if not (residual := _reduce_polynomial(ring, residual, basis)):
                    return True
    return False


def _iter_instances(
    ring: Ring, monomial: Monomial, patterns: list[_Pattern]
) -> Iterator[Polynomial]:
    """Yield the instance of each of `patterns` at each of its matches in `monomial`."""
    opened, summed = ring.open_sums(monomial)
    factors = expand_powers(opened)
    atoms = {factor[0] for factor in factors}
    for pattern, inner, relation, fixed in patterns:
        if not all(factor[0] in atoms for factor in pattern):
            continue
        ring.consume_work(len(factors))
        for mapping, rest in match_subproduct(pattern, inner, factors, summed, ring.list_orders):
            if all(mapping[i] == i for i in fixed):
                yield ring.replace_match(mapping, inner, relation, rest, summed)


def _reduce_polynomial(
    ring: Ring, poly: Polynomial, basis: dict[Monomial, Polynomial]
) -> Polynomial:
    """Eliminate the leading term of `poly` for as long as `basis` has a row with that pivot."""
    poly = dict(poly)
    while poly and (pivot := max(poly)) in basis:
        ring.consume_work(len(basis[pivot]))
        accumulate_terms(poly, basis[pivot], -poly[pivot])
    return poly
