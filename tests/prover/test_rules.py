"""Each rule of the prover, without the numeric check: a true case, and a near miss."""

from dataclasses import replace

import pytest
import sympy as sp
from sympy import Q

from derivations import (
    At,
    Differential,
    Family,
    Gaussian,
    Grad,
    Hessian,
    Jacobian,
    Product,
    Sum,
    delta,
    det,
    diag,
    exp,
    hadamard,
    has,
    identity,
    indices,
    kron,
    log,
    matrices,
    norm,
    ones,
    scalars,
    sigmoid,
    sizes,
    softmax,
    sqrt,
    tanh,
    tr,
    unit,
    vec,
    vectors,
)
from derivations.budget import STEP_LIMIT, Budget
from derivations.logic.goals import Goal, Unknown, UnknownCause
from derivations.logic.propositions import Equality, HasProperty
from derivations.prover.theorem import Theorem, prove_goal
from derivations.sympy_frontend.assumptions import convert_assumption
from derivations.sympy_frontend.to_terms import TermConverter
from derivations.terms.builders import build_length, build_term
from derivations.terms.constants import build_zero
from derivations.terms.indices import Index
from derivations.terms.operators import Operator
from derivations.terms.sizes import Size
from derivations.terms.symbols import Symbol
from derivations.terms.term import ONE, ZERO

n, m, N = sizes("n m N")
A, B, C = matrices("A B C", n, n)
U, V, F = matrices("U", n, m), matrices("V", m, n), matrices("F", 2, 2)
x, y = vectors("x y", n)
a, b = scalars("a b")
(i, j), (k, l) = indices("i j", n), indices("k l", N)
w, z = Family("w", N), Family("z", N, n)
pair, r = Family("c", 2), indices("r", 2)
I, J, one, dA, half = identity(n), identity(m), ones(n), Differential(A), sp.S.Half
S, p = (I + U * V).I, softmax(x)

#: The left side, a true right side, and a false one.
IDENTITIES = {
    "transpose": ((A * B).T, B.T * A.T, A.T * B.T),
    "expansion": ((A + B) ** 2, A * A + A * B + B * A + B * B, A * A + 2 * A * B + B * B),
    "cyclic trace": (tr(A * B * C), tr(C * A * B), tr(B * A * C)),
    "scalar product": (x.T * A * y, tr(A * y * x.T), tr(A * x * y.T)),
    "size": (tr(I), n, m),
    "entry": ((A * B)[i, i], Sum(A[i, j] * B[j, i], j), Sum(A[i, j] * B[i, j], j)),
    "delta": (Sum(delta(i, j) * x[j], j), x[i], Sum(x[j], j)),
    "unit vector": (unit(i).T * A * unit(j), A[i, j], A[j, i]),
    "constant sum": (Sum(z[k] - x, k), Sum(z[k], k) - N * x, Sum(z[k], k) - x),
    "square of a sum": (Sum(w[k], k) ** 2, Sum(Sum(w[k] * w[l], k), l), Sum(w[k] ** 2, k)),
    "product": (Product(a * exp(w[k]), k), a**N * exp(Sum(w[k], k)), a * exp(Sum(w[k], k))),
    "hadamard": (hadamard(A, x * y.T), diag(x) * A * diag(y), diag(y) * A * diag(x)),
    "diagonal": (diag(A * B.T), hadamard(A, B) * one, hadamard(A, B.T) * one),
    "kronecker": (kron(A, B) * kron(C, A), kron(A * C, B * A), kron(B * A, A * C)),
    "vec": (vec(A * B * C), kron(C.T, A) * vec(B), kron(C, A) * vec(B)),
    "inverse of a product": ((A * B).I, B.I * A.I, A.I * B.I),
    "inverse of a kronecker product": (kron(A, B).I, kron(A.I, B.I), kron(B.I, A.I)),
    "inverse of a diagonal": (diag(x).I * x, one, x),
    "left inverse": ((U.T * U).I * U.T * U, J, U.T * U),
    "resolvent": (A.I - B.I, A.I * (B - A) * B.I, A.I * (A - B) * B.I),
    "push-through": (S * U, U * (J + V * U).I, U * (J - V * U).I),
    "woodbury": (S, I - U * (J + V * U).I * V, I + U * (J + V * U).I * V),
    "sherman-morrison": ((I + x * y.T).I * x, x / (1 + y.T * x), x / (1 - y.T * x)),
    "determinant of a product": (det(A * B.I), det(A) / det(B), det(A) * det(B)),
    "determinant of a multiple": (det(a * A), a**n * det(A), a * det(A)),
    "sign of a determinant": (det(-A), (-1) ** n * det(A), det(A)),
    "determinant of a diagonal": (det(diag(x)), Product(x[i], i), Sum(x[i], i)),
    "sylvester": (det(I + U * V), det(J + V * U), det(J - V * U)),
    "determinant lemma": (det(A + x * y.T) / det(A), 1 + y.T * A.I * x, 1 + x.T * A.I * y),
    "fixed size": (2 * det(F), tr(F) ** 2 - tr(F * F), tr(F) ** 2 - tr(F * F.T)),
    "fixed sum": (Sum(pair[r], r), pair[0] + pair[1], 2 * pair[0]),
    "matrix root": (A**half * A**half, A, A.T),
    "fractions": (1 / a + 1 / (a + b), (2 * a + b) / (a * (a + b)), 2 / (2 * a + b)),
    "root": (sqrt(a**2), sp.Abs(a), a),
    "surd": (sqrt(8 * a), 2 * sqrt(2) * sqrt(a), 4 * sqrt(a)),
    "logarithm": (log(a**2 * exp(b)), 2 * log(sp.Abs(a)) + b, log(sp.Abs(a)) + b),
    "exponential": (exp(a + b), exp(a) * exp(b), exp(a) + exp(b)),
    "circle": (sp.cos(a) ** 2, 1 - sp.sin(a) ** 2, 1 + sp.sin(a) ** 2),
    "sigmoid": (sigmoid(-a), 1 - sigmoid(a), -sigmoid(a)),
    "norm": (norm(a * x), sp.Abs(a) * norm(x), a * norm(x)),
    "density": (Gaussian(x, y, A), Gaussian(y, x, A), Gaussian(x, -y, A)),
    "quadratic form": (Grad(x.T * A * x, x), (A + A.T) * x, 2 * A * x),
    "log det": (Grad(log(det(A)), A), A.I.T, A.I),
    "matrix power": (Grad(tr(A**3), A), 3 * (A * A).T, 3 * A * A),
    "variable exponent": (Grad(a**b, b), a**b * log(a), b * a ** (b - 1)),
    "quotient rule": (Grad(a / (a + b), a), b / (a + b) ** 2, -b / (a + b) ** 2),
    "chain rule": (Grad(tanh(a * b), a), b * (1 - tanh(a * b) ** 2), 1 - tanh(a * b) ** 2),
    "derivative under two sums": (
        Grad(norm(V * tanh(x)) ** 2, x),
        2 * hadamard(one - hadamard(tanh(x), tanh(x)), V.T * V * tanh(x)),
        2 * hadamard(one - tanh(x), V.T * V * tanh(x)),
    ),
    "by a member": (Grad(Sum(w[k] ** 2, k), w[l]), 2 * w[l], 2 * Sum(w[k], k)),
    "by an entry": (Grad(tr(A * B), A[i, j]), B[j, i], B[i, j]),
    "jacobian": (Jacobian(A * x, x), A, A.T),
    "softmax": (Jacobian(p, x), diag(p) - p * p.T, diag(p) + p * p.T),
    "hessian": (Hessian(norm(V * x) ** 2, x), 2 * V.T * V, V.T * V),
    "differential": (Differential(A.I, A), -A.I * dA * A.I, -A.I * A.I * dA),
    "at a point": (At(Grad(a**2, a), {a: b}), 2 * b, 2 * a),
}
#: Equal with the hypothesis, and not without it.
CONDITIONAL = {
    "symmetric": (Grad(x.T * A * x, x), 2 * A * x, Q.symmetric(A)),
    "symmetric inverse": (A.I.T, A.I, Q.positive_definite(A)),
    "skew": (x.T * A * x, 0, has(A, "skew")),
    "diagonal": (A * diag(x), diag(x) * A, Q.diagonal(A)),
    "orthogonal": (A.I, A.T, Q.orthogonal(A)),
    "orthogonal determinant": (det(A) ** 2, 1, Q.orthogonal(A)),
    "orthonormal columns": (U.T * U, J, has(U, "orthonormal columns")),
    "orthonormal rows": (V * V.T, J, has(V, "orthonormal rows")),
    "idempotent": ((I - A) ** 2, I - A, has(A, "idempotent")),
    "unit norm": (x * x.T * x, x, has(x, "unit norm")),
    "sums to one": (Sum(w[k] * a, k), a, has(w, "sums to one")),
    "sums to zero": (one.T * x, 0, has(x, "sums to zero")),
    "zero or one": (a**2, a, has(a, "zero or one")),
    "plus or minus one": (a**3, a, has(a, "plus or minus one")),
    "positive": (sqrt(a**2), a, a > 0),
    "negative": (sqrt(a**2), -a, a < 0),
}


def prove_sympy(lhs, rhs, *assumptions, premises=(), work=STEP_LIMIT):
    """Run the prover on SymPy expressions. Each of `premises` is assumed to be zero."""
    converter = TermConverter([lhs, rhs])
    constraints = [c for a in assumptions for c in convert_assumption(a, converter)]
    left, right, *zeros = map(converter.convert_expression, (lhs, rhs, *premises))
    assert not (left - right).shape_error
    equalities = [Equality(term, build_zero(term.shape)) for term in zeros]
    return prove_goal(Goal((*constraints, *equalities), Equality(left, right)), Budget(work))


def is_proved(*arguments, **options):
    return isinstance(prove_sympy(*arguments, **options), Theorem)


@pytest.mark.parametrize("name", IDENTITIES)
def test_identity(name):
    lhs, true, false = IDENTITIES[name]
    assert is_proved(lhs, true)
    assert not is_proved(lhs, false)


@pytest.mark.parametrize("name", CONDITIONAL)
def test_hypothesis(name):
    lhs, rhs, hypothesis = CONDITIONAL[name]
    assert is_proved(lhs, rhs, hypothesis)
    assert not is_proved(lhs, rhs)


def test_orthonormal_columns_are_not_orthonormal_rows():
    assert not is_proved(U * U.T, I, has(U, "orthonormal columns"))


def test_a_premise_is_used_and_nothing_more():
    assert is_proved(x, A.I * y, premises=[A * x - y])
    assert not is_proved(x, A.I.T * y, premises=[A * x - y])
    assert not is_proved(x, A.I * y)


def test_an_identity_of_small_matrices_is_not_proved_for_all_sizes():
    assert not is_proved(2 * det(A), tr(A) ** 2 - tr(A * A))


def test_a_subscript_computed_from_an_index_is_not_a_constant():
    dimension = (Size("n"),)
    index = Index("i", *dimension)
    entry = build_term(Operator.ENTRY, Symbol("x", (dimension, ())), index**2)
    conclusion = Equality(build_term(Operator.SUM, entry, index), build_length(dimension) * entry)
    assert isinstance(prove_goal(Goal((), conclusion), Budget()), Unknown)


def test_a_proof_stops_when_its_budget_is_exceeded():
    lhs, rhs, _ = IDENTITIES["expansion"]
    assert prove_sympy(lhs, rhs, work=10).cause is UnknownCause.RESOURCE_LIMIT


def test_a_theorem_lists_the_premises_only_if_it_needs_them():
    needed = prove_sympy(x, A.I * y, Q.symmetric(A), premises=[A * x - y])
    unneeded = prove_sympy(A.T, A, Q.symmetric(A), premises=[A * x - y])
    assert list(map(type, needed.hypotheses)) == [HasProperty, Equality]
    assert list(map(type, unneeded.hypotheses)) == [HasProperty]


def test_only_the_prover_constructs_a_theorem():
    theorem = prove_sympy(A.T.T, A)
    with pytest.raises(TypeError, match="prove_goal"):
        Theorem((), theorem.conclusion, "")
    with pytest.raises(TypeError, match="prove_goal"):
        replace(theorem, conclusion=Equality(ZERO, ONE))
    with pytest.raises(AttributeError):
        theorem.hypotheses = ()
