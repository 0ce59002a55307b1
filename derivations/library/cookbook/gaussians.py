"""Section 8.1."""

from sympy import Q, Rational, pi

from derivations.library.cookbook.catalogue import define_identity
from derivations.sympy_frontend.operators import (
    Gaussian,
    Grad,
    Hessian,
    det,
    exp,
    matrices,
    sizes,
    sqrt,
    tr,
    vectors,
)

n, m = sizes("n m")
x, mu, a, b = vectors("x mu a b", n)
S, T = matrices("Sigma Lambda", n, n)
A, X, B = matrices("A", n, n), matrices("X", n, m), matrices("B", n, m)
half = Rational(1, 2)
definite, both = Q.positive_definite(S), Q.positive_definite(S) & Q.positive_definite(T)
density, r = Gaussian(x, mu, S), x - mu
pulled = S.I * a + T.I * b

IDENTITIES = [
    define_identity(
        None,
        "Gaussian density",
        density,
        1 / sqrt(det(2 * pi * S)) * exp(-half * r.T * S.I * r),
        definite,
    ),
    define_identity(
        None, "gradient of a Gaussian density", Grad(density, x), -density * S.I * r, definite
    ),
    define_identity(
        None,
        "Hessian of a Gaussian density",
        Hessian(density, x),
        density * (S.I * r * r.T * S.I - S.I),
        definite,
    ),
    define_identity(
        None,
        "Gaussian density of a linear image",
        Gaussian(A * x, mu, S),
        sqrt(det(2 * pi * (A.T * S.I * A).I))
        / sqrt(det(2 * pi * S))
        * Gaussian(x, A.I * mu, (A.T * S.I * A).I),
        definite,
    ),
    define_identity(
        None,
        "completing the square",
        -half * x.T * S * x + b.T * x,
        -half * (x - S.I * b).T * S * (x - S.I * b) + half * b.T * S.I * b,
        definite,
    ),
    define_identity(
        None,
        "completing the square in a trace",
        -half * tr(X.T * S * X) + tr(B.T * X),
        -half * tr((X - S.I * B).T * S * (X - S.I * B)) + half * tr(B.T * S.I * B),
        definite,
    ),
    define_identity(
        None,
        "sum of two squared forms",
        (x - a).T * S.I * (x - a) + (x - b).T * T.I * (x - b),
        x.T * (S.I + T.I) * x - 2 * x.T * pulled + a.T * S.I * a + b.T * T.I * b,
        both,
    ),
    define_identity(
        None,
        "constant of a product of Gaussian densities",
        a.T * S.I * a + b.T * T.I * b - pulled.T * (S.I + T.I).I * pulled,
        (a - b).T * (S + T).I * (a - b),
        both,
    ),
]
