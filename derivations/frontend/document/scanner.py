"""The part of scanning that LaTeX and Markdown share: formulas and macro definitions.

A scanner works on masked text: hidden regions are blanked, and all offsets are preserved. A NUL
marks the start of a passage that was found while masking.
"""

import itertools
import re
from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from typing import Literal, NamedTuple

from derivations.frontend.latex.token_tree import find_closer


class Passage(NamedTuple):
    kind: Literal[
        "prose", "code", "inline", "display", "unclosed", "heading", "macro", "input", "comment"
    ]
    text: str
    offset: int


class MaskedText(NamedTuple):
    text: str
    #: The passage for the NUL at each offset.
    passages: dict[int, Passage]


#: The passages that a match starts and the offset after them, or None if it is ordinary prose.
type ScanResult = tuple[list[Passage], int] | None
type ScanRule = Callable[[Scanner, re.Match[str]], ScanResult]

#: How many characters are searched for a closing brace or command.
MAX_LOOKAHEAD = 20_000
DISPLAY_ENVIRONMENTS = (
    "equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|dmath|math|aligned|split"
    "|IEEEeqnarray"
)
#: Verbose alternatives with a named group for each of `COMMON_RULES`.
COMMON_PATTERN = rf"""
    (?P<macro>\\(?:(?:re)?newcommand|providecommand|DeclareRobustCommand|DeclareMathOperator
        |DeclarePairedDelimiter|[gex]?def|let|(?:re)?newenvironment)(?![A-Za-z]))
  | \\begin\s*\{{(?P<environment>(?:{DISPLAY_ENVIRONMENTS})\*?)\}}
  | (?P<opener>\$\$|\$|\\\[|\\\()
"""
DIRECTIVE = re.compile(r"\s*derivations\s*:\s*(.*?)\s*", re.DOTALL | re.IGNORECASE)
BLANK_LINE = re.compile(r"\n[ \t>]*\n")
PROSE_WORDS = re.compile(r"(?<![\\\w])[A-Za-z]{3,}[,.]? [a-z]{2,}\b")

_INLINE_CLOSERS = frozendict({"$": "$", r"\(": r"\)", r"\\(": r"\\)", "$`": "`$", "{math}`": "`"})
_DISPLAY_CLOSERS = frozendict({"$$": "$$", r"\[": r"\]", r"\\[": r"\\]"})
_BRACE_OR_ESCAPE = re.compile(r"\\.|[{}]")
_LET_VALUE = re.compile(r"=?\s*\\[A-Za-z]+")
_BEFORE_GROUP = re.compile(r"\s*(?=\{)")
_OPEN_TEXT = re.compile(r"\\(?:text|mbox)\w*(?=\{[^}]*$)")
_INTERTEXT = re.compile(r"\\(?:short)?intertext\s*(?=\{)")
_MARK = re.compile("\x00")
_TEXT_GROUP = re.compile(r"\\(?:text\w*|mbox|tag|mathrm)\s*\{[^{}]*\}")
_DEFINITION_HEAD = re.compile(
    r"\*?\s*(?:\{\s*\\?[\w@*]+\s*\}|\\[A-Za-z@]+|\\.)(?:\s*\[[^\]]*\]|[#\d\s])*"
)


def mask_text(text: str) -> str:
    """Return `text` with a space for every character except line ends."""
    return re.sub(r"[^\n]", " ", text)


class ForwardSearch:
    """`str.find` on `text` for non-decreasing offsets. Many unclosed openers cost one search."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._next_offsets: dict[str, int] = {}

    def find_next(self, needle: str, start: int) -> int:
        if needle not in self._next_offsets or -1 < self._next_offsets[needle] < start:
            self._next_offsets[needle] = self._text.find(needle, start)
        return self._next_offsets[needle]


class Scanner:
    """Splits `masked` text at the matches of `pattern`, with one of `rules` for each group."""

    def __init__(
        self, masked: MaskedText, pattern: re.Pattern[str], rules: Mapping[str | None, ScanRule]
    ) -> None:
        self.text, self._marked_passages = masked
        self.search = ForwardSearch(self.text)
        self._pattern, self._rules = pattern, rules

    def iter_passages(self, start: int = 0, end: int | None = None) -> Iterator[Passage]:
        """Yield the passages between the offsets `start` and `end`, in order."""
        text, prose_start = self.text, start
        end = len(text) if end is None else end
        while match := self._pattern.search(text, start, end):
            start = match.end()
            if result := self._rules[match.lastgroup](self, match):
                yield Passage("prose", text[prose_start : match.start()], prose_start)
                yield from result[0]
                prose_start = start = result[1]
        yield Passage("prose", text[prose_start:end], prose_start)

    def find_group_end(self, start: int) -> int:
        """Return the offset after the brace group at `start`, or after an unclosed opener."""
        matches, copy = itertools.tee(
            _BRACE_OR_ESCAPE.finditer(self.text, start, start + MAX_LOOKAHEAD)
        )
        index = find_closer(match[0] for match in matches)
        return start + 1 if index is None else next(islice(copy, index, None)).end()

    def scan_mark(self, match: re.Match[str]) -> ScanResult:
        passage = self._marked_passages.get(match.start())
        return passage and ([passage], match.end())

    def scan_formula(self, match: re.Match[str]) -> ScanResult:
        opener, start = match[0], match.end()
        if opener in _DISPLAY_CLOSERS:
            return self.scan_display(_DISPLAY_CLOSERS[opener], start)
        text, closer = self.text, _INLINE_CLOSERS[opener]
        end = self._find_unescaped(closer, start)
        if opener == "$" and end > 0 and (command := _OPEN_TEXT.search(text, start, end)):
            end = self.search.find_next(
                closer, self.find_group_end(command.end())
            )  # $a \text{ if $b$}$
        if end < 0 or BLANK_LINE.search(text, start, end):
            return None
        return [Passage("inline", text[start:end], start)], end + len(closer)

    def scan_environment(self, match: re.Match[str]) -> ScanResult:
        name = match["environment"]
        return self.scan_display(rf"\end{{{name}}}", match.end(), has_argument="alignat" in name)

    def scan_macro(self, match: re.Match[str]) -> ScanResult:
        text, command = self.text, match[0]
        end = (_DEFINITION_HEAD.match(text, match.end()) or match).end()
        if command == r"\let" and (value := _LET_VALUE.match(text, end)):
            end = value.end()
        for _ in range(2 if "environment" in command or "Paired" in command else 1):
            if space := _BEFORE_GROUP.match(text, end):
                end = self.find_group_end(space.end())
        return [Passage("macro", text[match.start() : end], match.start())], end

    def scan_display(self, closer: str, start: int, has_argument: bool = False) -> ScanResult:
        """Scan from `start` to `closer`. If `has_argument`, a leading brace group is skipped."""
        text, end = self.text, self._find_unescaped(closer, start)
        blank_line = BLANK_LINE.search(text, start, end if end >= 0 else len(text))
        if end < 0 or (blank_line and _has_prose(text[start:end])):
            end = blank_line.start() if blank_line else len(text)
            return [Passage("unclosed", text[start:end], start)], end
        if has_argument and (space := _BEFORE_GROUP.match(text, start)):
            start = self.find_group_end(space.end())
        return list(self._iter_display_passages(start, end)), end + len(closer)

    def _find_unescaped(self, closer: str, start: int) -> int:
        """Return the offset of the next `closer` that is not an escaped dollar sign, or -1."""
        text, end = self.text, self.search.find_next(closer, start)
        while end > 0 and closer[0] == "$" and text[end - 1] == "\\" and text[end - 2] != "\\":
            end = self.search.find_next(closer, end + 1)
        return end

    def _iter_display_passages(self, start: int, end: int) -> Iterator[Passage]:
        r"""Yield the directives in a display, then the display, split at each \intertext."""
        text = self.text
        marks = (match.start() for match in _MARK.finditer(text, start, end))
        yield from filter(None, map(self._marked_passages.get, marks))
        while match := _INTERTEXT.search(text, start, end):
            group_end = min(end, self.find_group_end(match.end()))
            yield Passage("display", text[start : match.start()], start)
            self.search = ForwardSearch(text)
            yield from self.iter_passages(match.end() + 1, group_end - 1)
            self.search, start = ForwardSearch(text), group_end
        yield Passage("display", text[start:end], start)


#: None is the rule for a match outside every named group.
COMMON_RULES: frozendict[str | None, ScanRule] = frozendict(
    {
        None: Scanner.scan_mark,
        "macro": Scanner.scan_macro,
        "environment": Scanner.scan_environment,
        "opener": Scanner.scan_formula,
    }
)


def _has_prose(body: str) -> bool:
    """Return whether `body` is too much like prose to be the content of one display."""
    math = _TEXT_GROUP.sub("", body)
    has_delimiter = re.search(r"(?<!\\)(?:\$|\\\[)", math)
    return "intertext" not in math and bool(has_delimiter or len(PROSE_WORDS.findall(math)) > 1)
