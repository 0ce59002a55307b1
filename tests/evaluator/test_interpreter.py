"""The value of each operation, against NumPy and SciPy."""

import numpy as np
import pytest
from scipy import linalg, special, stats

from derivations.budget import Budget
from derivations.evaluator.interpreter import EvaluationContext, Interpreter
from derivations.evaluator.rules import EVALUATION_RULES
from derivations.terms.applications import Elementwise
from derivations.terms.builders import build_determinant, build_length, build_term, build_trace
from derivations.terms.elementwise import ELEMENTWISE_FUNCTIONS
from derivations.terms.indices import Index
from derivations.terms.operators import Operator
from derivations.terms.sizes import Size
from derivations.terms.symbols import Symbol
from derivations.terms.term import HALF, Number
from numeric import DOUBLE, Precise, Undefined, sample

n, m = (Size("n"),), (Size("m"),)
A, S, U = Symbol("A", (n, n)), Symbol("S", (n, n)), Symbol("U", (n, m))
x, y, z = Symbol("x", (n, ())), Symbol("y", (n, ())), Symbol("z", (n, ()), m)
i, j, k = Index("i", Size("n")), Index("j", Size("n")), Index("k", Size("m"))
POINT = {s: sample((3, 1), seed=repr(s)) for s in (x, y)}
POINT |= {s: sample((3, 3), seed=repr(s)) for s in (A, A.differential)}
POINT |= {S: sample((3, 3), "positive definite"), U: sample((3, 4)), z: sample((4, 3))}
a, s, u, xs, ys, zs = (POINT[name] for name in (A, S, U, x, y, z))
inverse = np.linalg.inv(a)

VALUES = [
    (x.T * A * y - 2, xs.T @ a @ ys - 2),
    (A**-2 / 4, inverse @ inverse / 4),
    (S**HALF, linalg.sqrtm(s)),
    (build_trace(A) * build_determinant(A), np.trace(a) * np.linalg.det(a)),
    (build_term(Operator.NORM, U), np.linalg.norm(u)),
    (build_term(Operator.HADAMARD, A, S), a * s),
    (build_term(Operator.KRONECKER, A, U), np.kron(a, u)),
    (build_term(Operator.VEC, U), u.reshape(-1, 1, order="F")),
    (build_term(Operator.DIAGONAL_MATRIX, build_term(Operator.DIAGONAL, A)), np.diag(np.diag(a))),
    (build_term(Operator.SOFTMAX, x), special.softmax(xs)),
    (Elementwise("sigmoid", U), special.expit(u)),
    (
        build_term(Operator.GAUSSIAN, x, y, S),
        stats.multivariate_normal(ys.ravel(), s).pdf(xs.ravel()),
    ),
    (build_term(Operator.ENTRY, U, Number(2), Number(4)), u[1, 3]),
    (build_term(Operator.TABLE, build_term(Operator.ENTRY, U, i, k), k, i), u.T),
    (
        build_term(
            Operator.SUM, build_term(Operator.MEMBER, z, k) * build_term(Operator.MEMBER, z, k).T, k
        ),
        zs.T @ zs,
    ),
    (
        build_term(
            Operator.SUM, build_term(Operator.SUM, build_term(Operator.LESS_THAN, i, j), i), j
        ),
        3,
    ),
    (build_term(Operator.SUM, x, k), 4 * xs),
    (build_term(Operator.PRODUCT, build_term(Operator.ENTRY, x, i), i), xs.prod()),
    (build_term(Operator.GRADIENT, build_determinant(A), A), np.linalg.det(a) * inverse.T),
    (build_term(Operator.GRADIENT, U.T * x, x), u),
    (build_term(Operator.GRADIENT, build_term(Operator.GRADIENT, x.T * A * x, x), x), a + a.T),
    (build_term(Operator.DIFFERENTIAL, A.I, A), -inverse @ POINT[A.differential] @ inverse),
    (build_term(Operator.AT, build_term(Operator.GRADIENT, x.T * x, x), x, y), 2 * ys),
]


def evaluate_term(term, arithmetic=DOUBLE):
    with arithmetic.active():
        values = {name: arithmetic.array(array) for name, array in POINT.items()}
        return (
            Interpreter(
                EvaluationContext(EVALUATION_RULES, arithmetic, {"n": 3, "m": 4}, Budget()), values
            )
            .evaluate_term(term)
            .astype(float)
        )


@pytest.mark.parametrize("arithmetic", [DOUBLE, Precise()], ids=["double", "precise"])
@pytest.mark.parametrize(("term", "expected"), VALUES, ids=[repr(term) for term, _ in VALUES])
def test_each_operator_matches_numpy(term, expected, arithmetic):
    np.testing.assert_allclose(
        evaluate_term(term, arithmetic), np.atleast_2d(expected), atol=1e-9, strict=False
    )


@pytest.mark.parametrize("name", ELEMENTWISE_FUNCTIONS)
def test_the_columns_of_the_function_table_agree(name):
    t, row = Symbol("t"), ELEMENTWISE_FUNCTIONS[name]

    def evaluate_at_point(term):
        return evaluate_term(build_term(Operator.AT, term, t, Number(7) / 10))

    assert np.allclose(
        evaluate_at_point(build_term(Operator.GRADIENT, Elementwise(name, t), t)),
        evaluate_at_point(row.derivative(t)),
    )
    assert not row.definition or np.allclose(
        evaluate_at_point(Elementwise(name, t)), evaluate_at_point(row.definition(t))
    )


@pytest.mark.parametrize(
    "term",
    [
        build_term(Operator.ENTRY, x, Number(4)),
        build_term(Operator.ENTRY, x, Number(3) / 2),
        build_term(Operator.SUM, build_term(Operator.ENTRY, x, i**2), i),
        build_term(Operator.SUM, build_term(Operator.MEMBER, build_length(n), i), i),
    ],
)
def test_a_subscript_that_does_not_exist_is_undefined(term):
    with pytest.raises(Undefined):
        evaluate_term(term)
