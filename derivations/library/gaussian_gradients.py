"""The Gaussian maximum-likelihood estimates, by gradients."""

from sympy import Q, Rational, pi

from derivations import (
    At,
    Derivation,
    Differential,
    Family,
    Gaussian,
    Grad,
    Product,
    Sum,
    cookbook,
    det,
    exp,
    hat,
    indices,
    log,
    matrices,
    norm,
    sizes,
    tr,
    vectors,
)

n, N = sizes("n N")
i = indices("i", N)
x = Family("x", N, n)
mu, a, b = vectors("mu a b", n)
Sigma = matrices("Sigma", n, n)
half = Rational(1, 2)

r = x[i] - mu
distances = Sum(r.T * Sigma.I * r, i)
weighted_scatter = Sum(Sigma.I * r * r.T * Sigma.I, i)

d = derivation = Derivation(
    "Gaussian maximum likelihood, by gradients", [Q.positive_definite(Sigma), n < N]
)

d.section("The likelihood")
d.say(r"The data are independent draws from a Gaussian with mean $\mu$ and covariance $\Sigma$:")
L = d.define("L", Product(Gaussian(x[i], mu, Sigma), i), of=[mu, Sigma])
density = 1 / ((2 * pi) ** (n / 2) * det(Sigma) ** half) * exp(-half * r.T * Sigma.I * r)
d.say("With the density written out, their likelihood is")
d.claim(L, Product(density, i))
d.say("The logarithm turns the product into a sum:")
log_likelihood = d.claim(
    log(L), -N * n / 2 * log(2 * pi) - N / 2 * log(det(Sigma)) - half * distances
)

d.section("The mean")
d.say(r"Only the last term depends on $\mu$.")
(
    d.chain(Grad(log(L), mu))
    .equals(-half * Grad(distances, mu), log_likelihood)
    .equals(half * Grad(Sum(2 * mu.T * Sigma.I * x[i] - mu.T * Sigma.I * mu, i), mu), "symmetry")
    .equals(Sum(Sigma.I * x[i] - Sigma.I * mu, i), cookbook[81])
)
d.say("At a stationary point")
stationary = d.set_to_zero(Grad(log(L), mu))
d.say("and so")
d.claim(Sum(Sigma.I * x[i], i), N * Sigma.I * mu, stationary)
d.say(r"Multiplying by $\Sigma / N$ gives the sample mean:")
d.claim(hat(mu), 1 / N * Sum(x[i], i))

d.section("The covariance")
d.say(r"Two terms depend on $\Sigma$:")
d.claim(Grad(log(L), Sigma), -N / 2 * Grad(log(det(Sigma)), Sigma) - half * Grad(distances, Sigma))
d.say("The first needs the gradient of a determinant,")
of_det = d.claim(Grad(det(Sigma), Sigma), det(Sigma) * Sigma.I, cookbook[49])
d.say("from which")
(
    d.chain(Grad(log(det(Sigma)), Sigma))
    .equals(1 / det(Sigma) * Grad(det(Sigma), Sigma), "chain rule")
    .equals(1 / det(Sigma) * det(Sigma) * Sigma.I, of_det)
    .equals(Sigma.I)
)
d.say("The second needs the gradient of a bilinear form in an inverse,")
of_form = d.claim(Grad(a.T * Sigma.I * b, Sigma), -Sigma.I * a * b.T * Sigma.I, cookbook[61])
d.say("with the deviation from the mean on both sides:")
d.claim(Grad(distances, Sigma), -weighted_scatter, of_form)
d.say("Together they give")
d.claim(Grad(log(L), Sigma), -N / 2 * Sigma.I + half * weighted_scatter)
d.say("At a stationary point")
stationary = d.set_to_zero(Grad(log(L), Sigma))
d.say("so the two terms balance,")
d.claim(N * Sigma.I, weighted_scatter, stationary)
d.say(r"and multiplying by $\Sigma$ on both sides removes the inverses:")
d.claim(N * Sigma, Sum(r * r.T, i))
d.say("The fitted mean turns this into the sample covariance, singular unless $N > n$:")
fitted = x[i] - hat(mu)
d.claim(hat(Sigma), 1 / N * Sum(fitted * fitted.T, i))

d.section("It is a maximum")
d.assume(Q.positive_definite(hat(Sigma)))
d.say(r"""Let $\mu$ and $\Sigma$ vary together. At the estimates the deviations sum to zero, which
    removes the mixed term of the second differential, and their scatter is $N \hat{\Sigma}$.""")
d_mu, d_Sigma, S = Differential(mu), Differential(Sigma), hat(Sigma)
second = Differential(Differential(log(L), mu, Sigma), mu, Sigma)
(
    d.chain(At(second, {mu: hat(mu), Sigma: S}))
    .equals(-N * d_mu.T * S.I * d_mu - N / 2 * tr(S.I * d_Sigma * S.I * d_Sigma))
    .equals(-N * norm(S**-half * d_mu) ** 2 - N / 2 * norm(S**-half * d_Sigma * S**-half) ** 2)
)
d.say("This is minus a sum of squares, and is zero only if nothing varies: a strict local maximum.")
