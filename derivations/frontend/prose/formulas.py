"""One formula of a document, read as far as it can be without knowing the others."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from derivations.argument import Cue
from derivations.frontend.document.loader import Source
from derivations.frontend.document.scanner import Passage
from derivations.frontend.errors import ParseError
from derivations.frontend.latex.lexer import Token, tokenize_latex
from derivations.frontend.latex.macro_expander import MacroExpander
from derivations.frontend.latex.normalizer import normalize_tokens
from derivations.frontend.latex.statements import Statement, split_statements
from derivations.frontend.limits import MAX_FORMULA_LENGTH
from derivations.frontend.prose.declarations import Declaration, declared_by
from derivations.source import SourceLocation

_LABEL_AFTER = re.compile(r"\$\$ *(?:\{#|\()([\w:.-]+)[})]")
_LABEL_BEFORE = re.compile(r":label: *(\S+)\s*$")
_TAG = re.compile(r"\\tag\{([^{}]*)\}")
_SHORT = 30


@dataclass
class Formula:
    number: int
    source: Source
    passage: Passage
    statements: list[Statement]
    declarations: list[Declaration]
    #: Whether it has a relation sign besides that of a plain declaration.
    has_signs: bool
    #: What stands for it in the prose, with {} for its number.
    mention: str
    error: str = ""
    # The rest is set from its sentence.
    sentence: str = ""
    cue: Cue = Cue.NONE
    #: Whether it stands after "for all".
    is_quantified: bool = False
    section: int = 0
    #: Words since the start of the section, outside the sentences that declare something.
    words_before: int = 0
    #: Whether the words before it say that terms are dropped or approximated.
    loose: bool = False

    @property
    def is_inline(self) -> bool:
        return self.passage.kind == "inline"

    @property
    def label(self) -> str:
        """A label as Quarto or MyST write it, after or before the display, or a tag."""
        (kind, text, start), source = self.passage, self.source.text
        if kind != "display":
            return ""
        found = (
            _LABEL_AFTER.match(source, start + len(text))
            or _TAG.search(text)
            or _LABEL_BEFORE.search(source, max(0, start - 80), start)
        )
        return found[1] if found else ""

    @property
    def place(self) -> SourceLocation:
        return self.source.locate_offset(self.passage.offset)


class _Content(NamedTuple):
    statements: list[Statement]
    declarations: list[Declaration]
    has_signs: bool
    mention: str


def read_formula(number: int, source: Source, passage: Passage, macros: MacroExpander) -> Formula:
    is_inline = passage.kind == "inline"
    try:
        if passage.kind == "unclosed":
            raise ParseError("the display is never closed")
        if len(passage.text) > MAX_FORMULA_LENGTH:
            raise ParseError(f"the formula is over {MAX_FORMULA_LENGTH:,} characters long")
        tokenize = _remembered_tokens if len(passage.text) < 2 * _SHORT else tokenize_latex
        raw = tuple(macros.expand_macros(tokenize(passage.text)))
        read = _remembered if len(raw) < _SHORT else _content
        return Formula(number, source, passage, *read(raw, is_inline))
    except ParseError as error:
        return Formula(number, source, passage, [], [], False, _mention(is_inline), str(error))


def _mention(is_inline: bool) -> str:
    return "⟦{}⟧" if is_inline else " ⟦{}⟧ "


def _content(raw: tuple[Token, ...], is_inline: bool) -> _Content:
    tokens = normalize_tokens(list(raw))
    statements = split_statements(tokens)
    shown = [
        letter.base if letter else text
        for text, _, _, letter, *_ in tokens
        if text not in (r"\label", "\\\\", r"\quad")
    ]
    mention = "⟦zero⟧" if shown in (["0"], ["0", "."]) else _mention(is_inline) if shown else ""
    mention += ". " if shown[-1:] == ["."] else ""
    has_signs = any(statement.signs not in ([], [r"\in"]) for statement in statements)
    return _Content(statements, declared_by(statements), has_signs, mention)


#: Most formulas of a text are short ones that it repeats, such as $x$.
_remembered = lru_cache(maxsize=2048)(_content)
_remembered_tokens = lru_cache(maxsize=2048)(tokenize_latex)
