"""The derivation by differentials, with its mistakes corrected."""

from sympy import Q, Rational, pi

from derivations import (
    Derivation,
    Differential,
    Family,
    Product,
    Sum,
    cookbook,
    det,
    exp,
    hat,
    indices,
    log,
    matrices,
    sizes,
    sqrt,
    tr,
    vectors,
)

n, N = sizes("n N")
i = indices("i", N)
x = Family("x", N, n)
mu = vectors("mu", n)
Sigma = matrices("Sigma", n, n)
half = Rational(1, 2)

r = x[i] - mu
d_mu, d_Sigma = Differential(mu), Differential(Sigma)
volume = (2 * pi) ** n * det(Sigma)

d = derivation = Derivation(
    "Gaussian maximum likelihood, by differentials",
    [Q.positive_definite(Sigma), n < N],
    differential=r"\delta",
)

d.section("The likelihood")
d.say("The probability of independent Gaussian data is")
P = d.define("P", Product(1 / sqrt(volume) * exp(-half * r.T * Sigma.I * r), i), of=[mu, Sigma])
d.say("Each of the $N$ factors brings its own normalising constant to the logarithm:")
d.claim(log(P), -N / 2 * log(volume) - half * Sum(r.T * Sigma.I * r, i))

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
d.claim(hat(mu), 1 / N * Sum(x[i], i))

d.section("The covariance")
d.say(r"Only $\Sigma$ varies here. The differentials of its determinant and its inverse are")
d.claim(Differential(det(Sigma), Sigma), tr(Sigma.I * d_Sigma) * det(Sigma), cookbook[42])
rule = d.claim(Differential(Sigma.I, Sigma), -Sigma.I * d_Sigma * Sigma.I, cookbook[40])
d.say("The increment stands between the two inverses, since it does not commute with them. Hence")
change = Differential(log(P), Sigma)
(
    d.chain(change)
    .equals(
        -N / 2 * (Differential(det(Sigma), Sigma) / det(Sigma))
        - half * Sum(r.T * Differential(Sigma.I, Sigma) * r, i)
    )
    .equals(
        -N / 2 * tr(Sigma.I * d_Sigma) + half * Sum(r.T * Sigma.I * d_Sigma * Sigma.I * r, i), rule
    )
    .equals(
        -half * tr((N * Sigma.I - Sum(Sigma.I * r * r.T * Sigma.I, i)) * d_Sigma), "turn the trace"
    )
)
d.say("At a stationary point")
d.set_to_zero(change)
d.say("for every increment, so the symmetric matrix that multiplies it is zero:")
d.claim(N * Sigma.I, Sum(Sigma.I * r * r.T * Sigma.I, i))
d.say("With the fitted mean, the solution is the sample covariance:")
fitted = x[i] - hat(mu)
d.claim(hat(Sigma), 1 / N * Sum(fitted * fitted.T, i))
