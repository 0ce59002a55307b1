"""Inputs of any size. Every claim in them is true, and seeded coefficients keep them distinct."""

import random
from itertools import cycle, islice, product
from string import ascii_lowercase

_DECLARATIONS = r"""Let $A, B, C \in \mathbb{R}^{n \times n}$, let $x, y \in \mathbb{R}^n$, and let
$S \in \mathbb{R}^{n \times n}$ be symmetric positive definite.
"""
#: P, Q and R stand for any of the matrices, and #1 and #2 for coefficients.
_IDENTITIES = (
    r"(#1 P Q + #2 R)^\top = #1 Q^\top P^\top + #2 R^\top",
    r"\operatorname{tr}(#1 P Q R + #2 P) = #1 \operatorname{tr}(R P Q) + #2 \operatorname{tr}(P)",
    r"\nabla_x (#1 x^\top P x + #2 y^\top x) = #1 (P + P^\top) x + #2 y",
    r"\nabla_x \|#1 P x - #2 y\|^2 = 2 \cdot #1 P^\top (#1 P x - #2 y)",
    r"\nabla_S (#1 \log\det S + #2 \operatorname{tr}(S)) = #1 S^{-1} + #2 I",
    r"(P + #1 Q)(P - #2 R) = P^2 + #1 Q P - #2 P R - #1 \cdot #2 Q R",
    r"x^\top (#1 P + #2 Q) y = #1 y^\top P^\top x + #2 \operatorname{tr}(Q y x^\top)",
)


def _format_article(*body: str, preamble: str = "") -> str:
    lines = [r"\documentclass{article}", preamble, r"\begin{document}", _DECLARATIONS, *body]
    return "\n".join([*lines, r"\end{document}", ""])


def _format_claim(formula: str) -> str:
    return f"We have\n\\[ {formula} \\]\n"


def _list_words(count: int) -> list[str]:
    return ["".join(word) for word in islice(product(ascii_lowercase, repeat=3), count)]


def generate_steps(count: int, seed: int = 0) -> str:
    """Return a document of `count` separate claims, twenty to a section, drawn with `seed`."""
    rng, body = random.Random(seed), []
    for number, formula in enumerate(islice(cycle(_IDENTITIES), count)):
        values = [*rng.sample("ABC", 3), *map(str, rng.sample(range(2, 100), 2))]
        for placeholder, value in zip(("P", "Q", "R", "#1", "#2"), values, strict=True):
            formula = formula.replace(placeholder, value)
        if number % 20 == 0:
            body.append(rf"\section{{Part {number // 20 + 1}}}")
        body.append(_format_claim(formula))
    return _format_article(*body)


def generate_terms(count: int) -> str:
    """Return a document of one step with `count` different terms on each side."""
    words = list(enumerate(islice(product("ABC", repeat=7), count), 2))
    left = " + ".join(f"{k} {' '.join(word)}" for k, word in words)
    right = " + ".join(
        f"{k} " + " ".join(rf"{letter}^\top" for letter in reversed(word)) for k, word in words
    )
    return _format_article(_format_claim(rf"({left})^\top = {right}"))


def generate_chain(count: int) -> str:
    """Return a document of one chain of `count` equalities."""
    rows = (rf"&= {k + 1} x^\top A y - {k} y^\top A^\top x" for k in range(1, count + 1))
    return _format_article(
        r"We have \begin{align} x^\top A y", " \\\\\n".join(rows), r"\end{align}"
    )


def generate_network(count: int) -> str:
    """Return a network of `count` layers, and the gradient of its loss by backpropagation."""
    forward = (rf"\[ h_{{{k}}} := \tanh(A h_{{{k - 1}}} + y) \]" for k in range(1, count + 1))
    backward = (
        rf"\[ g_{{{k - 1}}} := A^\top (g_{{{k}}} - g_{{{k}}} \odot h_{{{k}}} \odot h_{{{k}}}) \]"
        for k in range(count, 0, -1)
    )
    return _format_article(
        r"Define \[ h_{0} := x \]",
        *forward,
        rf"\[ L := y^\top h_{{{count}}} \] \[ g_{{{count}}} := y \]",
        *backward,
        _format_claim(r"\nabla_x L = g_{0}"),
    )


def generate_macros(count: int) -> str:
    """Return a document with `count` macros, ten of them used in each step."""
    names = [rf"\term{letters}" for letters in _list_words(count)]
    preamble = "\n".join(rf"\newcommand{{{name}}}[1]{{{k} #1}}" for k, name in enumerate(names, 2))
    claims = []
    for start in range(0, count, 10):
        group = names[start : start + 10]
        total = sum(range(start + 2, start + 2 + len(group)))
        claims.append(_format_claim(" + ".join(f"{name}{{A}}" for name in group) + f" = {total} A"))
    return _format_article(*claims, preamble=preamble)


def generate_script(count: int) -> str:
    """Return a script for `audit` with `count` claims."""
    return f"""\
from derivations import Derivation, Grad, matrices, sizes, vectors

n, m = sizes("n m")
A, x = matrices("A", n, n), vectors("x", n)
d = Derivation("Quadratic forms")
for k in range(2, {count} + 2):
    d.claim(Grad(k * x.T * A * x, x), k * (A + A.T) * x)
"""


def generate_function(count: int) -> str:
    """Return a sum of `count` terms, for `derive`."""
    words = islice(product("ABC", repeat=4), count)
    return " + ".join(rf"{k} x^\top {' '.join(word)} x" for k, word in enumerate(words, 2))
