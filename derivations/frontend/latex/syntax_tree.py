"""The syntax tree of one side of a relation, before names are resolved and shapes are known."""

from fractions import Fraction
from functools import lru_cache
from typing import Literal, NamedTuple

from derivations.terms.latex_style import format_script
from derivations.terms.symbols import SymbolName

type SyntaxKind = Literal[
    "name", "number", "group", "neg", "add", "mul", "dot", "times", "div", "pow", "entrywise_pow",
    "transpose", "inverse", "hadamard", "kron", "inner", "bars", "norm", "entry", "operator", "sum",
    "prod", "call", "opaque", "prime", "derivative", "differential", "at",
]  # fmt: skip


class NameKey(NamedTuple):
    """What makes two written symbols the same one, whatever their spelling."""

    base: str
    font: str = ""
    accent: str = ""
    sub: str = ""
    sup: str = ""

    @property
    def is_capital(self) -> bool:
        is_letter = len(self.base) == 1 or self.base[0] == "\\"
        return is_letter and self.base.lstrip("\\")[:1].isupper()

    @property
    def is_plain(self) -> bool:
        return not any(self[1:])


class ScriptedName(NamedTuple):
    """A letter with its scripts. The elaborator decides whether a script is an index or a label."""

    #: The letter, with the superscript that is certainly a label.
    key: NameKey
    #: The author's spelling of that letter, and of that superscript.
    latex: str
    sup_latex: str = ""
    #: The subscript, split into the indices that it would be, and as it is spelled.
    sub: tuple[str, ...] = ()
    sub_latex: str = ""
    #: The content of a parenthesised superscript, as in x^{(i)}.
    upper: str = ""

    @property
    def full_key(self) -> NameKey:
        """The key with every script taken as a label."""
        if not (self.sub or self.upper):
            return self.key
        upper = f"({self.upper})" if self.upper else ""
        return NameKey(*self.key[:3], ",".join(self.sub), self.key.sup + upper)

    @property
    def scripts(self) -> tuple[str, ...]:
        """Each part that may be an index."""
        return (*self.sub, self.upper)

    @property
    def symbol_name(self) -> SymbolName:
        """The name of the symbol, with every script taken as a label."""
        return _build_symbol_name(self)

    @property
    def spelling(self) -> str:
        return self.symbol_name.latex

    def remove_scripts(self, upper: bool = False, sub: bool = False) -> ScriptedName:
        """Drop the parenthesised superscript if `upper`, and the subscript if `sub`."""
        name = self._replace(upper="") if upper else self
        return name._replace(sub=(), sub_latex="") if sub else name


@lru_cache(maxsize=4096)
def _build_symbol_name(name: ScriptedName) -> SymbolName:
    key, superscript = name.key, name.sup_latex + (f"({name.upper})" if name.upper else "")
    latex = name.latex + format_script("_", name.sub_latex) + format_script("^", superscript)
    return SymbolName(
        latex, key.base, key.font, tuple(key.accent.split()), name.sub_latex, superscript
    )


class SumBounds(NamedTuple):
    """The range of a sum or product over the index `letter`, as written."""

    letter: str = ""
    lower: SyntaxNode | None = None
    upper: SyntaxNode | None = None
    #: The j of i ≠ j.
    excluded: str = ""
    #: The LaTeX of a set or a condition that is not parsed.
    condition: str = ""


_NO_NAME, _NO_BOUNDS = ScriptedName(NameKey(""), ""), SumBounds()


class SyntaxNode(NamedTuple):
    kind: SyntaxKind
    args: tuple[SyntaxNode, ...] = ()
    #: A number's digits, an operator's name, a group's opener, a norm's subscript, a transpose's
    #: mark, or a derivative's notation: "partial", "open", "nabla" or "hessian".
    text: str = ""
    #: Of a name or a call.
    name: ScriptedName = _NO_NAME
    #: An entry's subscripts, or the token texts of unparsed words.
    parts: tuple[str, ...] = ()
    #: Of a sum or a product.
    bounds: SumBounds = _NO_BOUNDS


def build_product_node(factors: list[SyntaxNode]) -> SyntaxNode:
    """Return the product of `factors`, with nested products flattened."""
    if len(factors) == 1 and factors[0].kind != "mul":
        return factors[0]
    flat = tuple([part for f in factors for part in (f.args if f.kind == "mul" else (f,))])
    return SyntaxNode("mul", flat) if len(flat) > 1 else flat[0]


def evaluate_literal(node: SyntaxNode | None) -> Fraction | None:
    """Return the value of `node` if it is a signed number, else None."""
    if node is not None and node.kind == "neg":
        value = evaluate_literal(node.args[0])
        return None if value is None else -value
    return Fraction(node.text) if node is not None and node.kind == "number" else None


def strip_groups(node: SyntaxNode) -> SyntaxNode:
    while node.kind == "group":
        node = node.args[0]
    return node


def list_nodes(root: SyntaxNode) -> list[SyntaxNode]:
    """Return the nodes under `root`, parents first, from right to left."""
    nodes, stack = [], [root]
    while stack:
        nodes.append(node := stack.pop())
        stack += node.args
    return nodes


def list_names(root: SyntaxNode) -> list[ScriptedName]:
    return [node.name for node in list_nodes(root) if node.kind == "name"]


def has_free_index(node: SyntaxNode, index: str) -> bool:
    """Return whether the letter `index` occurs free in `node`."""
    if node.kind in ("sum", "prod") and node.bounds.letter == index:
        return False
    if node.kind in ("name", "call"):
        name = node.name
        if index in name.scripts or (index == name.latex and name.full_key == name.key):
            return True
    return index in node.parts or any(has_free_index(arg, index) for arg in node.args)
