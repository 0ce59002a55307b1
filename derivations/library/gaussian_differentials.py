"""The same estimates by differentials, with the equations as they were published.

Four steps are wrong and one inherits a mistake. They cancel, so the result is right.
"""

from sympy import Q, Rational

from derivations import (
    Derivation,
    Differential,
    Family,
    Product,
    Sum,
    det,
    exp,
    indices,
    log,
    matrices,
    scalars,
    sizes,
    sqrt,
    tr,
    vectors,
)

n, N = sizes("n N")
i = indices("i", N)
x = Family("x", N, n)
mu = vectors("mu", n)
Sigma, A = matrices("Sigma A", n, n)
tau = scalars("tau", positive=True)
half = Rational(1, 2)

r = x[i] - mu
d_mu, d_Sigma = Differential(mu), Differential(Sigma)

d = derivation = Derivation(
    "Gaussian maximum likelihood, by differentials, as published",
    [Q.positive_definite(Sigma), n < N],
    differential=r"\delta",
)

d.section("The likelihood")
d.say(r"With $\tau$ for a full turn, the probability of independent Gaussian data is")
P = d.define(
    "P", Product(1 / sqrt(tau**n * det(Sigma)) * exp(-half * r.T * Sigma.I * r), i), of=[mu, Sigma]
)
d.say("Its logarithm is printed as")
d.claim(log(P), -half * log(tau**n * det(Sigma)) - half * Sum(r.T * Sigma.I * r, i), expect="wrong")

d.section("The mean")
d.say(r"Only $\mu$ varies here.")
(
    d.chain(Differential(log(P), mu))
    .equals(half * Sum(d_mu.T * Sigma.I * r + r.T * Sigma.I * d_mu, i), "product rule")
    .equals(Sum(r.T * Sigma.I, i) * d_mu, "symmetry")
    .equals((Sum(x[i], i) - N * mu).T * Sigma.I * d_mu)
)
d.say("At a stationary point")
d.set_to_zero(Differential(log(P), mu))
d.say("whatever the increment, so")
d.claim(mu, 1 / N * Sum(x[i], i))

d.section("The covariance")
d.say(r"Only $\Sigma$ varies here.")
change = Differential(log(P), Sigma)
d.claim(
    change,
    -N / 2 * (Differential(det(Sigma), Sigma) / det(Sigma))
    - half * Sum(r.T * Differential(Sigma.I, Sigma) * r, i),
)
d.say("Two rules are quoted, one for a determinant and one for an inverse:")
d.claim(Differential(det(A), A), tr(A.I * Differential(A)) * det(A), "Jacobi's formula")
(
    d.chain(Differential(Sigma.I, Sigma))
    .equals(Sigma**-2 * d_Sigma, expect="wrong")
    .equals(d_Sigma * Sigma**-2, expect="wrong")
)
d.say("They are put in, and the trace is turned:")
d.claim(
    tr(change),
    -N / 2 * tr(Sigma.I * d_Sigma) - half * Sum(tr(r * r.T * Sigma**-2 * d_Sigma), i),
    expect="wrong",
)
d.say("Then the trace is left off:")
d.claim(-2 * change, -N * Sigma.I * d_Sigma + Sum(r * r.T * Sigma**-2 * d_Sigma, i), expect="wrong")
d.say("The mistakes cancel. At a stationary point")
d.set_to_zero(change)
d.say("and the published solution is right:")
d.claim(Sigma, 1 / N * Sum(r * r.T, i))
