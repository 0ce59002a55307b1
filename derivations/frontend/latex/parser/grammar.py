"""The entry point of the parser, and the rule for each kind of atom."""

from collections.abc import Callable

from derivations.frontend.latex.choices import Choices
from derivations.frontend.latex.lexer import Token
from derivations.frontend.latex.parser.core import Parser
from derivations.frontend.latex.parser.derivatives import (
    parse_differential,
    parse_fraction,
    parse_nabla,
    parse_partial,
)
from derivations.frontend.latex.parser.dialect import Dialect
from derivations.frontend.latex.parser.functions import (
    parse_bars,
    parse_inner_product,
    parse_named_operator,
    parse_root,
)
from derivations.frontend.latex.parser.names import (
    CALL_OPENERS,
    parse_call,
    parse_name,
    parse_scripted_name,
)
from derivations.frontend.latex.parser.reductions import parse_reduction
from derivations.frontend.latex.syntax_tree import SyntaxNode
from derivations.frontend.latex.token_tree import CLOSING_BRACKETS


def create_parser(tokens: list[Token], dialect: Dialect, choices: Choices) -> Parser:
    return Parser(tokens, dialect, choices, _parse_atom)


def parse_expression(tokens: list[Token], dialect: Dialect, choices: Choices) -> SyntaxNode:
    """Parse the normalized `tokens` in `dialect` under `choices`, or raise `ParseError`."""
    return create_parser(tokens, dialect, choices).parse_all()


def _parse_atom(parser: Parser) -> SyntaxNode:
    token = parser.tokens[parser.index]
    if token.letter:
        return parse_differential(parser) if parser.is_at_differential() else parse_name(parser)
    if token.text[:1].isdigit():
        return _parse_number(parser)
    if token.is_operator:
        return parse_named_operator(parser)
    if token.text not in _ATOM_RULES:
        raise parser.create_error()
    return _ATOM_RULES[token.text](parser)


def _parse_number(parser: Parser) -> SyntaxNode:
    """Parse a number, a constant vector such as 1_n, or an indicator such as 1{y = k}."""
    start, (digits, next_text) = parser.index, parser.peek_texts(2)
    if next_text == "_" and digits in ("0", "1"):
        return parse_name(parser)
    if digits == "1" and next_text in CALL_OPENERS:
        if call := parse_call(parser, parse_scripted_name(parser).name, is_certain=False):
            return call
    parser.index = start + 1
    return SyntaxNode("number", text=digits)


def _parse_group(parser: Parser) -> SyntaxNode:
    opener = parser.next_text
    return SyntaxNode("group", (parser.parse_nested(parser.consume_group()),), opener)


_ATOM_RULES: frozendict[str, Callable[[Parser], SyntaxNode]] = frozendict(
    {
        **dict.fromkeys(CLOSING_BRACKETS, _parse_group),
        r"\langle": parse_inner_product,
        r"\frac": parse_fraction,
        r"\sqrt": parse_root,
        r"\sum": parse_reduction,
        r"\prod": parse_reduction,
        r"\nabla": parse_nabla,
        r"\partial": parse_partial,
        "|": parse_bars,
        r"\|": parse_bars,
    }
)
