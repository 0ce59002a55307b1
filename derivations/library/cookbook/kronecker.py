"""Section 10.2."""

from derivations.library.cookbook.catalogue import define_identity
from derivations.sympy_frontend.operators import (
    det,
    kron,
    matrices,
    scalars,
    sizes,
    tr,
    vec,
    vectors,
)

n, m, p, q = sizes("n m p q")
A, X = matrices("A X", n, m)
B, C = matrices("B C", p, q)
F, G = matrices("F", m, p), matrices("G", q, n)
S, T = matrices("S", n, n), matrices("T", m, m)
a, c = vectors("a c", n)
s, t = scalars("s t")

IDENTITIES = [
    define_identity(506, "Kronecker product with a sum", kron(A, B + C), kron(A, B) + kron(A, C)),
    define_identity(
        508, "associativity of the Kronecker product", kron(A, kron(B, F)), kron(kron(A, B), F)
    ),
    define_identity(509, "Kronecker product of multiples", kron(s * A, t * B), s * t * kron(A, B)),
    define_identity(510, "transpose of a Kronecker product", kron(A, B).T, kron(A.T, B.T)),
    define_identity(511, "mixed product", kron(A, B) * kron(F, G), kron(A * F, B * G)),
    define_identity(512, "inverse of a Kronecker product", kron(S, T).I, kron(S.I, T.I)),
    define_identity(515, "trace of a Kronecker product", tr(kron(S, T)), tr(S) * tr(T)),
    define_identity(
        516, "determinant of a Kronecker product", det(kron(S, T)), det(S) ** m * det(T) ** n
    ),
    define_identity(520, "vec of a product", vec(S * X * F), kron(F.T, S) * vec(X)),
    define_identity(521, "trace as a product of vecs", tr(A.T * X), vec(A).T * vec(X)),
    define_identity(522, "vec of a sum", vec(A + X), vec(A) + vec(X)),
    define_identity(523, "vec of a multiple", vec(s * A), s * vec(A)),
    define_identity(
        524,
        "sandwich as a quadratic form in vec",
        a.T * X * T * X.T * c,
        vec(X).T * kron(T, a * c.T) * vec(X),
    ),
]
