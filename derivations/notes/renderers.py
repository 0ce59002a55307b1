"""Render blocks as LaTeX, Markdown or a notebook."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any
from unicodedata import normalize

lazy import nbformat

from derivations.errors import UsageError
from derivations.notes.blocks import (
    Block,
    Display,
    Heading,
    Inline,
    Math,
    Paragraph,
    Reference,
    Verbatim,
    add_punctuation,
    parse_inlines,
)
from derivations.notes.escaping import REFERENCE, escape_markdown, escape_tex, sanitize_math
from derivations.notes.line_breaking import break_display

_PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage[margin=1in]{geometry}
\usepackage{amsmath,amssymb}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.5\baselineskip}
\setlength{\emergencystretch}{3em}
\setlength{\jot}{6pt}
"""


@dataclass(frozen=True)
class OutputSyntax:
    """The templates of one output format. A `key` prefixes the labels of one document."""

    escape_text: Callable[[str], str]
    reference: str
    heading: str
    strong: str
    comment: str
    display: str
    unnumbered: str

    def format_inlines(self, inlines: list[Inline], key: str) -> str:
        def format_inline(inline: Inline) -> str:
            if isinstance(inline, Reference):
                return self.reference.format(key=key, number=inline.number)
            if isinstance(inline, Math):
                return (
                    f"${math}$"
                    if (math := sanitize_math(inline.latex))
                    else self.escape_text(inline.latex)
                )
            return self.escape_text(inline)

        return "".join(map(format_inline, inlines)).strip()

    def format_block(self, block: Block, key: str) -> str:
        if isinstance(block, Heading):
            return self.heading.format(self.format_inlines(parse_inlines(block.text), key))
        if isinstance(block, Paragraph):
            title = self.strong.format(block.title) if block.title else ""
            return title + self.format_inlines(block.inlines, key)
        if isinstance(block, Verbatim):
            return self._format_verbatim(block, key)
        return self._format_directive(block) + self._format_display(
            self._format_chain(block, key), block.number, key
        )

    def _format_directive(self, block: Display | Verbatim) -> str:
        return self.comment.format(block.directive) if block.directive else ""

    def _format_display(self, body: str, number: int | None, key: str) -> str:
        template = self.display if number else self.unnumbered
        return template.format(body=body, key=key, number=number)

    def _format_verbatim(self, block: Verbatim, key: str) -> str:
        math = sanitize_math(block.latex, is_display=True)
        if math is None:
            notice = self._format_display(
                r"\text{(not typeset: its source follows)}", block.number, key
            )
            return f"{notice}\n\n{self.escape_text(block.latex)}"
        body = REFERENCE.sub(lambda match: self.reference.format(key=key, number=match[1]), math)
        return self._format_directive(block) + self._format_display(body, block.number, key)

    def _format_chain(self, display: Display, key: str) -> str:
        left_chunks = list(map(_require_safe_math, display.left_chunks))
        steps = [
            step._replace(chunks=list(map(_require_safe_math, step.chunks)))
            for step in display.steps
        ]
        rows = break_display(
            display._replace(left_chunks=left_chunks, steps=steps),
            partial(self._format_reason, key=key),
        )
        if len(rows) == 1:
            return rows[0].replace(" &", " ", 1)
        return "\\begin{aligned}\n" + " \\\\\n".join(rows) + "\n\\end{aligned}"

    def _format_reason(self, reason: list[Inline], key: str) -> str:
        """Return `reason` for use inside a formula, reduced to what every renderer supports."""
        text = ""
        for inline in (
            s for r in reason for s in (parse_inlines(r) if isinstance(r, str) else [r])
        ):
            if isinstance(inline, Reference):
                text += self.reference.format(key=key, number=inline.number)
            elif (
                isinstance(inline, Math)
                and (math := sanitize_math(inline.latex))
                and "&" not in math
            ):
                text += f"${math}$ "
            else:
                words = normalize("NFKD", inline if isinstance(inline, str) else inline.latex)
                text += re.sub(r"[^A-Za-z0-9 ,.;:!?()'/+=-]", "", words.replace("–", "-"))
        text = " ".join(text.split())
        return rf"\text{{{text}}}" if isinstance(reason[-1], Reference) else rf"\text{{({text})}}"


def _require_safe_math(chunk: str) -> str:
    if (math := sanitize_math(chunk)) is None:
        raise UsageError(f"a name in {chunk} uses LaTeX that notes do not allow")
    return math


LATEX = OutputSyntax(
    escape_tex,
    r"\eqref{{{key}:{number}}}",
    r"\section*{{{}}}",
    r"\textbf{{{}.}} ",
    "% derivations: {}\n",
    "\\begin{{equation}}\\label{{{key}:{number}}}\n{body}\n\\end{{equation}}",
    "\\[\n{body}\n\\]",
)
MARKDOWN = OutputSyntax(
    escape_markdown,
    "({number})",
    "## {}",
    "**{}.** ",
    "<!-- derivations: {} -->\n",
    "$$\n{body}\n\\tag{{{number}}}\n$$",
    "$$\n{body}\n$$",
)


def render_latex_fragment(title: str, blocks: list[Block]) -> str:
    return f"% Needs the packages amsmath and amssymb.\n{_format_latex_body(title, blocks)}\n"


def render_latex(title: str, blocks: list[Block]) -> str:
    heading = (
        rf"\begin{{center}}\LARGE {LATEX.format_inlines(parse_inlines(title), '')}\end{{center}}"
    )
    body = _format_latex_body(title, blocks)
    return f"{_PREAMBLE}\\begin{{document}}\n{heading}\n\n{body}\n\\end{{document}}\n"


def _format_latex_body(title: str, blocks: list[Block]) -> str:
    key = re.sub(r"[^a-z0-9]+", "-", title.lower()).strip("-") or "notes"
    # A blank line before a display would start a new paragraph.
    return "".join(
        ("\n\n" if isinstance(block, Heading | Paragraph) else "\n")
        + LATEX.format_block(block, key)
        for block in add_punctuation(blocks)
    ).strip()


def _format_markdown_sections(title: str, blocks: list[Block]) -> list[str]:
    sections = [[f"# {MARKDOWN.format_inlines(parse_inlines(title), '')}"] if title else []]
    for block in add_punctuation(blocks):
        if isinstance(block, Heading):
            sections.append([])
        sections[-1].append(MARKDOWN.format_block(block, ""))
    return ["\n\n".join(section) for section in sections if section]


def render_markdown(title: str, blocks: list[Block]) -> str:
    return "\n\n".join(_format_markdown_sections(title, blocks)) + "\n"


def render_notebook(title: str, blocks: list[Block]) -> str:
    """Return a notebook with a cell for each section. The cell ids are the same on every run."""
    library: Any = nbformat  # It has no type annotations.
    cells = [
        library.v4.new_markdown_cell(text, id=f"section-{number}")
        for number, text in enumerate(_format_markdown_sections(title, blocks))
    ]
    return f"{library.writes(library.v4.new_notebook(cells=cells))}\n"


#: The renderer for each suffix takes a title and the blocks.
RENDERERS: frozendict[str, Callable[[str, list[Block]], str]] = frozendict(
    {
        ".tex": render_latex,
        ".md": render_markdown,
        ".ipynb": render_notebook,
    }
)
