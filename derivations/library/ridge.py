"""Ridge regression, in its primal and dual forms."""

from derivations import (
    Derivation,
    Grad,
    cookbook,
    hat,
    identity,
    matrices,
    norm,
    scalars,
    sizes,
    vectors,
)

n, p = sizes("n p")
X, y, w = matrices("X", n, p), vectors("y", n), vectors("w", p)
penalty = scalars("lambda", positive=True)
regularised = X.T * X + penalty * identity(p)

d = derivation = Derivation("Ridge regression")

d.say("A penalty on the length of the weights is added to the squared error:")
J = d.define("J", norm(y - X * w) ** 2 + penalty * norm(w) ** 2, of=[w])
d.say("Its gradient is")
(
    d.chain(Grad(J, w))
    .equals(-2 * X.T * (y - X * w) + 2 * penalty * w, cookbook[84])
    .equals(2 * regularised * w - 2 * X.T * y, "collect terms")
)
d.say("At a stationary point")
stationary = d.set_to_zero(Grad(J, w))
d.say("""This has one solution whatever the rank of $X$. Its second form inverts a matrix with
    one row for each observation, which is cheaper when there are few:""")
solution = (
    d.chain(hat(w))
    .equals(regularised.I * X.T * y, stationary)
    .equals(X.T * (X * X.T + penalty * identity(n)).I * y, cookbook[167])
)
d.say("The residual is no longer orthogonal to the columns:")
d.claim(X.T * (y - X * hat(w)), penalty * hat(w), solution)
