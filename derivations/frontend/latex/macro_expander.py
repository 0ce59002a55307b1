"""TeX's macro definitions and their expansion."""

import re
from contextlib import suppress
from typing import NamedTuple

from derivations.frontend.errors import ParseError
from derivations.frontend.latex.lexer import Token, concatenate_texts, list_texts, tokenize_latex
from derivations.frontend.latex.token_stream import TokenStream
from derivations.frontend.limits import MAX_EXPANSION_TOKENS

_DEFINING_COMMANDS = frozenset(
    r"""\newcommand \renewcommand \providecommand \DeclareRobustCommand \DeclareMathOperator
    \DeclarePairedDelimiter \def \gdef \edef \xdef \let""".split()
)

#: The usual commands of `physics` and `mathtools`, and names that websites define outside the page.
_BUILT_IN_DEFINITIONS = r"""
\def\norm#1{\|#1\|} \def\abs#1{|#1|} \def\vb#1{\mathbf{#1}} \def\va#1{\vec{#1}}
\def\vu#1{\hat{\mathbf{#1}}} \def\qty{} \def\pqty#1{(#1)} \def\bqty#1{[#1]} \def\Bqty#1{\{#1\}}
\def\vqty#1{|#1|} \def\grad{\nabla} \def\gradient{\nabla} \def\dd{\mathrm{d}} \def\vdot{\cdot}
\def\flatfrac#1#2{(#1)/(#2)} \def\nicefrac#1#2{\frac{#1}{#2}} \def\qq#1{\quad\text{#1}\quad}
\def\R{\mathbb{R}} \def\RR{\mathbb{R}} \def\Reals{\mathbb{R}} \def\reals{\mathbb{R}}
\def\E{\mathbb{E}} \def\T{^\top} \def\transpose{^\top} \def\trans{^\top} \def\tran{^\top}
"""


class Macro(NamedTuple):
    arity: int
    #: The token texts of the default of the first argument, if that is optional.
    default: list[str] | None
    body: list[str]


class MacroExpander:
    """A table of macros, which starts as a copy of that of `parent`."""

    def __init__(self, parent: MacroExpander | None = None) -> None:
        self.macros: dict[str, Macro] = dict(parent.macros) if parent else {}

    def get_body(self, name: str) -> str:
        """Return the source of the body of the macro `name`, or "" if it is undefined."""
        macro = self.macros.get(name)
        return "".join(macro.body).strip() if macro else ""

    def read_definitions(self, latex: str) -> None:
        """Define the macros in `latex`, up to the first malformed definition."""
        stream = TokenStream(tokenize_latex(latex))
        with suppress(ParseError):
            while stream.stack:
                if (command := stream.stack.pop().text) in _DEFINING_COMMANDS:
                    self._define_macro(command, stream)

    def expand_macros(self, tokens: list[Token]) -> list[Token]:
        """Return `tokens` fully expanded. Definitions among them take effect."""
        texts = list_texts(tokens)
        if _DEFINING_COMMANDS.isdisjoint(texts) and self.macros.keys().isdisjoint(texts):
            return tokens
        stream, expanded, produced_count = TokenStream(tokens), [], 0
        while stream.stack:
            token = stream.stack.pop()
            if token.text in _DEFINING_COMMANDS:
                self._define_macro(token.text, stream)
            elif macro := self.macros.get(token.text):
                body = _instantiate_macro(macro, token, stream)
                produced_count += len(body) + 1
                if produced_count > MAX_EXPANSION_TOKENS:
                    raise ParseError(f"its macros expand to over {MAX_EXPANSION_TOKENS:,} tokens")
                stream.push_tokens(body)
            else:
                expanded.append(token)
        return expanded

    def _define_macro(self, command: str, stream: TokenStream) -> None:
        """Read the rest of the definition that `command` starts from `stream`."""
        stream.accept_text("*")
        name, arity, default = concatenate_texts(stream.read_argument()).strip(), 0, None
        if command == r"\let":
            stream.accept_text("=")
            other = concatenate_texts(stream.read_argument())
            # The trailing space marks the primitive, which survives if its name is redefined.
            self.macros[name] = self.macros.get(other) or Macro(0, None, [other + " "])
            return
        if command.endswith("def"):
            while stream.peek_text() not in ("{", ""):
                arity += stream.stack.pop().text.startswith("#")
        elif (count := stream.read_optional()) is not None:
            arity = min(9, int("0" + re.sub(r"\D", "", concatenate_texts(count))[:2]))
            default = None if (tokens := stream.read_optional()) is None else list_texts(tokens)
        body = list_texts(stream.read_argument())
        if command == r"\DeclareMathOperator":
            body = [r"\operatorname", "{", *body, "}"]
        elif command == r"\DeclarePairedDelimiter":
            arity, body = 1, [*body, "#1", *list_texts(stream.read_argument())]
        is_defined = name in self.macros and name not in _BUILT_IN_DEFINITIONS
        if name.startswith("\\") and not (command == r"\providecommand" and is_defined):
            self.macros[name] = Macro(arity, default, body)


def _instantiate_macro(macro: Macro, call: Token, stream: TokenStream) -> list[Token]:
    """Return the body of `macro`, with the span of `call` and its arguments from `stream`."""
    arguments, stream.end = [], call.end
    if macro.default is not None:
        given = stream.read_optional()
        arguments.append(list(map(call.with_text, macro.default)) if given is None else given)
    elif macro.arity:
        stream.accept_text("*")
    arguments += [stream.read_argument() for _ in range(macro.arity - len(arguments))]
    parameters = {f"#{number}": tokens for number, tokens in enumerate(arguments, 1)}
    start, end = call.start, max(call.end, stream.end)
    return [
        token for text in macro.body for token in parameters.get(text, [Token(text, start, end)])
    ]


BUILT_IN_MACROS = MacroExpander()
BUILT_IN_MACROS.read_definitions(_BUILT_IN_DEFINITIONS)
