"""Absolute values, roots, logarithms, exponentials and uninterpreted functions of polynomials.

Every rule is valid for all signs: log u is lowered as log |u|, a root as a power of |u|, and |u|
becomes u only where the sign of u is known.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import partial

from derivations.prover.canonical_labeling import Indices, Rational
from derivations.prover.factorization import abstract_indices, factor_polynomial, raise_to_power
from derivations.prover.polynomials import (
    ONE_POLYNOMIAL,
    Atom,
    AtomKind,
    Polynomial,
    Ring,
    accumulate_terms,
    scale_polynomial,
)


def _intern_function(
    ring: Ring,
    name: str,
    argument: Polynomial,
    rebuild: Callable[[Ring, Polynomial, Rational], Polynomial],
    kind: AtomKind = AtomKind.UNINTERPRETED,
    sign: int = 0,
) -> tuple[int, Indices]:
    """Return the atom for the function `name` of `argument`, and its indices."""
    form = abstract_indices(ring, argument)
    atom = ring.intern_atom(
        (name, form.key), lambda: Atom(kind, form.symmetries, sign, form.body, None, rebuild)
    )
    return atom, form.indices


def apply_uninterpreted(ring: Ring, name: str, argument: Polynomial) -> Polynomial:
    """Return the function `name` of `argument`. Only cos² = 1 - sin² and parity² = 1 are known."""
    atom, indices = _intern_function(
        ring,
        name,
        argument,
        lambda ring, u, e: raise_to_power(ring, apply_uninterpreted(ring, name, u), e),
    )
    if name in ("cos", "parity") and atom not in ring.rewritable_atoms:
        square = dict(ONE_POLYNOMIAL)
        if name == "cos":
            sine = apply_uninterpreted(ring, "sin", ring.atoms[atom].argument or {})
            accumulate_terms(square, ring.expand_power(sine, 2), -1)
        ring.atoms[atom].power_relation = (2, square)
        ring.rewritable_atoms.add(atom)
    return ring.build_factor(atom, indices)


def raise_absolute_value(ring: Ring, poly: Polynomial, exponent: Rational) -> Polynomial:
    """Return |`poly`| to the rational `exponent`."""
    if not poly and exponent > 0:
        return {}
    scale, factors = factor_polynomial(ring, poly)
    result = ONE_POLYNOMIAL
    for prime, multiplicity in _factor_rational(scale):
        atom = ring.intern_atom(("root", prime), partial(_create_root_atom, {(): prime}))
        result = ring.multiply_polynomials(
            result, ring.build_factor(atom, (), multiplicity * exponent)
        )
    for atom, indices, e in factors:
        result = ring.multiply_polynomials(
            result,
            ring.build_factor(
                _intern_absolute_value(ring, atom, len(indices)), indices, e * exponent
            ),
        )
    return result


def _intern_absolute_value(ring: Ring, atom_id: int, slots: int) -> int:
    atom = ring.atoms[atom_id]
    if atom.kind in (AtomKind.EXP, AtomKind.ABS):
        return atom_id
    indices = tuple(range(slots))
    identity: Polynomial = {((atom_id, indices, 1),): 1}
    square: Polynomial = {((atom_id, indices, 2),): 1}
    # |u| = ±u if the sign is known, and |u|² = u² in any case.
    power_relation = (1, scale_polynomial(identity, atom.sign)) if atom.sign else (2, square)
    absolute = Atom(
        AtomKind.ABS, atom.symmetries, 1, identity, None, raise_absolute_value, power_relation
    )
    return ring.intern_atom(("abs", atom_id, atom.sign), lambda: absolute)


def take_logarithm(ring: Ring, poly: Polynomial) -> Polynomial:
    """Return log |`poly`|."""
    scale, factors = factor_polynomial(ring, poly)
    total: Polynomial = {}
    for prime, multiplicity in _factor_rational(scale):
        accumulate_terms(
            total, _build_log_atom(ring, {(): prime}, ("prime", prime), ()), multiplicity
        )
    for atom_id, indices, exponent in factors:
        atom = ring.atoms[atom_id]
        if atom.kind in (AtomKind.EXP, AtomKind.ABS) and atom.argument is not None:
            inner = ring.rename_indices(atom.argument, dict(enumerate(indices)))
            accumulate_terms(
                total, inner if atom.kind is AtomKind.EXP else take_logarithm(ring, inner), exponent
            )
        else:
            identity: Polynomial = {((atom_id, tuple(range(len(indices))), 1),): 1}
            accumulate_terms(
                total, _build_log_atom(ring, identity, atom_id, indices, atom), exponent
            )
    return total


def _build_log_atom(
    ring: Ring, argument: Polynomial, key: object, indices: Indices, inner_atom: Atom | None = None
) -> Polynomial:
    def rebuild_power(ring: Ring, u: Polynomial, exponent: Rational) -> Polynomial:
        return raise_to_power(ring, take_logarithm(ring, u), exponent)

    symmetries = inner_atom.symmetries if inner_atom else ()
    atom = ring.intern_atom(
        ("log", key), lambda: Atom(AtomKind.LOG, symmetries, 0, argument, None, rebuild_power)
    )
    return ring.build_factor(atom, indices)


def take_exponential(ring: Ring, poly: Polynomial, multiplier: Rational = 1) -> Polynomial:
    """Return exp(`multiplier` × `poly`)."""
    result = ONE_POLYNOMIAL
    for monomial, coefficient in poly.items():
        is_atom = len(monomial) == 1 and monomial[0][2] == 1
        if is_atom and ring.atoms[monomial[0][0]].kind is AtomKind.LOG:
            atom_id, indices, _ = monomial[0]
            inner = ring.rename_indices(
                ring.atoms[atom_id].argument or {}, dict(enumerate(indices))
            )
            part = raise_absolute_value(ring, inner, coefficient * multiplier)
        else:
            part = ring.build_factor(
                *_intern_function(ring, "exp", {monomial: 1}, take_exponential, AtomKind.EXP, 1),
                coefficient * multiplier,
            )
        result = ring.multiply_polynomials(result, part)
    return result


def build_negativity_indicator(ring: Ring, poly: Polynomial) -> Polynomial:
    """Return a polynomial that is 1 where `poly` is negative and 0 where it is positive."""
    sign = ring.multiply_polynomials(
        raise_absolute_value(ring, poly, 1), raise_to_power(ring, poly, -1)
    )
    return scale_polynomial(accumulate_terms(dict(ONE_POLYNOMIAL), sign, -1), Fraction(1, 2))


def build_parity(ring: Ring, exponent: Polynomial) -> Polynomial:
    """Return (-1) to the power `exponent`, whose value must be an integer."""
    if not exponent.keys() - {()}:
        return {(): (-1) ** (int(exponent.get((), 0)) % 2)}
    return apply_uninterpreted(ring, "parity", exponent)


def _create_root_atom(prime: Polynomial) -> Atom:
    return Atom(AtomKind.ABS, (), 1, prime, None, None, (1, prime))


def _factor_rational(value: Rational) -> list[tuple[int, int]]:
    """Return the prime factors of |`value`| with multiplicities, and any cofactor above 1000."""
    factors = []
    for integer, direction in ((abs(value.numerator), 1), (value.denominator, -1)):
        for prime in range(2, min(integer, 1000) + 1):
            multiplicity = 0
            while integer % prime == 0:
                integer, multiplicity = integer // prime, multiplicity + 1
            if multiplicity:
                factors.append((prime, direction * multiplicity))
        if integer > 1:
            factors.append((integer, direction))
    return factors
