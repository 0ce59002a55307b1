"""Move a model to a nearby one at which the premises of a goal hold."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

import numpy as np

from derivations.evaluator.model import Model, System
from derivations.logic.constraint_table import ConstraintTable
from derivations.logic.properties import Property
from derivations.terms.operators import Operator
from derivations.terms.symbols import Symbol
from derivations.terms.term import Term
from derivations.terms.traversal import list_free_symbols, traverse_preorder
from numeric.arithmetic import DOUBLE, Array
from numeric.roots import RootNotFoundError, find_root
from numeric.sampling import Constraints, apply_constraints

_MAX_UNKNOWN_COUNT = 600
#: The singular values of an unknown at a solution that is neither degenerate nor divergent.
_MIN_SINGULAR_VALUE, _MAX_SINGULAR_VALUE = 1e-3, 300


def solve_constraints(model: Model, premises: Sequence[Term]) -> Model:
    """Return a model near `model` at which `premises` are zero, or raise `RootNotFoundError`."""
    for system in _iter_systems(premises, model.constraint_table):
        start = np.concatenate([model.parameters[symbol].ravel() for symbol in system.unknowns])
        if len(start) > _MAX_UNKNOWN_COUNT:
            continue
        with (
            DOUBLE.active(),
            np.errstate(under="ignore"),
            suppress(ArithmeticError, np.linalg.LinAlgError),
        ):
            root = find_root(partial(model.compute_residuals, system), start)
            solved = model.unpack_parameters(system, root.point).items()
            if all(_is_generic(x, model.constraint_table.get_constraints(s)) for s, x in solved):
                return model._replace(solution=(system, root))
    raise RootNotFoundError


def list_inverted_symbols(premises: Sequence[Term]) -> list[Symbol]:
    """Return up to two matrices whose inverse or determinant is in a premise of their own shape."""
    symbols: list[Symbol] = []
    inverting = (Operator.INVERSE, Operator.DETERMINANT, Operator.GAUSSIAN)
    for premise in (premise for premise in premises if all(premise.shape)):
        subterms = list(traverse_preorder(premise))
        for matrix in (t.args[-1] for t in subterms if t.operator in inverting):
            # A derivative by S may be evaluated at the estimate of S.
            values = [
                t.args[2] for t in subterms if t.operator is Operator.AT and t.args[1] is matrix
            ]
            symbols += [
                s
                for s in (*values, matrix)
                if isinstance(s, Symbol) and s in premise.free_symbols and s.shape == premise.shape
            ]
    return list(dict.fromkeys(symbols))[:2]


def _iter_systems(premises: Sequence[Term], constraint_table: ConstraintTable) -> Iterator[System]:
    """Yield systems equivalent to `premises`, in descending order of their chance to converge."""
    # S⁻¹ - S⁻¹ R S⁻¹ tends to zero as S grows, so Newton's method diverges. S - R does not.
    for s in list_inverted_symbols(premises):
        yield System([s * p * s if p.shape == s.shape else p for p in premises], (s,))
        yield System([s * p if p.shape == s.shape else p for p in premises], (s,))
    # Fewer unknowns are cheaper, and less likely to converge to a singular matrix.
    symbols = list_free_symbols(*premises)
    unconstrained = [s for s in symbols if not constraint_table.get_constraints(s).properties]
    non_matrices = [s for s in unconstrained if not all(s.shape)]
    vectors = [s for s in non_matrices if not s.family and not s.is_scalar]
    groups = filter(None, (vectors, non_matrices, unconstrained, symbols))
    yield from (System(premises, unknowns) for unknowns in dict.fromkeys(map(tuple, groups)))


def _is_generic(parameters: Array, constraints: Constraints) -> bool:
    """Return whether the value has full rank; a degenerate one would satisfy false claims too."""
    is_singular = constraints.properties & {Property.SKEW, Property.IDEMPOTENT}
    value = parameters if is_singular else apply_constraints(parameters, constraints)
    spectrum = np.linalg.svd(value, compute_uv=False)
    return bool(spectrum.min() > _MIN_SINGULAR_VALUE and spectrum.max() < _MAX_SINGULAR_VALUE)
