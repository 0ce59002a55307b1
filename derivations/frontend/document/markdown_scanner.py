"""Split a Markdown source into passages."""

import re
from collections.abc import Iterator

from derivations.frontend.document.loader import Source
from derivations.frontend.document.markdown_blocks import mask_blocks
from derivations.frontend.document.scanner import (
    BLANK_LINE,
    COMMON_PATTERN,
    COMMON_RULES,
    DIRECTIVE,
    PROSE_WORDS,
    Passage,
    Scanner,
    ScanResult,
    ScanRule,
)

_PATTERN = re.compile(
    r"(?P<markdown_opener>\\\\[(\[]|\$`|\{math\}`) |"
    + COMMON_PATTERN
    + r"""
  | (?P<comment><!--) | (?P<code>`+) | <(?P<tag>pre|code|script|style)\b
  | ^[ ]{0,3}\#{1,6}[ ]+(?P<heading>) | ^(?P<underline>={3,}|-{3,})[ ]*$
  | \{\{<\s*include\s+(?P<input>\S+)\s*>\}\}
  | \x00 | \\.
""",
    re.VERBOSE | re.MULTILINE,
)


def scan_markdown(source: Source) -> Iterator[Passage]:
    return Scanner(mask_blocks(source), _PATTERN, _RULES).iter_passages()


def _scan_formula(scanner: Scanner, match: re.Match[str]) -> ScanResult:
    result = scanner.scan_formula(match)
    is_currency = (
        result and match[0] == "$" and _is_currency(scanner.text[match.end() : result[1] + 1])
    )
    return None if is_currency else result


def _is_currency(text: str) -> bool:
    """Return whether `text`, from after one dollar sign to just past the next, is about prices."""
    return (
        text[:1].isdigit()
        and "\\" not in text
        and (text[-1].isdigit() or bool(PROSE_WORDS.search(text)))
    )


def _scan_heading(scanner: Scanner, match: re.Match[str]) -> ScanResult:
    text, start = scanner.text, match.end()
    end = text.find("\n", start) + 1 or len(text)
    return [Passage("heading", text[start:end].strip("\n# "), match.start())], end


def _scan_comment(scanner: Scanner, match: re.Match[str]) -> ScanResult:
    if (end := scanner.search.find_next("-->", match.end())) < 0:
        return None
    directive = DIRECTIVE.fullmatch(scanner.text, match.end(), end)
    return [Passage("comment", directive[1], match.start())] if directive else [], end + len("-->")


def _scan_code(scanner: Scanner, match: re.Match[str]) -> ScanResult:
    start, end = match.end(), scanner.search.find_next(match[0], match.end())
    if end < 0 or BLANK_LINE.search(scanner.text, start, end):
        return None
    return [Passage("code", scanner.text[start:end], start)], end + len(match[0])


def _scan_tag(scanner: Scanner, match: re.Match[str]) -> ScanResult:
    end = scanner.search.find_next(closer := f"</{match['tag']}>", match.end())
    return ([], end + len(closer)) if end >= 0 else None


_RULES: frozendict[str | None, ScanRule] = frozendict(
    {
        **COMMON_RULES,
        "opener": _scan_formula,
        "markdown_opener": Scanner.scan_formula,
        "comment": _scan_comment,
        "code": _scan_code,
        "tag": _scan_tag,
        "heading": _scan_heading,
        "underline": lambda scanner, match: ([Passage("heading", "", match.start())], match.end()),
        "input": lambda scanner, match: (
            [Passage("input", match["input"], match.start())],
            match.end(),
        ),
    }
)
