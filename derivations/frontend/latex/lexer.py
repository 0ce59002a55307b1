"""TeX's lexer, and the tokens that all later stages use."""

import re
from collections.abc import Iterable
from typing import NamedTuple

_TOKEN = re.compile(r"([\s\x00\x01]+)|(%.*)|\\[A-Za-z]+|\\.|#\d|.")
_COMMENT_GROUP = 2


class Letter(NamedTuple):
    base: str
    font: str = ""
    #: The names of its accents, outermost first, separated by spaces.
    accent: str = ""


class Token(NamedTuple):
    """`text` comes from the offsets `start` to `end` of its formula, or a macro called there."""

    text: str
    start: int
    end: int
    # The normalizer sets the remaining fields.
    #: The parts of a name, whose `text` is the author's spelling.
    letter: Letter | None = None
    #: The argument of a `\text` or a `\label`.
    words: str = ""
    #: Whether it is a named operator, such as tr or log.
    is_operator: bool = False

    def with_text(self, text: str) -> Token:
        """Return a token for `text` with the span of this one."""
        return Token(text, self.start, self.end)


def tokenize_latex(latex: str) -> list[Token]:
    """Return the tokens of `latex` without comments. A run of white space is one " " token."""
    return [
        # This skips the Python code of `Token.__new__`.
        tuple.__new__(
            Token,
            (" " if match.lastindex else match[0], match.start(), match.end(), None, "", False),
        )
        for match in _TOKEN.finditer(latex)
        if match.lastindex != _COMMENT_GROUP
    ]


def tokenize_replacement(latex: str, origin: Token) -> list[Token]:
    """Return the tokens of `latex`, each with the span of the token `origin` that it replaces."""
    return [origin.with_text(token.text) for token in tokenize_latex(latex)]


def list_texts(tokens: Iterable[Token]) -> list[str]:
    return [token.text for token in tokens]


def concatenate_texts(tokens: Iterable[Token]) -> str:
    """Return the source of the lexer's `tokens`."""
    return "".join([token.text for token in tokens])


def format_tokens(tokens: Iterable[Token]) -> str:
    """Return the normalizer's `tokens` as LaTeX."""
    latex = ""
    for token in tokens:
        if (text := token.text) == r"\text":
            latex += rf"\text{{{token.words}}}"
        else:
            latex += text + " " if text[0] == "\\" and text[-1].isalpha() else text
    return latex.strip()
