"""A stream of tokens from which TeX arguments are read, and onto which expansions are pushed."""

from derivations.frontend.errors import ParseError
from derivations.frontend.latex.lexer import Token
from derivations.frontend.latex.token_tree import BRACES, Delimiters, find_closer


class TokenStream:
    __slots__ = ("end", "stack")

    def __init__(self, tokens: list[Token]) -> None:
        #: The unread tokens, the next one last.
        self.stack = tokens[::-1]
        #: The source offset at which the latest argument ended.
        self.end = 0

    def push_tokens(self, tokens: list[Token]) -> None:
        """Make `tokens` the next ones to be read."""
        self.stack += reversed(tokens)

    def peek_text(self) -> str:
        """Skip spaces, and return the text of the next token, or "" at the end."""
        stack = self.stack
        while stack and stack[-1].text == " ":
            stack.pop()
        return stack[-1].text if stack else ""

    def accept_text(self, text: str) -> bool:
        """Consume the next token if it is `text`, and return whether it was."""
        if is_next := self.peek_text() == text:
            self.stack.pop()
        return is_next

    def read_argument(self) -> list[Token]:
        """Consume and return the content of the next brace group, or else the next token."""
        text, stack = self.peek_text(), self.stack
        if text == "{":
            if (content := self.read_group(BRACES)) is None:
                raise ParseError("a { is never closed")
            return content
        if text in ("", "}"):
            return []
        self.end = stack[-1].end
        return [stack.pop()]

    def read_optional(self, opener: str = "[", closer: str = "]") -> list[Token] | None:
        """If `opener` is next, consume its group and return the content; else return None."""
        if self.peek_text() != opener:
            return None
        if (content := self.read_group(Delimiters((opener,), (closer,)))) is None:
            raise ParseError(f"a {opener} is never closed")
        return content

    def read_group(self, delimiters: Delimiters) -> list[Token] | None:
        """Consume the group that the next token opens; return its content, or None if unclosed."""
        length = find_closer((token.text for token in reversed(self.stack)), delimiters)
        if length is None:
            return None
        stack = self.stack
        content, self.end = stack[-2 : -length - 1 : -1], stack[-length - 1].end
        del stack[-length - 1 :]
        return content
