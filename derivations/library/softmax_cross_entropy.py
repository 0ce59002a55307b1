"""The cross-entropy of a softmax: its gradient is the prediction minus the target."""

from derivations import (
    Derivation,
    Grad,
    Hessian,
    Jacobian,
    Sum,
    delta,
    diag,
    exp,
    has,
    indices,
    log,
    sizes,
    softmax,
    vectors,
)

K = sizes("K")
j, k = indices("j k", K)
z, y = vectors("z y", K)

d = derivation = Derivation("Softmax and cross-entropy", [has(y, "sums to one")])

d.say("The scores $z$ become probabilities,")
p = d.define("p", softmax(z))
d.say("or, entry by entry,")
entry = d.claim(p[k], exp(z[k]) / Sum(exp(z[j]), j))
d.say("Raising one score raises its own probability and lowers all others:")
d.claim(Grad(p[k], z[j]), p[k] * (delta(k, j) - p[j]), "quotient rule")
d.say("As a matrix, this is the Jacobian")
jacobian = d.claim(Jacobian(p, z), diag(p) - p * p.T)
d.say("The loss compares the probabilities with the target $y$:")
L = d.define("L", -Sum(y[k] * log(p[k]), k))
d.say("It is simpler to take the logarithm before differentiating.")
simplified = (
    d.chain(L)
    .equals(-Sum(y[k] * (z[k] - log(Sum(exp(z[j]), j))), k), entry)
    .equals(-y.T * z + log(Sum(exp(z[j]), j)), "the target sums to one")
)
d.say("The gradient is the prediction minus the target,")
d.claim(Grad(L, z), p - y, simplified)
d.say("so the Hessian is the Jacobian of the softmax:")
d.claim(Hessian(L, z), diag(p) - p * p.T, jacobian)
