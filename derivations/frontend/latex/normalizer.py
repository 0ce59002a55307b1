"""Reduce expanded LaTeX to canonical tokens: no decoration, one spelling, arguments in braces."""

import re
from collections.abc import Callable
from functools import partial
from itertools import takewhile

from derivations.frontend.errors import ParseError
from derivations.frontend.latex import notation
from derivations.frontend.latex.lexer import (
    Letter,
    Token,
    concatenate_texts,
    format_tokens,
    list_texts,
    tokenize_replacement,
)
from derivations.frontend.latex.notation import ALIASES, DECORATION, RELATIONS, TEXTS
from derivations.frontend.latex.token_stream import TokenStream
from derivations.frontend.latex.token_tree import BRACES, Delimiters, TokenTree
from derivations.frontend.latex.unicode import translate_unicode
from derivations.frontend.latex.words import (
    create_letter_token,
    create_text_token,
    create_word_token,
    is_word,
)
from derivations.frontend.limits import MAX_DIGITS, MAX_NESTING_DEPTH
from derivations.terms.decorations import ACCENTS, FONTS
from derivations.terms.symbols import GREEK_LETTERS

_INFIX_OPERATORS = notation.BINARY - {"-"}
#: The commands that take their own argument along when they are an unbraced argument.
_PREFIX_COMMANDS = frozenset({*FONTS, *ACCENTS, *TEXTS, "^"})
_ENVIRONMENT = Delimiters({r"\begin"}, {r"\end"})


def normalize_tokens(tokens: list[Token]) -> list[Token]:
    """Return the canonical form of the expanded `tokens`; raise `ParseError` if malformed."""
    is_ascii = concatenate_texts(tokens).isascii()
    return _Normalizer(tokens if is_ascii else translate_unicode(tokens), "", 0).read_all()


class _Normalizer:
    """Normalizes a formula or one argument. `_HANDLERS` gives the method for each command."""

    __slots__ = ("depth", "font_command", "output", "stream")

    def __init__(self, tokens: list[Token], font_command: str, depth: int) -> None:
        if depth > MAX_NESTING_DEPTH:
            raise ParseError(f"it is nested more than {MAX_NESTING_DEPTH} deep")
        self.stream, self.font_command, self.depth = TokenStream(tokens), font_command, depth
        self.output: list[Token] = []

    def read_all(self) -> list[Token]:
        stack, output = self.stream.stack, self.output
        while stack:
            if (text := (token := stack.pop()).text) == " ":
                continue
            if text in notation.LATIN:
                self._read_letters(token)
                continue
            if (text := ALIASES.get(text := text.rstrip() or text, text)) != token.text:
                token = token.with_text(text)
            if handler := _HANDLERS.get(text):
                handler(self, token)
            elif len(text) == 1 and text.isalpha():
                self._read_letters(token)
            elif text in GREEK_LETTERS or (self.font_command and self._is_styled_digit(text)):
                output.append(create_letter_token(text, self.font_command, token))
            elif text.isdigit():
                output.append(self._read_number(token))
            elif text[0] == "\\" and text[1:].lower() in notation.OPERATORS:
                output.append(create_word_token(text[1:], token.start, token.end))
            else:
                output.append(token)
        return output

    @property
    def _previous_text(self) -> str:
        return self.output[-1].text if self.output else ""

    def _normalize_nested(self, tokens: list[Token], font_command: str) -> list[Token]:
        if len(tokens) == 1 and tokens[0].text in notation.LATIN:  # Most arguments are one letter.
            return [create_letter_token(tokens[0].text, font_command, tokens[0])]
        return _Normalizer(tokens, font_command, self.depth + 1).read_all()

    def _read_operand(self) -> list[Token]:
        return self._normalize_nested(self._read_raw_operand(), self.font_command)

    def _read_raw_operand(self) -> list[Token]:
        """Read an argument. An unbraced font, accent or fraction comes with its own arguments."""
        is_braced, tokens = self.stream.peek_text() == "{", self.stream.read_argument()
        if is_braced or not tokens:
            return tokens
        command = tokens[0]
        if command.text in _PREFIX_COMMANDS:
            tokens += _add_braces(self._read_raw_operand(), command)
        elif ALIASES.get(command.text, command.text) == r"\frac":
            for _ in range(2):
                tokens += _add_braces(self.stream.read_argument(), command)
        return tokens

    def _skip_options(self) -> None:
        self.stream.accept_text("*")
        self.stream.read_optional("<", ">")
        self.stream.read_optional()

    def _is_styled_digit(self, text: str) -> bool:
        """A bold 0 or 1 is a name."""
        return (
            text in "01"
            and FONTS[self.font_command] != "upright"
            and not self.stream.peek_text().isdigit()
        )

    def _read_letters(self, first: Token) -> None:
        """Read the run of letters that `first` starts: a product, unless it spells a word."""
        stack, run = self.stream.stack, [first]
        while stack and stack[-1].text in notation.LATIN:
            run.append(stack.pop())
        if len(run) > 1 and is_word(word := concatenate_texts(run), self.font_command):
            self.output.append(create_word_token(word, first.start, max(first.end, run[-1].end)))
        else:
            self.output += [
                create_letter_token(token.text, self.font_command, token) for token in run
            ]

    def _read_number(self, first: Token) -> Token:
        stack, digits, last = self.stream.stack, first.text, first
        while stack:
            has_fraction = stack[-1].text == "." and len(stack) > 1 and stack[-2].text.isdigit()
            if not (stack[-1].text.isdigit() or (has_fraction and "." not in digits)):
                break
            digits += (last := stack.pop()).text
        if len(digits) > MAX_DIGITS or not digits.isascii():
            raise ParseError(f"a number has over {MAX_DIGITS} digits")
        return Token(digits, first.start, max(first.end, last.end))

    def _handle_script(self, mark: Token) -> None:
        script = self._normalize_nested(self._read_raw_operand(), "")
        if script and script[0].text == mark.text:  # x^\T, where \T is ^\top
            script = script[2:-1]
        are_primes = mark.text == "^" and set(list_texts(script)) == {"'"}
        self.output += script if are_primes else [mark, *_add_braces(script, mark)]

    def _handle_braces(self, opener: Token) -> None:
        self.stream.stack.append(opener)
        content = self._normalize_nested(self.stream.read_argument(), self.font_command)
        if r"\over" in (texts := list_texts(content)):
            index = texts.index(r"\over")
            self._emit_command(opener.with_text(r"\frac"), content[:index], content[index + 1 :])
            return
        # Braces are invisible, unless they carry a script or hold an operand.
        is_operand = self._previous_text == "/" or (self.output and self.output[-1].is_operator)
        is_group = self.stream.peek_text() in ("^", "_", "'", "/") or is_operand
        self.output += _add_braces(content, opener) if is_group and len(content) > 1 else content

    def _emit_command(self, command: Token, first: list[Token], second: list[Token]) -> None:
        self.output += [command, *_add_braces(first, command), *_add_braces(second, command)]

    def _handle_fraction(self, command: Token) -> None:
        self._emit_command(command, self._read_operand(), self._read_operand())

    def _handle_root(self, command: Token) -> None:
        degree = self.stream.read_optional() or [command.with_text("2")]
        if self.stream.peek_text() == "(":
            raise ParseError(r"\sqrt covers only the bracket that follows it; use braces")
        self._emit_command(command, self._normalize_nested(degree, ""), self._read_operand())

    def _handle_font_switch(self, command: Token) -> None:
        self.font_command = notation.SWITCHES[command.text]

    def _handle_font(self, command: Token) -> None:
        self.stream.accept_text("*")
        font_command, tokens = command.text, self._read_raw_operand()
        if font_command in TEXTS or font_command == r"\textbf":
            if len(words := concatenate_texts(tokens).strip()) > 1 and words not in GREEK_LETTERS:
                end = max(command.end, self.stream.end)
                self.output.append(
                    create_text_token(words, command.start, end, tokens[-1].text == " ")
                )
                return
            font_command = r"\mathbf" if font_command == r"\textbf" else r"\mathrm"
        keeps_outer_font = self.font_command and FONTS[font_command] == "upright"
        self.output += self._normalize_nested(
            tokens, self.font_command if keeps_outer_font else font_command
        )

    def _handle_accent(self, command: Token) -> None:
        """An accent marks a letter; over a longer expression it makes a new name."""
        if not (content := self._read_operand()):
            raise ParseError(f"{command.text} has an empty argument")
        (first, *scripts), accent = content, ACCENTS[command.text]
        texts = list_texts(scripts)
        is_subscript = texts[:1] == ["_"] and texts[-1] == "}" and texts.count("{") == 1
        if first.letter and (is_subscript or not scripts):
            body, letter = (
                first.text,
                first.letter._replace(accent=f"{accent} {first.letter.accent}".strip()),
            )
        else:
            body, scripts = format_tokens(content), []
            letter = Letter(body, "", accent)
        end = max(command.end, self.stream.end)
        self.output += [Token(f"{command.text}{{{body}}}", command.start, end, letter), *scripts]

    def _handle_decoration(self, command: Token) -> None:
        if DECORATION[command.text] or command.text in notation.OVERLAYS:
            self._skip_options()
        for _ in range(DECORATION[command.text]):
            self.stream.read_argument()

    def _handle_delimiter_size(self, command: Token) -> None:
        if not self.stream.accept_text(".") and self.stream.peek_text() in ("<", ">"):
            angle = self.stream.stack.pop()
            text = r"\langle" if angle.text == "<" else r"\rangle"
            self.output.append(Token(text, command.start, max(command.end, angle.end)))

    def _handle_wrapper(self, command: Token) -> None:
        self._skip_options()
        for _ in range(notation.WRAPPERS[command.text]):
            self.stream.read_argument()
        self.output += self._read_operand()

    def _handle_labelled_brace(self, command: Token) -> None:
        """A brace under or over an expression groups it, and its label is dropped."""
        self._skip_options()
        content = self._read_operand()
        if self.stream.accept_text("_") or self.stream.accept_text("^"):
            self._read_raw_operand()
        texts = list_texts(content)
        is_operand = len(texts) > 1 and texts[0] not in "+-" and RELATIONS.isdisjoint(texts)
        self.output += _add_braces(content, command) if is_operand else content

    def _handle_annotation(self, command: Token) -> None:
        """An annotation on an equals sign may make it a definition or a requirement."""
        note, content = concatenate_texts(self.stream.read_argument()), self._read_operand()
        changes_relation = re.search(r"!|def|triangle|Delta|set\b", note) and "ref" not in note
        if changes_relation and list_texts(content) == ["="]:
            content = [content[0].with_text("=!" if "!" in note or "set" in note else ":=")]
        self.output += content

    def _handle_begin(self, command: Token) -> None:
        stream, name = self.stream, concatenate_texts(self.stream.read_argument()).strip("* ")
        if name in notation.ROW_ENVIRONMENTS:
            if name.endswith("at"):
                stream.read_argument()
            return
        stream.stack.append(command)
        if (body := stream.read_group(_ENVIRONMENT)) is None:
            body, stream.stack[:] = stream.stack[-2::-1], []
        stream.read_argument()
        starts_row = self._previous_text in ("", "\\\\", r"\{", r"\implies", r"\text")
        if not (name in ("array", "cases") and starts_row and "=" in concatenate_texts(body)):
            self.output.append(command)
            return
        if self._previous_text == r"\{":  # The body is a list of equations, not a matrix.
            self.output.pop()
        stream.push_tokens([*body, command.with_text("\\\\")])
        if name == "array":
            stream.read_argument()
        self.output.append(command._replace(text=r"\text", words="if" if name == "cases" else ""))

    def _handle_end(self, command: Token) -> None:
        self.stream.read_argument()

    def _handle_physics_derivative(self, command: Token) -> None:
        r"""Rewrite \pdv{x}, \pdv{f}{x}, \pdv[2]{f}{x} or \pdv{f}{x}{y} as a fraction."""
        stream, tokenize = self.stream, partial(tokenize_replacement, origin=command)
        order, arguments = concatenate_texts(stream.read_optional() or []), [stream.read_argument()]
        while stream.peek_text() == "{" and len(arguments) < 3:
            arguments.append(stream.read_argument())
        function, *variables = arguments if len(arguments) > 1 else ([], *arguments)
        power = f"^{{{order or 2}}}" if order or len(variables) > 1 else ""
        tokens = [*tokenize(rf"\frac{{\partial{power} "), *function, *tokenize("}{")]
        for variable in variables:
            tokens += [*tokenize(r"\partial "), *variable, *tokenize(power if order else "")]
        stream.push_tokens([*tokens, *tokenize("}")])

    def _handle_label(self, command: Token) -> None:
        self.output.append(command._replace(words=concatenate_texts(self.stream.read_argument())))

    def _handle_space(self, command: Token) -> None:
        self._skip_options()
        self.stream.read_argument()
        self.output.append(command.with_text(r"\quad"))

    def _handle_row_end(self, token: Token) -> None:
        if re.match(r"\[-?[\d.]+ ?[a-z]{2}\]", concatenate_texts(self.stream.stack[:-12:-1])):
            self.stream.read_optional()
        self.output.append(token)

    def _handle_column(self, token: Token) -> None:
        """In `a &= b & c &= d`, the second & separates two equations; the others only align."""
        remaining = (
            ALIASES.get(t.text, t.text) for t in reversed(self.stream.stack) if t.text != " "
        )
        cell = list(takewhile(lambda text: text not in ("&", "\\\\"), remaining))
        roots = [cell[index] for index in TokenTree(cell, BRACES).roots]
        is_left_side = next(remaining, "") == "=" and RELATIONS.isdisjoint(roots)
        if not (is_left_side or "=" in roots[1:]) or not RELATIONS.isdisjoint(cell[:1]):
            return
        row = takewhile(lambda previous: previous.text != "\\\\", reversed(self.output))
        continues = self._previous_text in (
            *notation.BINARY,
            "=",
        ) or not _INFIX_OPERATORS.isdisjoint(cell[:1])
        if not continues and any(previous.text == "=" for previous in row):
            self.output.append(token.with_text(notation.COLUMN))

    def _handle_equals(self, token: Token) -> None:
        """The token for := starts at its equals sign, which is where a step is located."""
        is_definition = self._previous_text == ":"
        self.output[len(self.output) - is_definition :] = [
            token.with_text(":=") if is_definition else token
        ]

    def _handle_colon(self, token: Token) -> None:
        if self._previous_text == "=":
            self.output[-1] = self.output[-1]._replace(
                text="=:", end=max(token.end, self.output[-1].end)
            )
        else:
            self.output.append(token)

    def _handle_period(self, token: Token) -> None:
        stack = self.stream.stack
        if concatenate_texts(stack[-2:]) == "..":
            token = Token(r"\dots", token.start, max(token.end, stack[-2:][0].end))
            del stack[-2:]
        self.output.append(token)


_HANDLERS: frozendict[str, Callable[[_Normalizer, Token], None]] = frozendict(
    {
        **dict.fromkeys((*FONTS, *TEXTS), _Normalizer._handle_font),
        **dict.fromkeys(notation.SWITCHES, _Normalizer._handle_font_switch),
        **dict.fromkeys(ACCENTS, _Normalizer._handle_accent),
        **dict.fromkeys(DECORATION, _Normalizer._handle_decoration),
        **dict.fromkeys(notation.WRAPPERS, _Normalizer._handle_wrapper),
        **dict.fromkeys(notation.LABELLED_BRACES, _Normalizer._handle_labelled_brace),
        **dict.fromkeys(("^", "_"), _Normalizer._handle_script),
        **dict.fromkeys((r"\left", r"\right"), _Normalizer._handle_delimiter_size),
        **dict.fromkeys((r"\overset", r"\stackrel", r"\underset"), _Normalizer._handle_annotation),
        **dict.fromkeys((r"\pdv", r"\dv"), _Normalizer._handle_physics_derivative),
        r"\begin": _Normalizer._handle_begin,
        r"\end": _Normalizer._handle_end,
        "{": _Normalizer._handle_braces,
        r"\frac": _Normalizer._handle_fraction,
        r"\sqrt": _Normalizer._handle_root,
        r"\label": _Normalizer._handle_label,
        r"\hspace": _Normalizer._handle_space,
        "\\\\": _Normalizer._handle_row_end,
        "=": _Normalizer._handle_equals,
        ":": _Normalizer._handle_colon,
        "&": _Normalizer._handle_column,
        ".": _Normalizer._handle_period,
    }
)


def _add_braces(tokens: list[Token], origin: Token) -> list[Token]:
    """Return `tokens` in synthetic braces, which have the span of `origin`."""
    return [origin.with_text("{"), *tokens, origin.with_text("}")]
