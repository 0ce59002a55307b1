"""Read a gradient or a Jacobian off a differential that is linear in dX."""

from collections.abc import Callable, Iterator

from derivations.logic.constraint_table import ConstraintTable
from derivations.simplifier.differentials import (
    NoMatrixFormError,
    build_differential,
    compute_differential,
)
from derivations.simplifier.simplification import Simplifier
from derivations.terms.binders import Binder, open_binder
from derivations.terms.builders import build_basis_matrix, build_product, build_sum, build_term
from derivations.terms.constants import build_identity
from derivations.terms.operators import Operator
from derivations.terms.products import partition_factors
from derivations.terms.substitution import rewrite_bottom_up
from derivations.terms.term import ONE, Term

type _Operands = tuple[Term, ...]


def compute_derivative(body: Term, variable: Term, constraint_table: ConstraintTable) -> Term:
    """Return the derivative of `body` by the symbol `variable`, in denominator layout."""
    simplifier, dx = Simplifier(constraint_table), build_differential(variable, variable)
    differential = compute_differential(body, variable, simplifier)
    if variable.is_scalar:
        return simplifier.factor_term(
            rewrite_bottom_up(differential, lambda t: ONE if t is dx else t)
        )
    if body.is_scalar:
        return simplifier.factor_term(
            build_sum(list_gradient_terms(differential, variable), variable.shape)
        )
    if body.shape[1] or variable.shape[1]:
        raise NoMatrixFormError(
            "the derivative of a matrix by a vector or matrix has over two indices"
        )
    return simplifier.factor_term(_extract_jacobian(differential, dx).T)


def list_gradient_terms(differential: Term, variable: Term) -> list[Term]:
    """Return the summands of G, where the scalar `differential` is ⟨G, d(`variable`)⟩."""
    return list(_propagate_adjoint(differential, ONE, build_differential(variable, variable)))


def _propagate_adjoint(term: Term, adjoint: Term, dx: Term) -> Iterator[Term]:
    """Yield the summands of G, where ⟨`adjoint`, `term`⟩ = ⟨G, `dx`⟩."""
    if term is dx:
        yield adjoint
    elif Operator.DIFFERENTIAL not in term.operators:
        return
    elif isinstance(term, Binder) and term.operator is Operator.SUM:
        body, indices = open_binder(term, adjoint)
        yield from (
            Binder(Operator.SUM, part, *indices) for part in _propagate_adjoint(body, adjoint, dx)
        )
    elif rule := _ADJOINT_RULES.get(term.operator):
        for k, operand in enumerate(term.args):
            if Operator.DIFFERENTIAL in operand.operators:
                inner = rule(adjoint, operand, term.args[:k], term.args[k + 1 :])
                yield from _propagate_adjoint(operand, inner, dx)
    else:
        raise NoMatrixFormError(f"the gradient through {term.operator.value} has no matrix form")


def _propagate_multiply(adjoint: Term, operand: Term, before: _Operands, after: _Operands) -> Term:
    if operand.is_scalar:
        return build_term(Operator.INNER_PRODUCT, adjoint, build_product(before + after))
    (left_scalars, left), (right_scalars, right) = map(partition_factors, (before, after))
    left, right = ([matrix.T for matrix in reversed(side)] for side in (left, right))
    return build_product([*left_scalars, *right_scalars, *left, adjoint, *right])


def _propagate_entry(adjoint: Term, matrix: Term, before: _Operands, subscripts: _Operands) -> Term:
    return adjoint * build_basis_matrix(matrix, subscripts)


def _propagate_diagonal_matrix(
    adjoint: Term, vector: Term, before: _Operands, after: _Operands
) -> Term:
    column = build_term(Operator.DIAGONAL, adjoint)
    return column if vector.shape[0] else column.T


#: For a linear operator f, the h with ⟨g, f(u)⟩ = ⟨h, u⟩. Its other operands surround u.
_ADJOINT_RULES: frozendict[Operator, Callable[[Term, Term, _Operands, _Operands], Term]] = (
    frozendict(
        {
            Operator.ADD: lambda g, u, before, after: g,
            Operator.NEGATE: lambda g, u, before, after: -g,
            Operator.MULTIPLY: _propagate_multiply,
            Operator.DIVIDE: lambda g, u, before, after: g / after[0],
            Operator.TRANSPOSE: lambda g, u, before, after: g.T,
            Operator.TRACE: lambda g, u, before, after: g * build_identity(u.shape[0]),
            Operator.HADAMARD: lambda g, u, before, after: build_term(
                Operator.HADAMARD, *before, *after, g
            ),
            Operator.DIAGONAL_MATRIX: _propagate_diagonal_matrix,
            Operator.DIAGONAL: lambda g, u, before, after: build_term(Operator.DIAGONAL_MATRIX, g),
            Operator.ENTRY: _propagate_entry,
        }
    )
)


def _extract_jacobian(term: Term, dx: Term) -> Term:
    """Return J, where the column or scalar `term` is J `dx`."""
    if term is dx:
        return build_identity(dx.shape[0])
    if term.operator in (Operator.ADD, Operator.NEGATE):
        return term.with_args([_extract_jacobian(arg, dx) for arg in term.args])
    if term.operator in (Operator.SUM, Operator.DIVIDE):
        return term.with_args([_extract_jacobian(term.args[0], dx), term.args[1]])
    varying = next((arg for arg in term.args if Operator.DIFFERENTIAL in arg.operators), None)
    others = [arg for arg in term.args if arg is not varying]
    if varying and term.operator is Operator.HADAMARD:  # a ⊙ du = diag(a) du
        weights = others[0] if len(others) == 1 else term.with_args(others)
        return build_term(Operator.DIAGONAL_MATRIX, weights) * _extract_jacobian(varying, dx)
    if varying and term.operator is Operator.MULTIPLY:
        if varying.is_scalar or (varying is term.args[-1] and not varying.shape[1]):
            return build_product([*others, _extract_jacobian(varying, dx)])
    raise NoMatrixFormError("this Jacobian has no matrix form")
