"""What the use of a name shows it to be: a vector or matrix, a square one, or a scalar."""

from functools import lru_cache
from itertools import pairwise

from derivations.frontend.latex.syntax_tree import NameKey, ScriptedName, SyntaxNode

#: Letters that stay scalars even where they follow a matrix.
SCALAR_LETTERS = frozenset(
    r"c k n m t N d \lambda \sigma \tau \eta \gamma \rho \pi \kappa \nu".split()
)
_LARGE_OPERANDS = frozenset({"transpose", "inner", "softmax", "diag", "det", "trace", "vec"})


@lru_cache(maxsize=4096)
def kind_key(written: ScriptedName) -> NameKey:
    """x_i and x_j are the same kind of thing."""
    are_indices = all(len(part) == 1 and part.islower() for part in written.sub)
    sub = "#" * len(written.sub) if are_indices else ",".join(written.sub)
    return written.key._replace(sub=f"{sub}^" if written.upper else sub)


class Usage:
    """The names that some formulas show to be vectors or matrices, square, or scalars."""

    def __init__(self) -> None:
        self.large: set[NameKey] = set()
        self.likely: set[NameKey] = set()
        self.square: set[NameKey] = set()
        self.scalar: set[NameKey] = set()

    def note(self, nodes: list[SyntaxNode]) -> None:
        for node in nodes:
            op, args = node.text if node.kind == "operator" else node.kind, node.args
            if not args:
                continue
            if op in _LARGE_OPERANDS:
                self.large.update(*map(_operands, args))
            elif op in ("norm", "hadamard", "kron"):
                self.likely.update(*map(_operands, args))
            elif op == "inverse":
                self.likely.update(key for key in _operands(args[0]) if key.is_capital)
            elif op == "mul":
                for left, right in pairwise(args):
                    if left.kind == "transpose" and right.kind == "name":
                        if right.name.key.base not in SCALAR_LETTERS:
                            self.likely.add(kind_key(right.name))
            elif op in ("div", "pow", "log", "sqrt"):
                keys = _operands(args[-1], every=True)
                self.scalar.update(key for key in keys if key.is_capital or op == "pow")
            if op in ("inverse", "det", "trace"):
                self.square.update(_summands(args[0]))


def _summands(node: SyntaxNode) -> list[NameKey]:
    if node.kind in ("group", "add", "neg", "differential"):
        return [key for arg in node.args for key in _summands(arg)]
    return [kind_key(node.name)] if node.kind == "name" else []


def _operands(node: SyntaxNode, every: bool = False) -> list[NameKey]:
    """The names in an expression that are as large as it is: its terms and its capital factors."""
    if node.kind in ("group", "add", "neg"):
        return [key for arg in node.args for key in _operands(arg, every)]
    if node.kind == "mul" and (
        not every or all(arg.kind in ("name", "number") for arg in node.args)
    ):
        names = [key for arg in node.args for key in _operands(arg, every)]
        return [key for key in names if every or (key.is_capital and key.base != "N")]
    return [kind_key(node.name)] if node.kind == "name" else []
