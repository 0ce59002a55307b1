"""Ordinary least squares: the normal equations, and why their solution is the minimum."""

from derivations import (
    Derivation,
    Grad,
    Hessian,
    cookbook,
    has,
    hat,
    matrices,
    norm,
    sizes,
    vectors,
)

n, p = sizes("n p")
X, y, w = matrices("X", n, p), vectors("y", n), vectors("w", p)

d = derivation = Derivation("Least squares", [has(X, "full column rank")])

d.say("The weights are chosen to minimise the squared length of the residual:")
J = d.define("J", norm(y - X * w) ** 2, of=[w])
d.say("Multiplied out, its two cross terms are equal, since each is the other transposed:")
expanded = (
    d.chain(J)
    .equals((y - X * w).T * (y - X * w))
    .equals(y.T * y - 2 * w.T * X.T * y + w.T * X.T * X * w)
)
d.say("Differentiating term by term,")
d.claim(Grad(J, w), -2 * X.T * y + 2 * X.T * X * w, expanded)
d.say("and the Hessian is constant:")
d.claim(Hessian(J, w), 2 * X.T * X, cookbook[98])
d.say("At a stationary point")
stationary = d.set_to_zero(Grad(J, w))
d.say("which gives the normal equations")
d.claim(X.T * X * w, X.T * y, stationary)
d.say("The columns are independent, so there is one solution:")
solution = d.claim(hat(w), (X.T * X).I * X.T * y)
d.say("Its residual is orthogonal to every column,")
orthogonal = d.claim(X.T * (y - X * hat(w)), 0, solution)
d.say("and therefore no other choice of weights does better:")
d.claim(J, J(hat(w)) + norm(X * (w - hat(w))) ** 2, orthogonal)
