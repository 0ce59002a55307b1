"""Run random false equations through the whole checker: `python benchmarks/mutants.py [COUNT]`.

Each is a true identity, filled with random operands, with one edit to its right side. The
equations are built, printed and evaluated here with NumPy alone, so that their falsity owes
nothing to the checker. The exit code is 1 if any is `proved` or `tested`.
"""

import argparse
import re
from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import islice
from random import Random
from typing import Any

import numpy as np

from derivations.workspace.runner import Workspace

#: An operation and its operands. A leaf is ("symbol", name) or ("number", text).
Tree = tuple[Any, ...]

SHAPES = {"A": "nn", "B": "nn", "C": "nn", "X": "nn", "U": "nm", "V": "mn"}
SHAPES |= {"x": "n1", "y": "n1", "z": "n1", "a": "11", "b": "11"}
# Where no layout is stated, the transpose of a gradient is right too.
PROSE = r"""We use denominator layout.
Let $A, B, C, X \in \mathbb{R}^{n \times n}$, $U \in \mathbb{R}^{n \times m}$,
$V \in \mathbb{R}^{m \times n}$, $x, y, z \in \mathbb{R}^n$ and $a, b \in \mathbb{R}$. Then"""


def _multiply_values(p: Any, q: Any) -> Any:
    return p * q if 1 in (p.size, q.size) else p @ q


def _require_same_shape(operation: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda p, q: operation(*np.stack([p, q]))  # Stacking refuses unequal shapes.


def _require_square(operation: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda p: np.atleast_2d(operation(np.stack([p, p.T])[0]))


#: The LaTeX and the value of each operation.
OPERATIONS: dict[str, tuple[str, Callable[..., Any]]] = {
    "add": ("{} + {}", _require_same_shape(np.add)),
    "sub": ("{} - {}", _require_same_shape(np.subtract)),
    "had": (r"{} \odot {}", _require_same_shape(np.multiply)),
    "kron": (r"{} \otimes {}", np.kron),
    "mul": ("{} {}", _multiply_values),
    "neg": ("-{}", np.negative),
    "div": (r"\frac{{{}}}{{{}}}", lambda p, q: p / q.item()),
    "T": (r"{}^\top", np.transpose),
    "inv": ("{}^{{-1}}", np.linalg.inv),
    "sq": ("{}^2", _require_square(lambda p: p @ p)),
    "tr": (r"\operatorname{{tr}}({})", _require_square(np.trace)),
    "det": (r"\det({})", _require_square(np.linalg.det)),
    "exp": (r"\exp({})", lambda p: np.exp(p.reshape(1, 1))),
    "log": (r"\log({})", lambda p: np.log(p.reshape(1, 1))),
    "norm2": (r"\|{}\|_F^2", lambda p: np.sum(p * p, keepdims=True)),
    "diag": (r"\operatorname{{diag}}({})", lambda p: np.diag(p.squeeze(axis=1))),
}
_ENCLOSING = {"div", "tr", "det", "exp", "log", "norm2", "diag"}

# P, Q and R stand for square matrices, u and v for vectors, s for a scalar: none holds X or x.
IDENTITIES = """
T(mul(P, Q)) = mul(T(Q), T(P))
T(add(P, mul(s, Q))) = add(T(P), mul(s, T(Q)))
mul(P, sub(Q, R)) = sub(mul(P, Q), mul(P, R))
sq(add(P, Q)) = add(add(sq(P), mul(P, Q)), add(mul(Q, P), sq(Q)))
inv(mul(X, P)) = mul(inv(P), inv(X))
sub(inv(X), inv(P)) = mul(mul(inv(X), sub(P, X)), inv(P))
mul(inv(add(I, mul(X, P))), X) = mul(X, inv(add(I, mul(P, X))))
mul(inv(add(X, mul(u, T(v)))), u) = div(mul(inv(X), u), add(one, mul(mul(T(v), inv(X)), u)))
tr(mul(mul(P, Q), R)) = tr(mul(mul(R, P), Q))
tr(mul(P, mul(u, T(v)))) = mul(mul(T(v), P), u)
tr(kron(P, Q)) = mul(tr(P), tr(Q))
mul(kron(P, Q), kron(R, X)) = kron(mul(P, R), mul(Q, X))
det(mul(X, P)) = mul(det(X), det(P))
det(add(X, mul(u, T(v)))) = mul(det(X), add(one, mul(mul(T(v), inv(X)), u)))
norm2(sub(P, Q)) = add(sub(norm2(P), mul(two, tr(mul(T(P), Q)))), norm2(Q))
mul(had(P, mul(u, T(v))), x) = had(u, mul(P, had(v, x)))
mul(diag(u), mul(P, v)) = had(u, mul(P, v))
exp(add(s, mul(T(u), v))) = mul(exp(s), exp(mul(T(v), u)))
grad(mul(mul(T(x), P), x), x) = mul(add(P, T(P)), x)
grad(norm2(sub(mul(P, x), u)), x) = mul(two, mul(T(P), sub(mul(P, x), u)))
grad(exp(mul(T(u), x)), x) = mul(exp(mul(T(u), x)), u)
grad(log(add(one, exp(mul(T(u), x)))), x) = div(u, add(one, exp(neg(mul(T(u), x)))))
grad(mul(mul(T(u), X), v), X) = mul(u, T(v))
grad(tr(mul(mul(P, X), Q)), X) = mul(T(P), T(Q))
grad(tr(mul(mul(T(X), P), X)), X) = mul(add(P, T(P)), X)
grad(tr(mul(P, inv(X))), X) = neg(T(mul(mul(inv(X), P), inv(X))))
grad(det(mul(P, X)), X) = mul(det(mul(P, X)), T(inv(X)))
"""
OPERANDS = {
    "PQR": "A; B; C; A; B; C; T(P); mul(P, Q); add(P, Q); sub(P, Q); mul(s, P); inv(A); inv(B); "
    "add(mul(U, V), C); had(P, Q)",
    "uv": "y; z; y; z; mul(P, u); add(u, v); mul(s, u); had(u, v)",
    "s": "a; b; two; tr(P); mul(T(u), v)",
}
_NUMBERS = {"one": "1", "two": "2", "half": "1/2", "nearly": "1000001/1000000"}
#: Edits of any subterm, which is E.
EDITS = (
    "neg(E); T(E); inv(E); sq(E); mul(two, E); mul(half, E); mul(nearly, E); mul(a, E); mul(n, E)"
)


def build_tree(code: str, random: Random, depth: int = 0, **given: Tree) -> Tree:
    """Return the tree of the expression `code`. An operand keeps its value within one identity."""

    class Names(dict[str, Any]):
        def __missing__(self, name: str) -> Any:
            if name in OPERATIONS or name == "grad":
                return lambda *operands: (name, *operands)
            if name in _NUMBERS:
                return ("number", _NUMBERS[name])
            choices = next((c for names, c in OPERANDS.items() if name in names), None)
            if choices is None:
                return ("symbol", name)
            options = choices.split("; ")[: 3 if depth > 1 else None]
            return self.setdefault(name, build_tree(random.choice(options), random, depth + 1))

    return eval(code.replace(" = ", ", "), {}, Names(given))  # type: ignore[no-any-return]


def format_tree(tree: Tree) -> str:
    op, *operands = tree
    if op in ("symbol", "number"):
        return "I_n" if operands[0] == "I" else re.sub("(.*)/(.*)", r"\\frac{\1}{\2}", operands[0])
    if op == "grad":
        return rf"\nabla_{format_tree(operands[1])} \left({format_tree(operands[0])}\right)"
    bare = {"symbol"} | ({"T", "inv", "sq"} if len(operands) == 2 else set())
    bare |= {"mul", "number"} if op in ("add", "sub") else set()
    texts = [
        format_tree(o) if op in _ENCLOSING or o[0] in bare else f"({format_tree(o)})"
        for o in operands
    ]
    if op == "mul" and operands[0][0] == "number":
        texts[0] = format_tree(operands[0])
    elif op == "mul" and texts[1].startswith("("):  # A(B) might be a function of B.
        texts[0] += r" \cdot"
    return OPERATIONS[op][0].format(*texts)


def evaluate_tree(tree: Tree, point: dict[str, Any]) -> Any:
    op, *operands = tree
    if op in ("symbol", "number"):
        return point[operands[0]] if op == "symbol" else np.array([[float(Fraction(operands[0]))]])
    if op != "grad":
        return OPERATIONS[op][1](*(evaluate_tree(operand, point) for operand in operands))
    body, (_, name) = operands
    directions = np.eye(point[name].size).reshape(-1, *point[name].shape)
    derivatives = [
        evaluate_tree(body, point | {name: point[name] + 1e-30j * direction}).imag
        for direction in directions
    ]
    return (
        np.reshape(derivatives, point[name].shape) * 1e30
    )  # The complex step has no cancellation.


def draw_point(n: int, m: int) -> dict[str, Any]:
    random, sizes = np.random.default_rng(n), {"n": n, "m": m, "1": 1}
    point = {s: random.uniform(-1, 1, [sizes[k] for k in shape]) for s, shape in SHAPES.items()}
    return point | {"I": np.eye(n), "n": np.array([[float(n)]])}


def compute_gaps(lhs: Tree, rhs: Tree, points: list[dict[str, Any]]) -> list[float]:
    """Return the relative gaps at `points`; raise if a side is ill-shaped, singular or zero."""
    with np.errstate(all="raise"):
        pairs = [
            np.stack([evaluate_tree(lhs, point), evaluate_tree(rhs, point)]) for point in points
        ]
    if any(not 1e-6 < abs(side).max() < 1e6 for pair in pairs for side in pair):
        raise ValueError("too close to zero or to a pole to compare in doubles")
    return [abs(pair[0] - pair[1]).max() / abs(pair).max() for pair in pairs]


def mutate_tree(tree: Tree, random: Random) -> Tree:
    op, *operands = tree
    if op not in ("symbol", "number") and random.random() < 0.7:
        k = random.randrange(len(operands))
        return (op, *operands[:k], mutate_tree(operands[k], random), *operands[k + 1 :])
    edits = [build_tree(random.choice(EDITS.split("; ")), random, E=tree)]
    if op == "symbol":
        edits.append(("symbol", random.choice(list(SHAPES))))
    elif op != "number":
        edits += [random.choice(operands), (op, *reversed(operands))]
        swapped = {"add": "sub", "sub": "add", "mul": "had", "had": "mul", "tr": "det"}
        edits.append((swapped.get(op, op), *operands))
    return random.choice(edits)


def iter_false_equations(seed: int) -> Iterator[str]:
    """Yield distinct, well-shaped mutants that fail at two points where the original holds."""
    random, points, seen = Random(seed), [draw_point(3, 5), draw_point(4, 6)], set()
    while True:
        lhs, rhs = build_tree(random.choice(IDENTITIES.strip().splitlines()), random)
        mutant = mutate_tree(rhs, random)
        try:
            is_false = (
                min(compute_gaps(lhs, mutant, points)) > 1e-8
                and max(compute_gaps(lhs, rhs, points)) < 1e-12
            )
        except ValueError, FloatingPointError:
            continue
        if is_false and (text := f"{format_tree(lhs)} = {format_tree(mutant)}") not in seen:
            seen.add(text)
            yield text


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int, nargs="?", default=20_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    counts: Counter[str] = Counter()
    for equation in islice(iter_false_equations(options.seed), options.count):
        text = f"{PROSE}\n\\[ {equation} \\]\n"
        steps = Workspace().check_file("mutant.tex", text.encode()).result.steps
        verdict = steps[-1].verdict if steps else "dropped"
        counts[verdict] += 1
        if verdict not in ("wrong", "conditional"):
            print(f"{verdict}: {equation}  % {steps[-1].message if steps else ''}", flush=True)
        if counts.total() % 1000 == 0 or counts.total() == options.count:
            print(f"{counts.total()} false mutants: {dict(counts.most_common())}", flush=True)
    return int(counts["proved"] + counts["tested"] > 0)


if __name__ == "__main__":
    raise SystemExit(main())
