"""Sum and product signs, with their bounds."""

from derivations.frontend.latex.lexer import Token, format_tokens, list_texts
from derivations.frontend.latex.parser.core import Parser
from derivations.frontend.latex.parser.operator_scope import choose_product_scope
from derivations.frontend.latex.syntax_tree import SumBounds, SyntaxKind, SyntaxNode
from derivations.frontend.latex.token_tree import split_tokens


def parse_reduction(parser: Parser) -> SyntaxNode:
    kind: SyntaxKind = "sum" if parser.consume_token().text == r"\sum" else "prod"
    superscript, subscript = parser.consume_script("^"), parser.consume_script("_") or []
    all_bounds = _parse_bounds(parser, subscript, superscript or parser.consume_script("^"))
    node = parser.parse_signed(parser.parse_summand)
    for bounds in reversed(all_bounds):
        node = choose_product_scope(
            SyntaxNode(kind, (node,), bounds=bounds), parser.choices, parser.location_key
        )
    return node


def _parse_bounds(
    parser: Parser, subscript: list[Token], superscript: list[Token] | None
) -> list[SumBounds]:
    """Return the bounds of each index that `subscript` lists, outermost first."""
    upper = parser.parse_nested(superscript) if superscript else None
    texts = list_texts(subscript)
    if not subscript or not subscript[0].letter:
        return [SumBounds("", None, upper, condition=format_tokens(subscript))]
    parts = split_tokens(subscript, (",", "\\\\", ";"))
    excluded = texts[-1] if texts[-2:-1] == [r"\ne"] else ""
    if excluded and len(parts) > 1:
        excluded, parts = texts[-1] if texts[-3] == texts[0] else texts[-3], parts[:-1]
    elif excluded and len(texts) == 3:
        return [SumBounds(texts[0], None, upper, excluded)]
    if len(texts) == 3 and texts[1] == ">" and subscript[2].letter:
        successor = SyntaxNode(
            "add", (parser.parse_nested(subscript[2:]), SyntaxNode("number", text="1"))
        )
        return [SumBounds(texts[0], successor, upper)]
    if all(token.letter for token in subscript):
        parts = [[token] for token in subscript]
    lower = parser.parse_nested(parts[-1][2:]) if list_texts(parts[-1][1:2]) == ["="] else None
    if any(len(part) != 1 for part in parts[:-1]) or (lower is None and len(parts[-1]) != 1):
        return [SumBounds(texts[0], None, upper, condition=format_tokens(subscript[1:]))]
    return [SumBounds(part[0].text, lower, upper, excluded) for part in parts]
