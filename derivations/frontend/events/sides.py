"""One side of a relation: its syntax, and the author's own text for it."""

import re
from typing import NamedTuple

from derivations.frontend.errors import ParseError
from derivations.frontend.latex.choices import Choices
from derivations.frontend.latex.lexer import Token
from derivations.frontend.latex.parser.grammar import parse_expression
from derivations.frontend.latex.syntax_tree import SyntaxNode
from derivations.frontend.prose.formulas import Formula
from derivations.frontend.surveying.survey import Survey

# The fonts and braces around the first and the last token of a side.
_OPENING = re.compile(
    r"(?:\\(?!begin|end)[A-Za-z]+ ?\{|\\(?:math\w+|bold\w+|bm|vec|left|[Bb]ig+l?) ?|\{)*$"
)
_LAST_TOKEN = re.compile(
    r"[\^_]?(?:\\right ?)?(?:\\[A-Za-z]+|\d+(?:\.\d+)?|\\?[^{])?(?:\{(?:[^{}]|\{[^{}]*\})*\})*"
)


class Side(NamedTuple):
    formula: Formula
    tokens: list[Token]

    def syntax(self, survey: Survey, choices: Choices) -> SyntaxNode:
        known = survey.trees.get((self.formula.number, id(self.tokens)))
        if isinstance(known, ParseError):
            raise known
        return known or parse_expression(self.tokens, survey.dialect(self.formula), choices)

    @property
    def written(self) -> str:
        """On one line."""
        if not self.tokens:
            return ""
        source, offsets = self.formula.passage.text, [token.start for token in self.tokens]
        start, last = min(offsets), _LAST_TOKEN.match(source, max(offsets))
        opening = _OPENING.search(source, max(0, start - 60), start)
        text = source[opening.start() if opening else start : last.end() if last else None]
        unclosed = text.count("{") - text.count("}")
        return " ".join((text + "}" * unclosed).split())
