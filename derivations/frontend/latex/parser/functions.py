"""Named operators such as log and tr, roots, and bars."""

from derivations.frontend.errors import ParseError
from derivations.frontend.latex.lexer import format_tokens
from derivations.frontend.latex.notation import TRANSPOSES
from derivations.frontend.latex.parser.core import Parser, split_subscript
from derivations.frontend.latex.parser.names import CALL_OPENERS
from derivations.frontend.latex.syntax_tree import SyntaxNode, build_product_node
from derivations.frontend.latex.token_tree import split_tokens


def parse_named_operator(parser: Parser) -> SyntaxNode:
    name = parser.consume_token().text[1:]
    power, subscript = parser.consume_script("^"), parser.consume_script("_")
    power = power or parser.consume_script("^")
    if power and power[0].text == "-":
        raise ParseError("inverse functions are not checked")
    if parser.accept_text("'"):
        return SyntaxNode("prime", (SyntaxNode("operator", (parser.parse_atom(),), name),))
    is_bracketed = parser.next_text in (*CALL_OPENERS, "{")
    parse_argument = _parse_bracketed_argument if is_bracketed else _parse_bare_argument
    node = SyntaxNode("operator", (parse_argument(parser, name),), name)
    if subscript and name == "log":
        node = SyntaxNode(
            "div", (node, SyntaxNode("operator", (parser.parse_nested(subscript),), "log"))
        )
    elif subscript:
        node = SyntaxNode("entry", (node,), parts=split_subscript(subscript))
    return parser.apply_superscript(node, power) if power else node


def _parse_bracketed_argument(parser: Parser, name: str) -> SyntaxNode:
    """In log(x)^n and tr(A)^{-1} B, the bracket may be only the start of the argument of `name`."""
    opener, argument = parser.next_text, parser.parse_atom()
    if opener != "(" or parser.next_text != "^":
        return argument
    (power,) = parser.peek_texts(1, skip_count=2)
    if not (name == "log" or (name == "trace" and (power == "-" or power in TRANSPOSES))):
        return argument
    outside, inside = "the power is outside the function", "the power is inside the function"
    if parser.is_scope_narrow("power", outside, inside, power == "2"):
        return argument
    argument = parser.parse_postfix(argument)
    continues = name == "trace" and parser.is_at_factor()
    return build_product_node([argument, parser.parse_product()]) if continues else argument


def _parse_bare_argument(parser: Parser, name: str) -> SyntaxNode:
    """Without brackets, the argument of `name` is one factor or a whole product."""
    argument = parser.parse_signed(parser.parse_factor)

    def should_stop() -> bool:
        return not (
            parser.is_at_name_or_number()
            or (parser.next_text in ("(", "|") and parser.is_at_factor())
        )

    if should_stop():
        return argument
    is_short = name != "det" and parser.is_at_name_or_number() and argument.kind != "call"
    is_wide = name == "trace" or is_short or argument.kind == "number"
    narrow, wide = f"{name} takes one factor", f"{name} takes the whole product"
    if parser.is_scope_narrow("argument", narrow, wide, not is_wide):
        return argument
    return build_product_node([argument, parser.parse_product(should_stop)])


def parse_root(parser: Parser) -> SyntaxNode:
    parser.consume_token()
    degree, radicand = (parser.parse_nested(parser.consume_group()) for _ in range(2))
    if degree == SyntaxNode("number", text="2"):
        return SyntaxNode("operator", (radicand,), "sqrt")
    return SyntaxNode(
        "pow", (radicand, SyntaxNode("div", (SyntaxNode("number", text="1"), degree)))
    )


def parse_bars(parser: Parser) -> SyntaxNode:
    """Parse |x|, ||x|| or ‖x‖. Two single bars are a norm by default, and nested as an option."""
    bar = parser.consume_token().text
    is_doubled = (
        bar == parser.next_text == "|"
        and not parser.choose_option("bars", "", "")
        and parser.accept_text("|")
    )
    parser.open_bars.append(bar)
    operand = parser.parse_sum()
    parser.open_bars.pop()
    if not parser.accept_text(bar) or (is_doubled and not parser.accept_text(bar)):
        raise parser.create_error()
    if bar == "|" and not is_doubled:
        return SyntaxNode("bars", (operand,))
    power = parser.consume_script("^")
    norm = SyntaxNode("norm", (operand,), format_tokens(parser.consume_script("_") or []))
    return parser.apply_superscript(norm, power) if power else norm


def parse_inner_product(parser: Parser) -> SyntaxNode:
    operands = split_tokens(parser.consume_group(), (",", "|", r"\mid"))
    if len(operands) != 2:
        raise ParseError("expectations are not checked")
    return SyntaxNode("inner", tuple(map(parser.parse_nested, operands)))
