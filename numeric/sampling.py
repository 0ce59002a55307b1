"""Random matrices with properties.

`draw_parameters` gives unconstrained numbers, and `apply_constraints` maps them to a matrix with
the properties. The map runs in either arithmetic, so a property holds to the last digit, and a
root finder may move the parameters freely.
"""

from collections.abc import Callable
from fractions import Fraction
from math import prod
from random import Random
from typing import NamedTuple

import numpy as np

from numeric.arithmetic import DOUBLE, Arithmetic, Array, sum_entries, transpose_matrices


class Constraints(NamedTuple):
    """The names of the properties of a matrix, and exclusive bounds on every entry."""

    properties: frozenset[str] = frozenset()
    lower_bound: Fraction | None = None
    upper_bound: Fraction | None = None


_ENTRYWISE = frozenset({"diagonal", "upper triangular", "lower triangular"})
_DISCRETE = frozenset({"zero or one", "plus or minus one", "one-hot"})
_IMPLICATIONS = frozendict(
    {
        "diagonal": ("symmetric", "upper triangular", "lower triangular"),
        "positive definite": ("symmetric", "positive determinant"),
        "orthogonal": ("orthonormal columns", "orthonormal rows"),
        "one-hot": ("sums to one", "zero or one", "unit norm"),
    }
)


def draw_parameters(random: Random, shape: tuple[int, ...], constraints: Constraints) -> Array:
    """Draw a well-conditioned array of `shape` for `constraints`, with entries of either sign."""
    values = [random.choice((-1, 1)) * random.uniform(0.4, 1.6) for _ in range(prod(shape))]
    parameters = np.reshape(values, shape)
    is_bounded = constraints.lower_bound is not None or constraints.upper_bound is not None
    if min(shape[-2:]) > 1 and not is_bounded and not constraints.properties & _ENTRYWISE:
        left, spectrum, right = np.linalg.svd(parameters, full_matrices=False)
        spectrum = np.reshape([random.uniform(0.6, 1.6) for _ in spectrum.flat], spectrum.shape)
        parameters = (left * spectrum[..., None, :]) @ right
    return parameters.round(6)  # The last digits of a factorisation differ between machines.


def draw_small_integers(random: Random, shape: tuple[int, ...]) -> Array:
    """Draw an array of `shape` with single-digit entries. A square matrix is invertible."""
    digits = (1, 2, 1, -1, 2, 3) if min(shape[-2:]) == 1 else (1, 0, 1, 2, 0, -1)
    while True:
        parameters = np.reshape([float(random.choice(digits)) for _ in range(prod(shape))], shape)
        if shape[-1] != shape[-2] or abs(np.linalg.det(parameters)).min() > 0.5:
            return parameters


def apply_constraints(
    parameters: Array, constraints: Constraints, arithmetic: Arithmetic = DOUBLE
) -> Array:
    """Map the unconstrained `parameters` to a value in `arithmetic` that meets `constraints`."""
    value = (
        parameters
        if constraints.properties & _DISCRETE
        else _apply_bounds(parameters, constraints, arithmetic)
    )
    for required, construct in _CONSTRUCTIONS:
        if required <= constraints.properties:
            return construct(value, arithmetic)
    return value


def can_satisfy(properties: frozenset[str]) -> bool:
    """Return whether `apply_constraints` meets all of `properties` together."""
    row = next(
        (required for required, _ in _CONSTRUCTIONS if required <= properties), frozenset[str]()
    )
    return properties & PROPERTIES <= row.union(*(_IMPLICATIONS.get(name, ()) for name in row))


def sample(shape: tuple[int, int], *properties: str, seed: int | str = 0) -> Array:
    """Return a well-conditioned random matrix of `shape` with `properties`, fixed by `seed`."""
    if unknown := set(properties) - PROPERTIES:
        raise ValueError(f"unknown property {min(unknown)!r}; expected one of {sorted(PROPERTIES)}")
    constraints = Constraints(frozenset(properties))
    if not can_satisfy(constraints.properties):
        raise ValueError(f"no sampler for a matrix that is {' and '.join(properties)}")
    return apply_constraints(draw_parameters(Random(seed), shape, constraints), constraints)


def _apply_bounds(parameters: Array, constraints: Constraints, arithmetic: Arithmetic) -> Array:
    lower_bound, upper_bound = (
        b if b is None else arithmetic.number(b)
        for b in (constraints.lower_bound, constraints.upper_bound)
    )
    value: Array = parameters
    if lower_bound is not None and upper_bound is not None:
        value = lower_bound + (upper_bound - lower_bound) * parameters * parameters / (
            1 + parameters * parameters
        )
    elif lower_bound is not None:
        value = lower_bound + abs(parameters)
    elif upper_bound is not None:
        value = upper_bound - abs(parameters)
    return value


def _orthonormalize_vectors(parameters: Array, arithmetic: Arithmetic) -> Array:
    """Run Gram-Schmidt on the columns of `parameters`, or on the rows if it is wide."""
    if parameters.shape[-2] < parameters.shape[-1]:
        return transpose_matrices(
            _orthonormalize_vectors(transpose_matrices(parameters), arithmetic)
        )
    columns: list[Array] = []
    for k in range(parameters.shape[-1]):
        column = parameters[..., k : k + 1]
        for previous in columns:
            column = column - previous * (transpose_matrices(previous) @ column)
        columns.append(column / arithmetic.sqrt(transpose_matrices(column) @ column))
    return np.concatenate(columns, axis=-1)


def _build_from_eigenvectors(
    basis: Array, arithmetic: Arithmetic, other_eigenvalue: int = 0
) -> Array:
    """Return a matrix with eigenvectors `basis`, and eigenvalues 1 and `other_eigenvalue`.

    The signs in the first row of `basis` decide the multiplicities.
    """
    spectrum = np.where(basis[..., :1, :] > 0, 1.0, other_eigenvalue)
    spectrum[..., -1], spectrum[..., 0] = other_eigenvalue, 1
    result: Array = (basis * arithmetic.array(spectrum)) @ arithmetic.inverse(basis)
    return result


def _make_masker(mask: Callable[[Array], Array]) -> Callable[[Array, Arithmetic], Array]:
    return lambda parameters, arithmetic: (
        parameters * arithmetic.array(mask(np.ones(parameters.shape[-2:])))
    )


def _compute_signs(parameters: Array, arithmetic: Arithmetic) -> Array:
    return arithmetic.array(np.where(parameters < 0, -1.0, 1.0))


def _compute_even_signs(parameters: Array, arithmetic: Arithmetic) -> Array:
    """Return the signs of the first row of `parameters`, adjusted so that their product is 1."""
    signs = _compute_signs(parameters[..., :1, :], arithmetic)
    signs[..., 0] *= signs.prod(axis=-1)
    return signs


def _build_one_hot(parameters: Array, arithmetic: Arithmetic) -> Array:
    return arithmetic.identity(parameters.shape[-2])[parameters.argmax(axis=-2)[..., 0], :, None]


def _make_determinant_positive(parameters: Array, arithmetic: Arithmetic) -> Array:
    first_row = parameters[..., :1, :] * _compute_signs(arithmetic.det(parameters), arithmetic)
    return np.concatenate([first_row, parameters[..., 1:, :]], axis=-2)


# The first row whose properties all hold is used.
_CONSTRUCTIONS_BY_NAME: dict[str, Callable[[Array, Arithmetic], Array]] = {
    "diagonal+positive definite": lambda parameters, arithmetic: (
        abs(parameters) * arithmetic.identity(parameters.shape[-1])
    ),
    "diagonal+positive determinant": lambda parameters, arithmetic: _make_determinant_positive(
        parameters * arithmetic.identity(parameters.shape[-1]), arithmetic
    ),
    "diagonal": _make_masker(lambda ones: np.eye(*ones.shape)),
    "upper triangular": _make_masker(np.triu),
    "lower triangular": _make_masker(np.tril),
    "idempotent+symmetric": lambda parameters, arithmetic: _build_from_eigenvectors(
        _orthonormalize_vectors(parameters, arithmetic), arithmetic
    ),
    "idempotent": _build_from_eigenvectors,
    "orthogonal+symmetric": lambda parameters, arithmetic: _build_from_eigenvectors(
        _orthonormalize_vectors(parameters, arithmetic), arithmetic, -1
    ),
    "orthogonal+positive determinant": lambda parameters, arithmetic: _make_determinant_positive(
        _orthonormalize_vectors(parameters, arithmetic), arithmetic
    ),
    "orthogonal": _orthonormalize_vectors,
    "orthonormal columns": _orthonormalize_vectors,
    "orthonormal rows": _orthonormalize_vectors,
    "positive definite": lambda parameters, arithmetic: parameters @ transpose_matrices(parameters),
    "symmetric+positive determinant": lambda parameters, arithmetic: (
        (parameters * _compute_even_signs(parameters, arithmetic)) @ transpose_matrices(parameters)
    ),
    "symmetric": lambda parameters, arithmetic: (
        (parameters * _compute_signs(parameters[..., :1, :], arithmetic))
        @ transpose_matrices(parameters)
    ),
    "skew": lambda parameters, arithmetic: parameters - transpose_matrices(parameters),
    "positive determinant": _make_determinant_positive,
    "one-hot": _build_one_hot,
    "zero or one+sums to one": _build_one_hot,
    "zero or one": lambda parameters, arithmetic: (1 + _compute_signs(parameters, arithmetic)) / 2,
    "plus or minus one": _compute_signs,
    "unit norm": lambda parameters, arithmetic: (
        parameters / arithmetic.sqrt(sum_entries(parameters * parameters))
    ),
    "sums to one": lambda parameters, arithmetic: parameters / sum_entries(parameters),
    "sums to zero": lambda parameters, arithmetic: (
        parameters - sum_entries(parameters) / (parameters.shape[-1] * parameters.shape[-2])
    ),
}
_CONSTRUCTIONS = [
    (frozenset(properties.split("+")), construct)
    for properties, construct in _CONSTRUCTIONS_BY_NAME.items()
]
PROPERTIES = frozenset(name for properties, _ in _CONSTRUCTIONS for name in properties)
