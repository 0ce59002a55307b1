"""The Kalman gain, as the gain that minimises the mean squared error."""

from sympy import Q

from derivations import Derivation, Grad, cookbook, identity, matrices, sizes, tr

n, m = sizes("n m")
P, R = matrices("P", n, n), matrices("R", m, m)
H, K = matrices("H", m, n), matrices("K", n, m)
I = identity(n)

d = derivation = Derivation("The Kalman gain", [Q.positive_definite(P), Q.positive_definite(R)])

d.say("""A state with error covariance $P$ is measured through $H$, with noise covariance $R$. The
    covariance of the innovation is""")
S = d.define("S", H * P * H.T + R)
d.say("Correcting the state by the innovation times a gain $K$ leaves the error covariance")
C = d.define("C", (I - K * H) * P * (I - K * H).T + K * R * K.T)
d.say("which multiplies out to")
expanded = d.claim(C, P - K * H * P - P * H.T * K.T + K * S * K.T)
d.say("The mean squared error is its trace,")
d.claim(tr(C), tr(P) - 2 * tr(K * H * P) + tr(K * S * K.T), expanded)
d.say("with the gradient")
d.claim(Grad(tr(C), K), -2 * P * H.T + 2 * K * S, cookbook[111])
d.say("At a stationary point")
stationary = d.set_to_zero(Grad(tr(C), K))
d.say("so the best gain is")
gain = d.claim(K, P * H.T * S.I, stationary)
d.say("With this gain two terms cancel, and the measurement's information adds to the prior's:")
d.chain(C).equals((I - K * H) * P, gain).equals((P.I + H.T * R.I * H).I, cookbook[156])
