"""Section 3."""

from sympy import Q

from derivations.library.cookbook.catalogue import define_identity
from derivations.sympy_frontend.assumptions import has
from derivations.sympy_frontend.operators import identity, matrices, sizes, vectors

n, m = sizes("n m")
A, B, P = matrices("A B P", n, n)
C, R = matrices("C R", m, m)
U, V = matrices("U", n, m), matrices("V", m, n)
b, c = vectors("b c", n)
I, small = identity(n), identity(m)
tall, pseudoinverse = has(U, "full column rank"), (U.T * U).I * U.T

IDENTITIES = [
    define_identity(145, "definition of the inverse", A * A.I, I),
    define_identity(
        156,
        "Woodbury identity",
        (A + U * C * U.T).I,
        A.I - A.I * U * (C.I + U.T * A.I * U).I * U.T * A.I,
    ),
    define_identity(
        157,
        "Woodbury identity with two outer factors",
        (A + U * C * V).I,
        A.I - A.I * U * (C.I + V * A.I * U).I * V * A.I,
    ),
    define_identity(
        158,
        "two forms of a gain",
        (P.I + V.T * R.I * V).I * V.T * R.I,
        P * V.T * (V * P * V.T + R).I,
        Q.positive_definite(P),
        Q.positive_definite(R),
    ),
    define_identity(
        159, "Kailath variant", (A + U * V).I, A.I - A.I * U * (small + V * A.I * U).I * V * A.I
    ),
    define_identity(
        160,
        "Sherman-Morrison formula",
        (A + b * c.T).I,
        A.I - (A.I * b * c.T * A.I) / (1 + c.T * A.I * b),
    ),
    define_identity(161, "inverse of a shifted inverse", (I + A.I).I, A * (A + I).I),
    define_identity(
        162,
        "push-through with a Gram update",
        (A + U * U.T).I * U,
        A.I * U * (small + U.T * A.I * U).I,
    ),
    define_identity(163, "parallel sum", (A.I + B.I).I, A * (A + B).I * B),
    define_identity(
        164, "symmetry of the parallel sum", A - A * (A + B).I * A, B - B * (A + B).I * B
    ),
    define_identity(165, "sum of inverses", A.I + B.I, A.I * (A + B) * B.I),
    define_identity(
        166, "inverse of a shifted product", (I + U * V).I, I - U * (small + V * U).I * V
    ),
    define_identity(167, "push-through identity", (I + U * V).I * U, U * (small + V * U).I),
    define_identity(None, "pseudoinverse as a left inverse", pseudoinverse * U, small, tall),
    define_identity(
        None, "pseudoinverse as a projection", (U * pseudoinverse) ** 2, U * pseudoinverse, tall
    ),
]
