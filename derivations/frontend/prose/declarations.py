"""What a formula such as x ∈ ℝⁿ or λ > 0 says of the symbols in it."""

import re
from fractions import Fraction
from typing import NamedTuple

from derivations.frontend.errors import ParseError
from derivations.frontend.latex.choices import Choices
from derivations.frontend.latex.lexer import Token, format_tokens, list_texts
from derivations.frontend.latex.parser.dialect import Dialect
from derivations.frontend.latex.parser.grammar import parse_expression
from derivations.frontend.latex.statements import Statement, split_statements
from derivations.frontend.latex.syntax_tree import ScriptedName, SyntaxNode, evaluate_literal
from derivations.frontend.latex.token_tree import find_closer
from derivations.frontend.limits import MAX_CONSTANT_SIZE

#: A size as it is written, and a product of those.
type SizeLiteral = str | int
type Dim = tuple[SizeLiteral, ...]
#: Rows and columns as written. None is a size that is not a plain letter or number.
Sizes = tuple[Dim | None, ...]
#: "above" or "below", and a number or else the LaTeX of the bound.
Bound = tuple[str, Fraction | str]

_BOUNDS = {">": "above", r"\ge": "above", "<": "below", r"\le": "below"}
_OPPOSITE = {"above": "below", "below": "above"}
_SETS = {"0,1": "zero or one"} | dict.fromkeys(("-1,1", "1,-1", r"\pm1"), "plus or minus one")
_SIZE = re.compile(r"(?:[A-Za-z]|\\[a-z]+)(?:_\{\w+\})?")
_SCRIPTS_OF_REALS = re.compile(r"(?:_\{[+>0\\ge]+\})?(?:\^.*)?")
_NO_DIALECT = Dialect()


class Declaration(NamedTuple):
    subject: ScriptedName
    #: Whether the subject is the left side of an equation, which the words may describe.
    defined: bool = False
    #: The letter or number that ends a list such as x_1, ..., x_N.
    last: SizeLiteral | None = None
    sizes: Sizes | None = None
    attributes: frozenset[str] = frozenset()
    denied: frozenset[str] = frozenset()
    bounds: tuple[Bound, ...] = ()

    @property
    def has_numeric_bound(self) -> bool:
        return any(not isinstance(bound, str) for _, bound in self.bounds)

    def being(self, *attributes: str) -> Declaration:
        return self._replace(attributes=self.attributes.union(attributes))


def parsed(tokens: list[Token]) -> SyntaxNode | None:
    """The syntax of a short expression, read without the rest of the document."""
    try:
        return parse_expression(tokens, _NO_DIALECT, Choices()) if 0 < len(tokens) < 24 else None
    except ParseError:
        return None


def size_of(text: str) -> SizeLiteral | None:
    if not text.isdigit():
        return text if _SIZE.fullmatch(text) else None
    return text if int(text) > MAX_CONSTANT_SIZE else int(text) or None


def sizes_of(tokens: list[Token]) -> Sizes:
    """n, n × m, or np × 1."""
    dims: list[Dim | None] = []
    for text in format_tokens(tokens).replace(" ", "").replace("*", r"\times").split(r"\times"):
        if (size := size_of(text := text.strip("()"))) is not None:
            dims.append(() if size == 1 else (size,))
        else:
            dims.append(tuple(text) if re.fullmatch("[A-Za-z]{2}", text) else None)
    return tuple(dims)


def _exponent(tokens: list[Token], text: str) -> Sizes:
    """The sizes in the superscript of a set."""
    texts = list_texts(tokens)
    if "^" not in texts or "^{+}" in text:
        return ((),)
    if text.count("^") > 1:
        return (None, None) if r"\times" in text else (None,)
    start = texts.index("^") + 1
    return sizes_of(tokens[start + 1 : start + (find_closer(texts[start:]) or 0)])


def space_of(tokens: list[Token]) -> tuple[Sizes, tuple[str, ...]] | None:
    """The shape and properties of the members of a set such as R^{n×m} or S^n_{++}."""
    if not tokens:
        return None
    base, font, _ = tokens[0].letter or ("", "", "")
    text = format_tokens(tokens).replace(" ", "")
    scripts, is_raised = text[len(tokens[0].text.replace(" ", "")) :], "^" in list_texts(tokens)
    sizes, positive = _exponent(tokens, text), "_{+" in text or "_{>0" in text or "^{+}" in text
    is_reals = base == "R" and (is_raised or font in ("blackboard", "bold")) and len(sizes) < 3
    if text.startswith(r"\Re") or (is_reals and _SCRIPTS_OF_REALS.fullmatch(scripts)):
        return sizes, ("positive",) if positive else ()
    if base == "S" and font and is_raised:
        return (sizes[0], sizes[0]), ("positive definite" if positive else "symmetric",)
    if base in ("N", "Z", "C") and font == "blackboard":
        return sizes, ("size" if base == "N" else "described",)
    members = re.fullmatch(r"\\\{(.*)\\\}(?:\^.*)?", text.replace("+", ""))
    return (sizes, (_SETS[members[1]],)) if members and members[1] in _SETS else None


def declared_by(statements: list[Statement]) -> list[Declaration]:
    """The symbols that a formula is about, with what it says of them."""
    found: list[Declaration] = []
    listed: list[Declaration] = []  # In "A, B ∈ S", A waits for the sign.
    dots = False
    for statement in statements:
        sides, signs = statement.sides, statement.signs
        if not statement.is_preceded_by(","):
            found, listed = found + listed, []
        if signs[:1] in ([r"\subset"], [r"\subseteq"]) and list_texts(sides[0][:1]) == [r"\{"]:
            found += declared_by(
                split_statements([*sides[0][1:-1], Token(r"\in", 0, 0), *sides[1]])
            )
        if list_texts(sides[0]) == [r"\dots"]:
            dots = True
            continue
        is_between = len(signs) == 2 and _BOUNDS.keys() >= set(signs)
        if (subject := _subject(sides[is_between])) is None:
            found += _of_determinant(statement)
            continue
        last = None
        while dots and listed and listed[-1].subject.key == subject.key:
            listed.pop()
            last = size_of(subject.upper or subject.sub_latex) or "?"
        dots = False
        listed.append(Declaration(subject, statement.is_equation, last))
        if signs:
            start = -1 if statement.is_equation else 0
            found += listed[:start] + [_related(d, statement, is_between) for d in listed[start:]]
            listed = []
    return found + listed


def _subject(tokens: list[Token]) -> ScriptedName | None:
    if not (tokens and tokens[0].letter and (len(tokens) == 1 or tokens[1].text in "_^'")):
        return None
    node = parsed(tokens)
    return node.name if node is not None and node.kind == "name" else None


def _related(declaration: Declaration, statement: Statement, is_between: bool) -> Declaration:
    for position, sign in enumerate(statement.signs):
        on_left = is_between and position == 0
        other = statement.sides[0 if on_left else position + 1]
        if sign == r"\in":
            declaration = _as_member(declaration, other)
        elif declaration.defined:
            continue
        elif sign in (r"\succ", r"\succeq") and _is_zero(other):
            declaration = declaration.being("positive definite")
        elif sign in _BOUNDS:
            side = _OPPOSITE[_BOUNDS[sign]] if on_left else _BOUNDS[sign]
            value = Fraction(0) if _is_zero(other) else evaluate_literal(parsed(other))
            bound = (side, format_tokens(other) if value is None else value)
            declaration = declaration._replace(bounds=(*declaration.bounds, bound))
    return declaration


def _as_member(declaration: Declaration, tokens: list[Token]) -> Declaration:
    if space := space_of(tokens):
        attributes = declaration.attributes.union(space[1])
        return declaration._replace(sizes=space[0], attributes=attributes)
    text = format_tokens(tokens).replace(" ", "")
    if interval := re.fullmatch(r"[(\[](-?[\d.]+),(-?[\d.]+|\\infty)[)\]]", text):
        ends = zip(("above", "below"), interval.groups(), strict=True)
        bounds = [(side, Fraction(x)) for side, x in ends if re.fullmatch(r"-?\d+(\.\d+)?", x)]
        return declaration._replace(sizes=((),), bounds=(*declaration.bounds, *bounds))
    is_range = r"\dots" in text or "[" in text
    return declaration if is_range else declaration.being("described")


def _is_zero(tokens: list[Token]) -> bool:
    return len(tokens) == 1 and (tokens[0].letter or [tokens[0].text])[0] == "0"


def _of_determinant(statement: Statement) -> list[Declaration]:
    """det A > 0."""
    if statement.signs == [">"] and _is_zero(statement.sides[1]):
        tokens = [token for token in statement.sides[0] if token.text not in "()"]
        if tokens and tokens[0].text == r"\det" and (subject := _subject(tokens[1:])):
            return [Declaration(subject).being("positive determinant")]
    return []
