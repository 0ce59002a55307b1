"""Estimate the typeset width of LaTeX, in units of one letter."""

from derivations.frontend.latex.lexer import Token, tokenize_latex
from derivations.frontend.latex.token_stream import TokenStream

#: The width of a display beside its number.
MAX_WIDTH = 76.0
_TOKEN_WIDTHS = frozendict({
    " ": 0, "+": 2.4, "-": 2.4, "=": 2.7, "(": 0.8, ")": 0.8, "|": 0.6, ",": 0.9, "m": 1.7,
    r"\|": 1, r"\,": 0.4, r"\quad": 2, r"\sum": 3.2, r"\prod": 3, r"\odot": 2.4, r"\otimes": 2.4,
    r"\cdot": 1.4, r"\left": 0.9, r"\right": 0.9, r"\mid": 1.7, r"\sqrt": 2, r"\log": 2.9,
    r"\exp": 3.4, r"\det": 3.1, r"\tanh": 4.2, r"\top": 1.7, r"\nabla": 1.7, r"\mathbf": 0.2,
    r"\boldsymbol": 0.2, "{": 0, "}": 0, r"\bm": 0.2, r"\vec": 0, r"\hat": 0, r"\bar": 0,
    r"\mathrm": 0, r"\mathcal": 0, r"\mathsf": 0, r"\operatorname": 0, r"\text": 0,
})  # fmt: skip


def estimate_width(latex: str) -> float:
    return _sum_widths(tokenize_latex(latex))


def _sum_widths(tokens: list[Token]) -> float:
    stream, total = TokenStream(tokens), 0.0
    while stream.stack:
        text = stream.stack.pop().text
        if text == r"\frac":
            total += (
                max(_sum_widths(stream.read_argument()), _sum_widths(stream.read_argument())) + 0.5
            )
        elif text in ("^", "_"):
            total += 0.65 * _sum_widths(stream.read_argument())
        elif text in (r"\sum", r"\prod"):
            total += _TOKEN_WIDTHS[text]
            while stream.accept_text("^") or stream.accept_text("_"):  # Limits add no width.
                stream.read_argument()
        else:
            total += _TOKEN_WIDTHS.get(text, 1.6 if text.lstrip("\\")[:1].isupper() else 1.08)
    return total
