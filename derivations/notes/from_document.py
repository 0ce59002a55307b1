"""The notes of a document: its prose as plain text, and its formulas in the author's notation."""

import re
from collections.abc import Iterator
from itertools import pairwise

from derivations.argument import Step
from derivations.diagnostics.diagnostic import FAILING_VERDICTS
from derivations.frontend.document.markup import strip_markup
from derivations.frontend.document.scanner import Passage
from derivations.frontend.errors import ParseError
from derivations.frontend.latex.lexer import list_texts, tokenize_latex
from derivations.frontend.latex.token_tree import find_closer
from derivations.frontend.pipeline import Document
from derivations.frontend.prose.formulas import Formula
from derivations.notes.blocks import Block, Heading, Inline, Math, Paragraph, Reference, Verbatim
from derivations.notes.builder import VERDICT_REMARKS, DisplayBuilder
from derivations.notes.line_breaking import break_latex

_BEGIN = r"\begin{document}"
_NEW_PARAGRAPH = re.compile(r"\n\s*(?:[-*+]|\d+\.) |\n\s*\n|\\item\b")
_LABEL = re.compile(r"\\(?:label|tag\*?)\{([^{}]*)\}")
_REFERENCE = re.compile(r"\(\\ref\{([^{}]*)\}\)|\\(?:eq|c|C|auto)?ref\{([^{}]*)\}|\(([\w.]+)\)")
_NUMBERING = re.compile(
    rf"{_LABEL.pattern}|\\no(?:number|tag)"
    r"|\\(?:begin|end)\{(?:split|align|equation|eqnarray|gather|multline)\*?\}"
)
# Colours and the overlays of slides.
_EFFECTS = re.compile(
    r"\\(?:text)?color\{[^{}]*\}|\\(?:uncover|only|visible|onslide|alert)<[^<>]*>"
)
_SPACE = re.compile(r"\\hspace\*?\{[^{}]*\}")

#: None ends a paragraph.
type _Element = Inline | Block | None


def build_document_blocks(document: Document, builder: DisplayBuilder) -> Iterator[Block]:
    """Yield the headings, paragraphs and displays of `document`."""
    inlines: list[Inline] = []
    for element in (*_DocumentElements(document, builder), None):
        if isinstance(element, Inline):
            inlines.append(element)
            continue
        if any(not isinstance(inline, str) or inline.strip(" .,") for inline in inlines):
            yield Paragraph(inlines)
        inlines = []
        if element is not None:
            yield element


class _DocumentElements:
    """Iterates over the contents of `document`, with the displays numbered by `builder`."""

    def __init__(self, document: Document, builder: DisplayBuilder) -> None:
        self.outline, self.builder = document.outline, builder
        self.steps: dict[int, list[Step]] = {}
        for number, step in sorted(document.steps, key=lambda item: item[1].place[2:]):
            self.steps.setdefault(number, []).append(step)
        contents = self.outline.contents
        starts = (k for k, i in enumerate(contents) if isinstance(i, Passage) and _BEGIN in i.text)
        self.contents = contents[next(starts, 0) if self.outline.is_tex else 0 :]
        displays = [i for i in self.contents if isinstance(i, Formula) and self._is_display(i)]
        self.labels = {
            label: number
            for number, formula in enumerate(displays, builder.display_count + 1)
            for label in (formula.label, *_LABEL.findall(formula.passage.text))
        }

    def __iter__(self) -> Iterator[_Element]:
        for item in self.contents:
            if isinstance(item, Formula):
                yield from (
                    self._convert_display(item)
                    if self._is_display(item)
                    else self._convert_inline(item)
                )
            elif item.kind == "heading":
                yield Heading(strip_markup(item.text, False)) if item.text.strip() else None
            else:
                first, *others = _NEW_PARAGRAPH.split(item.text.rpartition(_BEGIN)[2])
                yield from self._convert_prose(first)
                for text in others:
                    yield from (None, *self._convert_prose(text))

    def _list_verdicts(self, formula: Formula) -> list[str]:
        return [self.builder.diagnostics[s].verdict for s in self.steps.get(formula.number, [])]

    def _is_display(self, formula: Formula) -> bool:
        """Return whether `formula` is a display. A false inline one is, for its erratum."""
        is_false = any(verdict in FAILING_VERDICTS for verdict in self._list_verdicts(formula))
        return is_false or (
            formula.passage.kind != "inline" and bool(self._format_formula(formula))
        )

    def _convert_prose(self, text: str) -> Iterator[Inline]:
        start = 0
        for match in _REFERENCE.finditer(text):
            if (label := match[match.lastindex or 0]) and label in self.labels:
                yield strip_markup(text[start : match.start()], self.outline.is_tex)
                yield Reference(self.labels[label])
                start = match.end()
        yield strip_markup(text[start:], self.outline.is_tex)

    def _convert_inline(self, formula: Formula) -> Iterator[Inline]:
        latex, verdicts = self._format_formula(formula), self._list_verdicts(formula)
        if "\\" in latex and _REFERENCE.fullmatch(latex):
            yield from self._convert_prose(latex)
        elif latex:
            yield Math(latex)
            yield from (
                f" ({remark})" for verdict, remark in VERDICT_REMARKS.items() if verdict in verdicts
            )

    def _convert_display(self, formula: Formula) -> Iterator[_Element]:
        steps, verdicts = self.steps.get(formula.number, []), self._list_verdicts(formula)
        number = self.builder.assign_number(steps)
        latex = re.sub(
            r"\\(?:eq)?ref\{([^{}]*)\}", self._renumber_reference, self._format_formula(formula)
        )
        yield Verbatim(break_latex(latex), self.builder.choose_directive(steps), number)
        for verdict, remark in VERDICT_REMARKS.items():
            if positions := [str(k) for k, actual in enumerate(verdicts, 1) if actual == verdict]:
                noun = "steps" if len(positions) > 1 else "step"
                part = f"{noun} {', '.join(positions)} of " if len(positions) < len(steps) else ""
                yield Paragraph([f"[{remark.capitalize()}: {part}", Reference(number), ".]"])
        yield from self.builder.build_errata(steps)

    def _renumber_reference(self, reference: re.Match[str]) -> str:
        return rf"\eqref{{{self.labels[reference[1]]}}}" if reference[1] in self.labels else "(?)"

    def _format_formula(self, formula: Formula) -> str:
        """Return the LaTeX of `formula` without the author's macros, labels and numbering."""
        try:
            tokens = list_texts(
                self.outline.macros.expand_macros(tokenize_latex(formula.passage.text))
            )
        except ParseError:
            return formula.passage.text
        text = _remove_effects(_NUMBERING.sub("", _join_tokens(tokens)))
        return _SPACE.sub(r"\\quad ", text).strip()


def _join_tokens(tokens: list[str]) -> str:
    """Concatenate `tokens`, with a space between a command and a following letter."""
    parts = []
    for token, after in pairwise([*tokens, ""]):
        would_merge = token[0] == "\\" and token[-1].isalpha() and after[:1].isalpha()
        parts.append(f"{token} " if would_merge else token)
    return "".join(parts)


def _remove_effects(latex: str) -> str:
    """Remove the colors of `latex`, and its overlays with their braces, which may span columns."""
    while effect := _EFFECTS.search(latex):
        before, after = latex[: effect.start()], latex[effect.end() :]
        if effect[0].endswith(">") and after.startswith("{"):
            end = find_closer(after) or len(after)
            after = after[1:end] + after[end + 1 :]
        latex = f"{before} {after}"
    return latex
