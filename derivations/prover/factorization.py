"""Factoring polynomials into atoms, which makes division by a sum possible."""

from itertools import permutations
from typing import NamedTuple

from derivations.prover.canonical_labeling import Factor, Indices, Rational
from derivations.prover.polynomials import (
    DELTA,
    Atom,
    AtomKind,
    Polynomial,
    Ring,
    accumulate_terms,
    invert_rational,
    list_indices,
    scale_polynomial,
)
from derivations.terms.term import UnsupportedTermError


class Abstraction(NamedTuple):
    """A polynomial as `scale` times `body`, with `indices` in the slots of `body`."""

    scale: Rational
    body: Polynomial
    indices: Indices
    symmetries: list[Indices]

    @property
    def key(self) -> tuple[object, ...]:
        return tuple(sorted(self.body.items()))


def abstract_indices(
    ring: Ring, poly: Polynomial, monic: bool = False, matrix: Indices = ()
) -> Abstraction:
    """Move the indices of `poly` into slots, in the order that gives the least polynomial.

    The row and column in `matrix` take the first two slots, in either order. If `monic`, the
    least monomial gets the coefficient 1.
    """
    free = [i for i in list_indices(poly) if i not in matrix]
    if len(free) > 4:
        raise UnsupportedTermError("a function of more than four indices")
    options = []
    for indices in (m + p for m in permutations(matrix) for p in permutations(free)):
        body = ring.rename_indices(poly, {i: slot for slot, i in enumerate(indices)})
        scale = body[min(body)] if monic and body else 1
        options.append(
            (sorted(scale_polynomial(body, invert_rational(scale)).items()), indices, scale)
        )
    items, indices, scale = min(options)
    automorphisms = [
        other for body, other, other_scale in options if body == items and other_scale == scale
    ]
    return Abstraction(
        scale, dict(items), indices, [tuple(map(indices.index, other)) for other in automorphisms]
    )


def clear_denominators(ring: Ring, poly: Polynomial) -> tuple[Polynomial, list[Factor]]:
    """Return `poly` without denominators or common factors, and the factors that were removed."""
    removed: list[Factor] = []
    while poly:
        tables = [{(atom, indices): e for atom, indices, e in monomial} for monomial in poly]
        common = [
            (atom, indices, least)
            for atom, indices in dict.fromkeys(key for table in tables for key in table)
            if (least := min(table.get((atom, indices), 0) for table in tables))
            and atom != DELTA
            and ring.atoms[atom].kind is not AtomKind.BINARY
        ]
        if not common:
            break
        removed += common
        inverse = tuple((atom, indices, -e) for atom, indices, e in common)
        ring.consume_work(len(poly))
        old, poly = poly, {}
        for monomial, coefficient in old.items():
            accumulate_terms(poly, ring.normalize_product(monomial + inverse), coefficient)
    return poly, removed


def factor_polynomial(ring: Ring, poly: Polynomial) -> tuple[Rational, list[Factor]]:
    """Return `poly` as a number times powers of atoms; an irreducible sum becomes an atom."""
    numerator, factors = clear_denominators(ring, poly)
    if not numerator:
        raise UnsupportedTermError("a division by zero")
    if numerator.keys() == {()}:
        return numerator[()], factors
    form = abstract_indices(ring, numerator, monic=True)
    signs = {
        _compute_sign(ring, monomial) * (1 if c > 0 else -1) for monomial, c in form.body.items()
    }
    sign = signs.pop() if len(signs) == 1 else 0
    atom = ring.intern_atom(
        ("group", form.key),
        lambda: Atom(
            AtomKind.FACTOR, form.symmetries, sign, form.body, None, raise_to_power, (1, form.body)
        ),
    )
    return form.scale, [*factors, (atom, form.indices, 1)]


def _compute_sign(ring: Ring, factors: tuple[Factor, ...]) -> int:
    sign = 1
    for atom, _, exponent in factors:
        sign *= ring.atoms[atom].sign if exponent % 2 else 1
    return sign


def assume_positive(ring: Ring, poly: Polynomial) -> None:
    """Given that `poly` is positive, infer the sign of its one factor of unknown sign, if any."""
    scale, factors = factor_polynomial(ring, poly)
    unknown = [f for f in factors if f[2] % 2 and not ring.atoms[f[0]].sign]
    if len(unknown) == 1:
        atom, indices, _ = unknown[0]
        # The sign of x_1 or A_ii says nothing about the other entries.
        if len(set(indices)) == len(indices) and min(indices, default=0) >= 0:
            others = tuple(factor for factor in factors if factor != unknown[0])
            ring.atoms[atom].sign = _compute_sign(ring, others) * (1 if scale > 0 else -1)
            ring.inferred_sign_count += bool(ring.atoms[atom].sign)


def raise_to_power(ring: Ring, poly: Polynomial, exponent: Rational) -> Polynomial:
    """Return `poly` to the integer `exponent`, of either sign."""
    if exponent >= 0:
        return ring.expand_power(poly, int(exponent))
    scale, factors = factor_polynomial(ring, poly)
    return ring.expand_power({tuple(factors): scale}, int(exponent))
