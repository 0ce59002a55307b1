"""Logistic regression: the gradient and the Hessian of the log-likelihood."""

from derivations import (
    Derivation,
    Family,
    Grad,
    Hessian,
    Sum,
    exp,
    indices,
    log,
    scalars,
    sizes,
    vectors,
)

n, N = sizes("n N")
i = indices("i", N)
x, y = Family("x", N, n), Family("y", N)
w, v = vectors("w v", n)
z = scalars("z")

d = derivation = Derivation("Logistic regression")

d.say("The logistic function maps a score to a probability:")
sigma = d.define("sigma", 1 / (1 + exp(-z)), of=[z])
d.say("Its derivative can be written in its own values,")
slope = (
    d.chain(Grad(sigma, z))
    .equals(exp(-z) / (1 + exp(-z)) ** 2, "chain rule")
    .equals(sigma * (1 - sigma))
)
d.say("Each example has a label and a score that is linear in its features. The log-likelihood is")
p = sigma(w.T * x[i])
ell = d.define(r"\ell", Sum(y[i] * log(p) + (1 - y[i]) * log(1 - p), i), of=[w])
d.say("In its gradient, the derivative of the logistic function cancels both denominators:")
gradient = (
    d.chain(Grad(ell, w))
    .equals(Sum((y[i] * (1 - p) - (1 - y[i]) * p) * x[i], i), slope)
    .equals(Sum((y[i] - p) * x[i], i))
)
d.say("The labels drop out of the Hessian:")
hessian = d.claim(Hessian(ell, w), -Sum(p * (1 - p) * x[i] * x[i].T, i), gradient)
d.say("No direction has positive curvature, so the log-likelihood is concave:")
d.claim(v.T * Hessian(ell, w) * v, -Sum(p * (1 - p) * (v.T * x[i]) ** 2, i), hessian)
