"""Mask the Markdown blocks that are not prose: front matter, code blocks and quote markers."""

import re
from dataclasses import dataclass, field
from functools import cache

lazy from markdown_it import MarkdownIt

from derivations.frontend.document.loader import Source
from derivations.frontend.document.scanner import MaskedText, Passage, mask_text

_FRONT_MATTER = re.compile(r"---\n(?:[\w-]+ *:.*\n)(?:.*\n)*?(?:---|\.\.\.)\n")
#: The prefixes of the MyST and Quarto fences whose content is not prose.
_CODE_DIRECTIVES = tuple(
    "code eval raw literal math mermaid tikz r} python julia bash ojs dot".split()
)


def mask_blocks(source: Source) -> MaskedText:
    """Return the text of `source` with those blocks blanked. A math fence becomes a passage."""
    text = source.text
    if front_matter := _FRONT_MATTER.match(text):
        text = mask_text(front_matter[0]) + text[front_matter.end() :]
    if not ("```" in text or "~~~" in text or re.search(r"\n(?: {4}|\t| *>)", "\n" + text)):
        return MaskedText(text, {})
    masker = _BlockMasker(text.split("\n"), source.line_starts)
    masker.mask_lines(0, len(masker.lines))
    return MaskedText("\n".join(masker.lines), masker.passages)


@dataclass
class _BlockMasker:
    lines: list[str]
    line_starts: list[int]
    passages: dict[int, Passage] = field(default_factory=dict)

    def mask_lines(self, first: int, last: int) -> None:
        """Parse the lines from `first` to before `last`, and mask their blocks in place."""
        lines, delimiter_count, counted_end = self.lines, 0, first
        for token in _create_parser().parse("\n".join(lines[first:last])):
            if token.map is None:
                continue
            start, end = (first + line for line in token.map)
            if token.type == "blockquote_open":
                for k in range(start, end):
                    lines[k] = re.sub(r"^[ >]*>", lambda markers: mask_text(markers[0]), lines[k])
            elif token.type == "code_block":
                preceding, counted_end = "\n".join(lines[counted_end:start]), start
                delimiter_count += len(re.findall(r"\$\$|\\begin\{|\\end\{", preceding))
                if delimiter_count % 2 == 0:  # Indented rows inside a display are not code.
                    lines[start:end] = map(mask_text, lines[start:end])
            elif token.type == "fence":
                self._mask_fence(start, end, token.info.strip())

    def _mask_fence(self, start: int, end: int, info: str) -> None:
        lines, offsets, body_start = self.lines, self.line_starts, start + 1
        while body_start < end and re.match(
            r"\s*:[\w-]+:", lines[body_start]
        ):  # Directive options.
            body_start += 1
        is_closed = end > body_start and re.fullmatch(r"[\s>]*[`~]{3,}\s*", lines[end - 1])
        body_end = end - 1 if is_closed else end
        content = lines[body_start:body_end]
        lines[start:end] = map(mask_text, lines[start:end])
        if (info == "math" or info.startswith("{math}")) and content:
            self.passages[offsets[start]] = Passage(
                "display", "\n".join(content), offsets[body_start]
            )
            lines[start] = "\x00" + lines[start][1:]
        elif re.match(r"\{[\w:-]+\}", info) and not info[1:].startswith(_CODE_DIRECTIVES):
            lines[body_start:body_end] = content  # A MyST directive, such as a note, holds prose.
            self.mask_lines(body_start, body_end)


@cache
def _create_parser() -> MarkdownIt:
    return MarkdownIt("commonmark").disable(["inline", "html_block", "reference"])
