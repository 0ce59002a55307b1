"""A document as numbered formulas in a skeleton of sentences."""

import re

from derivations.frontend.document.directives import Directive, parse_directive
from derivations.frontend.document.includes import IncludeResolver
from derivations.frontend.document.loader import Source
from derivations.frontend.document.markup import extract_words
from derivations.frontend.document.passages import scan_source
from derivations.frontend.document.scanner import Passage
from derivations.frontend.prose.formulas import Formula, read_formula
from derivations.frontend.prose.sentences import sentences_of
from derivations.source import FileDiagnostic

#: A text with no more different words than this is unlikely to hide a condition.
_SHORT_VOCABULARY = 130
_WORD = re.compile(r"[a-z]+|[^\W\da-z]")


class Outline:
    def __init__(
        self, sources: list[Source], includes: IncludeResolver, lets: tuple[str, ...]
    ) -> None:
        self.macros, self.includes = includes.macros, includes
        self.is_tex = any(source.is_tex for source in sources)
        self.formulas: list[Formula] = []
        self.comments: list[Directive] = []
        self.problems: list[FileDiagnostic] = []
        #: Prose, headings and formulas in order, for the notes.
        self.contents: list[Passage | Formula] = []
        self._skeleton: list[str] = []
        if lets and sources:
            self._let(". ".join(lets), sources[0], 0)
        for source in sources:
            for passage in scan_source(source, self.macros):
                self._add(source, passage)
            self._skeleton.append(" . ¶ ")
        #: The prose in lower case, with ⟦k⟧ for formula k, § for a heading and ¶ for a blank line.
        self.text = " ".join("".join(self._skeleton).split()).lower() + " "
        self.sentences = list(sentences_of(self.text, self.formulas))
        self.is_short = len(set(_WORD.findall(self.text))) <= _SHORT_VOCABULARY

    def _add(self, source: Source, passage: Passage) -> None:
        match passage.kind:
            case "prose":
                self.contents.append(passage)
                self._skeleton.append(extract_words(passage.text))
            case "heading":
                self.contents.append(passage)
                self._skeleton.append(" § ")
            case "code":  # Shown in the notes, but no cue.
                self.contents.append(passage._replace(kind="prose"))
            case "macro":
                self.macros.read_definitions(passage.text)
            case "input":
                self.includes.follow_input(passage.text)
            case "comment" if re.match(r"let\b", passage.text, re.IGNORECASE):
                self._let(" ".join(passage.text.split()), source, passage.offset)
            case "comment":
                if isinstance(comment := parse_directive(source, passage), Directive):
                    self.comments.append(comment)
                else:
                    self.problems.append(comment)
            case _:
                formula = read_formula(len(self.formulas), source, passage, self.macros)
                self.formulas.append(formula)
                self.contents.append(formula)
                self._skeleton.append(formula.mention.format(formula.number))

    def _let(self, words: str, source: Source, offset: int) -> None:
        """Declarations from a comment or the settings are read as sentences of their own."""
        prose = Source(source.path, words[0].upper() + words[1:].rstrip(". ") + ". ", is_tex=True)
        self._skeleton.append(" . ")
        for passage in scan_source(prose, self.macros):
            self._add(source, passage._replace(offset=offset))
        self._skeleton.append(" . ")
