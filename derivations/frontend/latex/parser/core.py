"""The recursive-descent parser for sums, products and postfix operators. Atoms are pluggable."""

from collections.abc import Callable, Hashable

from derivations.argument import Reach
from derivations.frontend.errors import ParseError
from derivations.frontend.latex import notation
from derivations.frontend.latex.choices import Choices
from derivations.frontend.latex.lexer import Token, format_tokens, list_texts
from derivations.frontend.latex.parser.dialect import Dialect
from derivations.frontend.latex.parser.operator_scope import (
    SignedNode,
    bind_adjacent_factors,
    build_sum_node,
)
from derivations.frontend.latex.syntax_tree import SyntaxKind, SyntaxNode, build_product_node
from derivations.frontend.latex.token_tree import (
    BRACKETS,
    CLOSING_BRACKETS,
    iter_groups,
    split_tokens,
)
from derivations.frontend.limits import MAX_NESTING_DEPTH

_END = Token("", -1, -1)
_INFIX_KINDS: frozendict[str, SyntaxKind] = frozendict({r"\odot": "hadamard", r"\otimes": "kron"})
_FACTOR_STARTS = frozenset(
    {r"\frac", r"\sqrt", r"\sum", r"\prod", r"\nabla", r"\partial", *CLOSING_BRACKETS}
)
_POSTFIX_MARKS = frozenset("'^_|")
#: Commands that are known, but invalid where an error names them.
_KNOWN_COMMANDS = frozenset(r"\text \cdot \times \mid \pm \top \binom".split())


class Parser:
    """A cursor on `tokens`. `atom_rule` parses one atom at the cursor."""

    def __init__(
        self,
        tokens: list[Token],
        dialect: Dialect,
        choices: Choices,
        atom_rule: Callable[[Parser], SyntaxNode],
        depth: int = 0,
    ) -> None:
        self.tokens, self.index = [*tokens, _END, _END], 0
        self.texts = list_texts(self.tokens)
        self.dialect, self.choices, self._atom_rule, self._depth = (
            dialect,
            choices,
            atom_rule,
            depth,
        )
        #: The bars that are open at the cursor, innermost last.
        self.open_bars: list[str] = []
        self._closers: dict[int, int] | None = None
        self._check_depth()

    # The cursor.

    @property
    def next_text(self) -> str:
        return self.texts[self.index]

    @property
    def location_key(self) -> Hashable:
        """Distinguishes the latest token from all others in the document."""
        return self.dialect.formula_number, self.tokens[self.index - 1].start

    def peek_texts(self, count: int, skip_count: int = 0) -> list[str]:
        return self.texts[self.index + skip_count : self.index + skip_count + count]

    def consume_token(self) -> Token:
        if self.tokens[self.index] is _END:
            raise self.create_error()
        self.index += 1
        return self.tokens[self.index - 1]

    def accept_text(self, text: str) -> bool:
        """Consume the next token if it is `text`, and return whether it was."""
        is_next = self.texts[self.index] == text
        self.index += is_next
        return is_next

    def consume_group(self) -> list[Token]:
        """Consume the bracketed group at the cursor, and return its content."""
        if self._closers is None:
            self._closers = dict(iter_groups(self.texts, BRACKETS))
        start, end = self.index, self._closers.get(self.index)
        if end is None or self.texts[end] != CLOSING_BRACKETS[self.texts[start]]:
            raise ParseError("its brackets do not match")
        self.index = end + 1
        return self.tokens[start + 1 : end]

    def consume_script(self, mark: str) -> list[Token] | None:
        """If `mark` is next, consume it with its script and return the script; else return None."""
        return self.consume_group() if self.accept_text(mark) else None

    def create_error(self) -> ParseError:
        """Return the error for the unexpected token at the cursor."""
        text = self.next_text
        if text in notation.OUT_OF_SCOPE:
            return ParseError(f"{notation.OUT_OF_SCOPE[text]} are not checked")
        if text in (",", ";"):
            return ParseError("tuples, sets and written-out vectors are not checked")
        if text in notation.RELATIONS:
            return ParseError("events and conditions inside brackets are not checked")
        if text[1:].isalpha() and text not in _KNOWN_COMMANDS:
            return ParseError(f"the command {text} is not known; define it with \\newcommand")
        return ParseError(
            f"{text} is not expected here" if text else "it ends where more is expected"
        )

    def _check_depth(self) -> None:
        if self._depth > MAX_NESTING_DEPTH:
            raise ParseError(f"it is nested more than {MAX_NESTING_DEPTH} deep")

    # Ambiguities and lookahead.

    def choose_option(self, topic: str, *options: str) -> int:
        """Return the index of the one of `options` that is taken for `topic` at the cursor."""
        return self.choices.choose_option((topic, self.location_key, self.index), *options)

    def is_scope_narrow(self, topic: str, narrow: str, wide: str, is_narrow_likelier: bool) -> bool:
        """Choose between the two scopes that `narrow` and `wide` describe."""
        options = map(Reach, (narrow, wide) if is_narrow_likelier else (wide, narrow))
        return bool(self.choose_option(topic, *options)) != is_narrow_likelier

    def is_at_factor(self, skip_count: int = 0) -> bool:
        token = self.tokens[index := self.index + skip_count]
        if token.text in ("|", r"\|"):
            return token.text not in self.open_bars and self.texts[index + 1] != "_"
        return bool(
            token.letter
            or token.text in _FACTOR_STARTS
            or token.is_operator
            or token.text[:1].isdigit()
        )

    def is_at_name_or_number(self) -> bool:
        token = self.tokens[self.index]
        return bool((token.letter and not self.is_at_differential()) or token.text[:1].isdigit())

    def is_at_derivative(self) -> bool:
        texts = self.peek_texts(3)
        is_fraction = (
            texts[0] == r"\frac" and texts[2] in notation.DERIVATIVE_SIGNS and texts[2] != "d"
        )
        return is_fraction or texts[0] in (r"\nabla", r"\partial")

    def is_at_differential(self) -> bool:
        token = self.tokens[self.index]
        if token.letter is None or not (
            token.letter == ("d", "upright", "") or token.text in self.dialect.differentials
        ):
            return False
        return self.is_at_factor(
            5 if self.peek_texts(4, skip_count=1) == ["^", "{", "2", "}"] else 1
        )

    # The grammar, from the loosest construct to the tightest.

    def parse_nested(self, tokens: list[Token]) -> SyntaxNode:
        """Parse all of `tokens`, the content of a group, as an expression."""
        return Parser(
            tokens, self.dialect, self.choices, self._atom_rule, self._depth + 1
        ).parse_all()

    def parse_all(self) -> SyntaxNode:
        node = self.parse_sum()
        if self.next_text:
            raise self.create_error()
        return node

    def parse_sum(self) -> SyntaxNode:
        summands: list[SignedNode] = []
        while not summands or self.next_text in ("+", "-"):
            negation_count = 0
            while self.next_text in ("+", "-"):
                negation_count += self.consume_token().text == "-"
            summands.append(SignedNode(negation_count, self.parse_summand(), self.location_key))
        return build_sum_node(summands, self.choices, is_bracketed=self._depth > 0)

    def parse_summand(self) -> SyntaxNode:
        node = self.parse_product()
        while self.next_text in _INFIX_KINDS:
            kind, right = _INFIX_KINDS[self.consume_token().text], self.parse_product()
            is_ambiguous = kind == "hadamard" and "mul" in (node.kind, right.kind)
            if is_ambiguous and self.choose_option("binary", "", "⊙ binds tighter than a product"):
                node = bind_adjacent_factors(kind, node, right)
            else:
                node = SyntaxNode(kind, (node, right))
        return node

    def parse_product(self, should_stop: Callable[[], bool] = lambda: False) -> SyntaxNode:
        factors = [self.parse_factor()]
        while text := self.next_text:
            if text in notation.PRODUCTS and not should_stop():
                self.consume_token()
                sign = SyntaxNode("dot" if text == r"\cdot" else "times")
                factors += [sign, self.parse_signed(self.parse_factor)]
            elif text == "/" and not should_stop():
                self.consume_token()
                factors = [SyntaxNode("div", (build_product_node(factors), self._parse_divisor()))]
            elif self.is_at_factor() and not should_stop():
                factors.append(self.parse_factor())
            else:
                break
        return build_product_node(factors)

    def parse_signed(self, parse_operand: Callable[[], SyntaxNode]) -> SyntaxNode:
        """Parse an optional minus sign, then an operand by `parse_operand`."""
        return SyntaxNode("neg", (parse_operand(),)) if self.accept_text("-") else parse_operand()

    def _parse_divisor(self) -> SyntaxNode:
        """In x/2σ² the divisor is 2σ²; in 1/2 x it is 2."""
        is_numeric = self.texts[self.index - 2][0].isdigit() and self.next_text[:1].isdigit()
        first = self.parse_factor()
        narrow, wide = (
            "a divisor ends at its first factor",
            "a divisor takes in the factors after it",
        )
        if not self.is_at_name_or_number() or self.is_scope_narrow(
            "divisor", narrow, wide, is_numeric or first.kind == "group"
        ):
            return first
        return build_product_node(
            [first, self.parse_product(lambda: not self.is_at_name_or_number())]
        )

    def parse_factor(self) -> SyntaxNode:
        self._depth += 1
        self._check_depth()
        node = self._atom_rule(self)
        if self.next_text in _POSTFIX_MARKS:
            *factors, last = self._split_brace_group(node)
            node = self.parse_postfix(last)
            node = build_product_node([*factors, node]) if factors else node
        self._depth -= 1
        return node

    def _split_brace_group(self, atom: SyntaxNode) -> list[SyntaxNode]:
        """Return the factors of `atom` if a superscript at the cursor applies only to the last.

        Braces are not typeset, so {A (B + C)}^{-1} looks like A (B + C)^{-1}.
        """
        if self.next_text == "^" and atom.text == "{" and (product := atom.args[0]).kind == "mul":
            if product.args[-1].kind == "group" and product.args[-1].text != "{":
                narrow = "a superscript after braces applies to the last bracket in them"
                wide = "a superscript after braces applies to all that they hold"
                if self.is_scope_narrow("braces", narrow, wide, is_narrow_likelier=True):
                    return list(product.args)
        return [atom]

    def parse_atom(self) -> SyntaxNode:
        return self._atom_rule(self)

    def parse_postfix(self, node: SyntaxNode) -> SyntaxNode:
        """Apply the primes, scripts and evaluation bars at the cursor to `node`."""
        while self.next_text in _POSTFIX_MARKS:
            if self.accept_text("'"):
                if not self.dialect.is_prime_transpose:
                    raise ParseError("a prime on an expression may be a derivative or a transpose")
                node = SyntaxNode("transpose", (node,))
            elif (script := self.consume_script("^")) is not None:
                node = self.apply_superscript(node, script)
            elif (script := self.consume_script("_")) is not None:
                node = _apply_subscript(node, script)
            elif self.texts[self.index + 1] == "_" and "|" not in self.open_bars:
                self.consume_token()
                sides = split_tokens(self.consume_script("_") or [], ("=",))
                if len(sides) > 2:
                    raise ParseError("its evaluation bar sets several variables")
                node = SyntaxNode("at", (node, *map(self.parse_nested, sides)))
            else:
                break
        return node

    def apply_superscript(self, base: SyntaxNode, script: list[Token]) -> SyntaxNode:
        """Return `base` transposed, inverted or raised to a power, as `script` says."""
        texts = list_texts(script)
        if texts and texts[-1] in notation.TRANSPOSES and texts[:-1] in ([], ["-"], ["-", "1"]):
            return SyntaxNode(
                "transpose", (SyntaxNode("inverse", (base,)) if texts[:-1] else base,), texts[-1]
            )
        if texts == ["-", "1"]:
            return SyntaxNode("inverse", (base,))
        if texts[:1] == [r"\odot"] and texts[1:]:
            return SyntaxNode("entrywise_pow", (base, self.parse_nested(script[1:])))
        if "".join(texts) in notation.LABELS:
            raise ParseError(
                f"the superscript {format_tokens(script)} on an expression is not supported"
            )
        return SyntaxNode("pow", (base, self.parse_nested(script)))


def split_subscript(script: list[Token]) -> tuple[str, ...]:
    """Return the indices that the subscript `script` would be: ij and i,j are both (i, j)."""
    if len(script) < 4 and all(token.letter or token.text.isdigit() for token in script):
        return tuple(token.letter.base if token.letter else token.text for token in script)
    return tuple(format_tokens(part).replace(" ", "") for part in split_tokens(script, (",",)))


def _apply_subscript(node: SyntaxNode, script: list[Token]) -> SyntaxNode:
    """In {x^{(i)}}_j the subscript is part of the name; (Ax)_i is an entry."""
    inner = node.args[0] if node.kind == "group" and node.text == "{" else node
    if inner.kind == "name" and not inner.name.sub:
        return inner._replace(
            name=inner.name._replace(sub=split_subscript(script), sub_latex=format_tokens(script))
        )
    return SyntaxNode("entry", (node,), parts=split_subscript(script))
