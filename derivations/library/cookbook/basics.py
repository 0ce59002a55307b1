"""Section 1."""

from derivations.library.cookbook.catalogue import define_identity
from derivations.sympy_frontend.operators import (
    Sum,
    det,
    identity,
    indices,
    matrices,
    scalars,
    sizes,
    tr,
    vectors,
)

n, m, p, q = sizes("n m p q")
i = indices("i", n)
A, B, C = matrices("A B C", n, n)
U, W = matrices("U W", n, m)
V, Y, Z = matrices("V", m, n), matrices("Y", m, p), matrices("Z", p, n)
u, v = vectors("u v", n)
c = scalars("c")
I = identity(n)
F, G, H = matrices("F", 2, 2), matrices("G", 3, 3), matrices("H", 4, 4)

IDENTITIES = [
    define_identity(1, "inverse of a product", (A * B).I, B.I * A.I),
    define_identity(2, "inverse of a longer product", (A * B * C).I, C.I * B.I * A.I),
    define_identity(3, "inverse of a transpose", A.T.I, A.I.T),
    define_identity(4, "transpose of a sum", (U + W).T, U.T + W.T),
    define_identity(5, "transpose of a product", (U * Y).T, Y.T * U.T),
    define_identity(6, "transpose of a longer product", (U * Y * Z).T, Z.T * Y.T * U.T),
    define_identity(11, "trace by entries", tr(A), Sum(A[i, i], i)),
    define_identity(13, "trace of a transpose", tr(A), tr(A.T)),
    define_identity(14, "trace of a product", tr(U * V), tr(V * U)),
    define_identity(15, "trace of a sum", tr(A + B), tr(A) + tr(B)),
    define_identity(16, "cyclic trace", tr(U * Y * Z), tr(Y * Z * U)),
    define_identity(17, "trace of an outer product", u.T * u, tr(u * u.T)),
    define_identity(19, "determinant of a multiple", det(c * A), c**n * det(A)),
    define_identity(20, "determinant of a transpose", det(A.T), det(A)),
    define_identity(21, "determinant of a product", det(A * B), det(A) * det(B)),
    define_identity(22, "determinant of an inverse", det(A.I), 1 / det(A)),
    define_identity(23, "determinant of a power", det(A**q), det(A) ** q),
    define_identity(24, "determinant of a rank-one update", det(I + u * v.T), 1 + u.T * v),
    define_identity(
        25, "shifted determinant in two dimensions", det(identity(2) + F), 1 + det(F) + tr(F)
    ),
    define_identity(
        26,
        "shifted determinant in three dimensions",
        det(identity(3) + G),
        1 + det(G) + tr(G) + tr(G) ** 2 / 2 - tr(G**2) / 2,
    ),
    define_identity(
        27,
        "shifted determinant in four dimensions",
        det(identity(4) + H),
        1
        + det(H)
        + tr(H)
        + tr(H) ** 2 / 2
        - tr(H**2) / 2
        + tr(H) ** 3 / 6
        - tr(H) * tr(H**2) / 2
        + tr(H**3) / 3,
    ),
    define_identity(
        29, "determinant in two dimensions", det(F), F[0, 0] * F[1, 1] - F[0, 1] * F[1, 0]
    ),
    define_identity(30, "trace in two dimensions", tr(F), F[0, 0] + F[1, 1]),
]
