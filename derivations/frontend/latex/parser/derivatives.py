"""Fractions, and derivatives: fractions of ∂ or d, ∇, and differentials."""

from collections.abc import Callable

from derivations.frontend.errors import ParseError
from derivations.frontend.latex.lexer import Token, format_tokens, list_texts
from derivations.frontend.latex.notation import DERIVATIVE_SIGNS, PRODUCTS
from derivations.frontend.latex.parser.core import Parser
from derivations.frontend.latex.parser.names import parse_scripted_name
from derivations.frontend.latex.syntax_tree import SyntaxNode
from derivations.frontend.latex.token_tree import split_tokens


def parse_differential(parser: Parser) -> SyntaxNode:
    parser.consume_token()
    is_second_order = bool(parser.consume_script("^"))

    def apply_differential(operand: SyntaxNode) -> SyntaxNode:
        node = SyntaxNode("differential", (operand,))
        return SyntaxNode("differential", (node,)) if is_second_order else node

    return _apply_inside_bar(apply_differential, parser.parse_factor())


def _apply_inside_bar(
    apply_derivative: Callable[[SyntaxNode], SyntaxNode], operand: SyntaxNode
) -> SyntaxNode:
    """Apply a derivative to `operand`. An evaluation bar acts last, as in d log L|₀."""
    bar = _lift_bar(operand)
    return (
        bar._replace(args=(apply_derivative(bar.args[0]), *bar.args[1:]))
        if bar
        else apply_derivative(operand)
    )


def _lift_bar(node: SyntaxNode) -> SyntaxNode | None:
    """Return `node` with its evaluation bar outside its named operators, or None if it has none."""
    if node.kind == "operator" and (bar := _lift_bar(node.args[0])):
        return bar._replace(args=(node._replace(args=bar.args[:1]), *bar.args[1:]))
    return node if node.kind == "at" else None


def parse_fraction(parser: Parser) -> SyntaxNode:
    parser.consume_token()
    numerator, denominator = parser.consume_group(), parser.consume_group()
    if _is_derivative(list_texts(numerator[:2]), list_texts(denominator[:2])):
        return _parse_derivative_fraction(parser, numerator[1:], denominator)
    if list_texts(numerator[:1]) == [r"\partial"] and r"\partial" not in list_texts(denominator):
        raise ParseError("its derivative has no ∂ in the denominator")
    return SyntaxNode("div", (parser.parse_nested(numerator), parser.parse_nested(denominator)))


def _is_derivative(numerator: list[str], denominator: list[str]) -> bool:
    """Takes the first two tokens of each: d f / d x is a derivative, (d + 1) / (d - 1) is not."""
    if (
        not numerator
        or len(denominator) < 2
        or not DERIVATIVE_SIGNS.issuperset((numerator[0], denominator[0]))
    ):
        return False
    return numerator[-1] not in ("+", "-", "_") and denominator[1] not in ("+", "-", "_", "^")


def _parse_derivative_fraction(
    parser: Parser, numerator: list[Token], denominator: list[Token]
) -> SyntaxNode:
    """`numerator` is without its leading ∂ or d."""
    order = 1
    if numerator and numerator[0].text == "^":
        if list_texts(numerator[2:4]) not in (["1", "}"], ["2", "}"], ["3", "}"]):
            raise ParseError("derivatives above the third are not checked")
        order, numerator = int(numerator[2].text), numerator[4:]
    variables = list(
        map(parser.parse_nested, split_tokens(denominator[1:], (denominator[0].text,)))
    )
    is_power = variables[0].kind == "pow" and variables[0].args[1].text == str(order)
    if len(variables) == 1 < order and is_power:
        variables = [variables[0].args[0]] * order
    if len(variables) != order:
        raise ParseError("the order of its derivative differs above and below")
    if numerator:
        return SyntaxNode("derivative", (parser.parse_nested(numerator), *variables), "partial")
    return _parse_operand(parser, "open", variables)


def _parse_operand(parser: Parser, notation: str, variables: list[SyntaxNode]) -> SyntaxNode:
    """Parse the operand after a prefix derivative by `variables`, and return the derivative."""
    if parser.next_text in PRODUCTS:
        parser.consume_token()
    is_negated, start = parser.accept_text("-"), parser.index
    is_function = parser.tokens[start].letter is not None and (
        parser.dialect.is_function(parse_scripted_name(parser).name)
        or (notation == "nabla" and not variables)
    )
    parser.index = start
    is_tight = (
        is_function and notation != "open"
    )  # In ∇f(x)'v the transpose belongs to the gradient.
    operand = parser.parse_atom() if is_tight else parser.parse_factor()
    continues = parser.is_at_factor() or parser.next_text in PRODUCTS or parser.next_text == "/"
    if continues and not parser.is_at_derivative():
        narrow, wide = "the derivative covers one factor", "the derivative covers the whole product"
        if not parser.is_scope_narrow("operand", narrow, wide, is_tight):
            parser.index = start
            operand = parser.parse_product(parser.is_at_derivative)

    def apply_derivative(body: SyntaxNode) -> SyntaxNode:
        return SyntaxNode(
            "derivative", (SyntaxNode("neg", (body,)) if is_negated else body, *variables), notation
        )

    return _apply_inside_bar(apply_derivative, operand)


def parse_nabla(parser: Parser) -> SyntaxNode:
    parser.consume_token()
    power, subscript = parser.consume_script("^"), parser.consume_script("_")
    order = format_tokens(power or parser.consume_script("^") or [])
    if order not in ("", "2") or parser.next_text in (r"\cdot", r"\times"):
        raise ParseError("this use of ∇ is not supported")
    variables = [parser.parse_nested(subscript)] if subscript else []
    if variables and variables[0].kind == "mul" and order:
        return _parse_operand(parser, "nabla", list(variables[0].args))
    return _parse_operand(parser, "hessian" if order else "nabla", variables)


def parse_partial(parser: Parser) -> SyntaxNode:
    """Parse ∂_x f, ∂f/∂x on one line, or the Matrix Cookbook's ∂ for a differential."""
    parser.consume_token()
    if subscript := parser.consume_script("_"):
        return _parse_operand(parser, "open", [parser.parse_nested(subscript)])
    operand = parser.parse_factor()
    if parser.peek_texts(2) not in (["/", r"\partial"], ["/", "{"]):
        return SyntaxNode("differential", (operand,))
    parser.consume_token()
    if parser.accept_text(r"\partial"):
        variable = parser.parse_factor()
    else:
        variable = parser.parse_nested(parser.consume_group()[1:])
    return SyntaxNode("derivative", (operand, variable), "partial")
