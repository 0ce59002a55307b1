"""Section 2."""

from sympy import Q

from derivations.library.cookbook.catalogue import define_identity
from derivations.sympy_frontend.assumptions import has
from derivations.sympy_frontend.operators import (
    Differential,
    Grad,
    Hessian,
    Jacobian,
    Sum,
    delta,
    det,
    diag,
    hadamard,
    identity,
    indices,
    kron,
    log,
    matrices,
    norm,
    scalars,
    sizes,
    tr,
    unit,
    vectors,
)

n, m, q = sizes("n m q")
i, j, k, l = indices("i j k l", n)
A, B, C, D, W, X, Y = matrices("A B C D W X Y", n, n)
Z = matrices("Z", n, m)
a, b, c, s, x = vectors("a b c s x", n)
t = scalars("t")
I, J = identity(n), unit(i) * unit(j).T
dX, dY = Differential(X), Differential(Y)
symmetric, tall = Q.symmetric(W), has(Z, "full column rank")
line, residual = A + t * B, x - A * s
gram = Z.T * C * Z

IDENTITIES = [
    define_identity(34, "differential of a multiple", Differential(t * X, X), t * dX),
    define_identity(35, "differential of a sum", Differential(X + Y, X, Y), dX + dY),
    define_identity(36, "differential of a trace", Differential(tr(X), X), tr(dX)),
    define_identity(37, "differential of a product", Differential(X * Y, X, Y), dX * Y + X * dY),
    define_identity(
        38,
        "differential of a Hadamard product",
        Differential(hadamard(X, Y), X, Y),
        hadamard(dX, Y) + hadamard(X, dY),
    ),
    define_identity(
        39,
        "differential of a Kronecker product",
        Differential(kron(X, Y), X, Y),
        kron(dX, Y) + kron(X, dY),
    ),
    define_identity(40, "differential of an inverse", Differential(X.I, X), -X.I * dX * X.I),
    define_identity(
        42, "differential of a determinant", Differential(det(X), X), det(X) * tr(X.I * dX)
    ),
    define_identity(
        43,
        "differential of a log-determinant",
        Differential(log(det(X)), X),
        tr(X.I * dX),
        has(X, "positive determinant"),
    ),
    define_identity(44, "differential of a transpose", Differential(X.T, X), dX.T),
    define_identity(46, "determinant along a line", Grad(det(line), t), det(line) * tr(line.I * B)),
    define_identity(
        48,
        "second derivative of a determinant along a line",
        Hessian(det(line), t),
        det(line) * (tr(line.I * B) ** 2 - tr(line.I * B * line.I * B)),
    ),
    define_identity(49, "gradient of a determinant", Grad(det(X), X), det(X) * X.I.T),
    define_identity(
        50, "expansion by cofactors", Sum(Grad(det(X), X[i, k]) * X[j, k], k), delta(i, j) * det(X)
    ),
    define_identity(
        51,
        "gradient of the determinant of a product",
        Grad(det(A * X * B), X),
        det(A * X * B) * X.I.T,
    ),
    define_identity(
        52,
        "gradient of the determinant of a square form",
        Grad(det(X.T * A * X), X),
        2 * det(X.T * A * X) * X.I.T,
    ),
    define_identity(
        53,
        "gradient of the determinant of a symmetric form",
        Grad(det(Z.T * W * Z), Z),
        2 * det(Z.T * W * Z) * W * Z * (Z.T * W * Z).I,
        symmetric,
        tall,
    ),
    define_identity(
        54,
        "gradient of the determinant of a rectangular form",
        Grad(det(gram), Z),
        det(gram) * (C * Z * gram.I + C.T * Z * (Z.T * C.T * Z).I),
        tall,
    ),
    define_identity(
        55,
        "gradient of a Gram log-determinant",
        Grad(log(det(Z.T * Z)), Z),
        2 * Z * (Z.T * Z).I,
        tall,
    ),
    define_identity(57, "gradient of a log-determinant", Grad(log(abs(det(X))), X), X.I.T),
    define_identity(59, "inverse along a line", Grad(line.I, t), -line.I * B * line.I),
    define_identity(
        60, "entry of an inverse by an entry", Grad(X.I[k, l], X[i, j]), -X.I[k, i] * X.I[j, l]
    ),
    define_identity(
        61,
        "gradient of a bilinear form in an inverse",
        Grad(a.T * X.I * b, X),
        -X.I.T * a * b.T * X.I.T,
    ),
    define_identity(
        62, "gradient of the determinant of an inverse", Grad(det(X.I), X), -det(X.I) * X.I.T
    ),
    define_identity(
        63, "gradient of a trace with an inverse", Grad(tr(A * X.I * B), X), -(X.I * B * A * X.I).T
    ),
    define_identity(
        64,
        "gradient of the trace of a shifted inverse",
        Grad(tr((X + A).I), X),
        -((X + A).I * (X + A).I).T,
    ),
    define_identity(69, "gradient of a linear form", Grad(x.T * a, x), a),
    define_identity(70, "gradient of a bilinear form", Grad(a.T * X * b, X), a * b.T),
    define_identity(71, "gradient of a transposed bilinear form", Grad(a.T * X.T * b, X), b * a.T),
    define_identity(
        72, "gradient of a quadratic form by its matrix", Grad(a.T * X * a, X), a * a.T
    ),
    define_identity(73, "matrix by an entry", Grad(X, X[i, j]), J),
    define_identity(
        74, "entry of a product by an entry", Grad((X * A)[i, j], X[k, l]), delta(i, k) * A[l, j]
    ),
    define_identity(
        75,
        "entry of a transposed product by an entry",
        Grad((X.T * A)[i, j], X[k, l]),
        delta(i, l) * A[k, j],
    ),
    define_identity(
        76,
        "squared sum of entries by an entry",
        Grad(Sum(Sum(X[k, l], l), k) ** 2, X[i, j]),
        2 * Sum(Sum(X[k, l], l), k),
    ),
    define_identity(
        77, "gradient of a Gram form", Grad(b.T * X.T * X * c, X), X * (b * c.T + c * b.T)
    ),
    define_identity(
        78,
        "gradient of a product of affine maps",
        Grad((B * x + b).T * C * (D * x + c), x),
        B.T * C * (D * x + c) + D.T * C.T * (B * x + b),
    ),
    define_identity(
        79,
        "entry of a congruence by an entry",
        Grad((X.T * B * X)[k, l], X[i, j]),
        delta(l, j) * (X.T * B)[k, i] + delta(k, j) * (B * X)[i, l],
    ),
    define_identity(
        80, "congruence by an entry", Grad(X.T * B * X, X[i, j]), X.T * B * J + J.T * B * X
    ),
    define_identity(81, "gradient of a quadratic form", Grad(x.T * B * x, x), (B + B.T) * x),
    define_identity(
        82,
        "gradient of a weighted Gram form",
        Grad(b.T * X.T * D * X * c, X),
        D.T * X * b * c.T + D * X * c * b.T,
    ),
    define_identity(
        83,
        "gradient of an affine quadratic form",
        Grad((X * b + c).T * D * (X * b + c), X),
        (D + D.T) * (X * b + c) * b.T,
    ),
    define_identity(
        84,
        "weighted residual by its coefficients",
        Grad(residual.T * W * residual, s),
        -2 * A.T * W * residual,
        symmetric,
    ),
    define_identity(
        85,
        "weighted distance by its point",
        Grad((x - s).T * W * (x - s), x),
        2 * W * (x - s),
        symmetric,
    ),
    define_identity(
        86,
        "weighted distance by its centre",
        Grad((x - s).T * W * (x - s), s),
        -2 * W * (x - s),
        symmetric,
    ),
    define_identity(
        87,
        "weighted residual by its target",
        Grad(residual.T * W * residual, x),
        2 * W * residual,
        symmetric,
    ),
    define_identity(
        88,
        "weighted residual by its matrix",
        Grad(residual.T * W * residual, A),
        -2 * W * residual * s.T,
        symmetric,
    ),
    define_identity(
        None,
        "gradient of a bilinear form in a cube",
        Grad(a.T * X**3 * b, X),
        a * b.T * (X**2).T + X.T * a * b.T * X.T + (X**2).T * a * b.T,
    ),
    define_identity(
        92, "gradient of a product of images", Grad(a.T * X.T * X * b, X), X * b * a.T + X * a * b.T
    ),
    define_identity(
        95,
        "gradient of a Rayleigh quotient",
        Grad((x.T * A.T * A * x) / (x.T * B.T * B * x), x),
        2 * (A.T * A * x) / (x.T * B.T * B * x)
        - 2 * ((x.T * A.T * A * x) * B.T * B * x) / (x.T * B.T * B * x) ** 2,
    ),
    define_identity(
        97, "gradient of a quadratic", Grad(x.T * A * x + b.T * x, x), (A + A.T) * x + b
    ),
    define_identity(98, "Hessian of a quadratic", Hessian(x.T * A * x + b.T * x, x), A + A.T),
    define_identity(99, "gradient of a trace", Grad(tr(X), X), I),
    define_identity(100, "gradient of the trace of a product", Grad(tr(X * A), X), A.T),
    define_identity(101, "gradient of a trace with two factors", Grad(tr(A * X * B), X), A.T * B.T),
    define_identity(
        102, "gradient of a trace with a transpose inside", Grad(tr(A * X.T * B), X), B * A
    ),
    define_identity(103, "gradient of a trace with a transpose first", Grad(tr(X.T * A), X), A),
    define_identity(104, "gradient of a trace with a transpose last", Grad(tr(A * X.T), X), A),
    define_identity(
        105, "gradient of the trace of a Kronecker product", Grad(tr(kron(A, X)), X), tr(A) * I
    ),
    define_identity(106, "gradient of the trace of a square", Grad(tr(X**2), X), 2 * X.T),
    define_identity(
        107, "gradient of the trace of a weighted square", Grad(tr(X**2 * B), X), (X * B + B * X).T
    ),
    define_identity(
        108, "gradient of the trace of a congruence", Grad(tr(X.T * B * X), X), B * X + B.T * X
    ),
    define_identity(
        109,
        "gradient of a row Gram trace, weighted first",
        Grad(tr(B * X * X.T), X),
        B * X + B.T * X,
    ),
    define_identity(
        110,
        "gradient of a row Gram trace, weighted last",
        Grad(tr(X * X.T * B), X),
        B * X + B.T * X,
    ),
    define_identity(
        111, "gradient of the trace of a sandwich", Grad(tr(X * B * X.T), X), X * B.T + X * B
    ),
    define_identity(
        112,
        "gradient of a column Gram trace, weighted first",
        Grad(tr(B * X.T * X), X),
        X * B.T + X * B,
    ),
    define_identity(
        113,
        "gradient of a column Gram trace, weighted last",
        Grad(tr(X.T * X * B), X),
        X * B.T + X * B,
    ),
    define_identity(
        114,
        "gradient of an alternating trace",
        Grad(tr(A * X * B * X), X),
        A.T * X.T * B.T + B.T * X.T * A.T,
    ),
    define_identity(115, "gradient of a Gram trace", Grad(tr(Z.T * Z), Z), 2 * Z),
    define_identity(
        None,
        "gradient of the trace of a projected congruence",
        Grad(tr(B.T * X.T * C * X * B), X),
        C.T * X * B * B.T + C * X * B * B.T,
    ),
    define_identity(
        117,
        "gradient of the trace of a weighted congruence",
        Grad(tr(X.T * B * X * C), X),
        B * X * C + B.T * X * C.T,
    ),
    define_identity(
        None,
        "gradient of the trace of a weighted sandwich",
        Grad(tr(A * X * B * X.T * C), X),
        A.T * C.T * X * B.T + C * A * X * B,
    ),
    define_identity(
        119,
        "gradient of a squared affine map",
        Grad(tr((A * X * B + C) * (A * X * B + C).T), X),
        2 * A.T * (A * X * B + C) * B.T,
    ),
    define_identity(
        120, "gradient of the trace of a Kronecker square", Grad(tr(kron(X, X)), X), 2 * tr(X) * I
    ),
    define_identity(
        None, "gradient of the trace of a fourth power", Grad(tr(X**4), X), 4 * (X**3).T
    ),
    define_identity(
        None,
        "gradient of the trace of an inverse form",
        Grad(tr((X.T * W * X).I * A), X),
        -W * X * (X.T * W * X).I * (A + A.T) * (X.T * W * X).I,
        symmetric,
    ),
    define_identity(
        None,
        "gradient of a trace ratio",
        Grad(tr((Z.T * W * Z).I * (Z.T * B * Z)), Z),
        -2 * W * Z * (Z.T * W * Z).I * Z.T * B * Z * (Z.T * W * Z).I + 2 * B * Z * (Z.T * W * Z).I,
        symmetric,
        Q.symmetric(B),
        tall,
    ),
    define_identity(129, "gradient of a distance", Grad(norm(x - a), x), (x - a) / norm(x - a)),
    define_identity(
        None,
        "Jacobian of a direction",
        Jacobian((x - a) / norm(x - a), x),
        I / norm(x - a) - (x - a) * (x - a).T / norm(x - a) ** 3,
    ),
    define_identity(None, "gradient of a squared length", Grad(norm(x) ** 2, x), 2 * x),
    define_identity(132, "gradient of a squared Frobenius norm", Grad(norm(Z) ** 2, Z), 2 * Z),
    define_identity(None, "gradient of a trace by a diagonal", Grad(tr(A * diag(x)), x), diag(A)),
]
