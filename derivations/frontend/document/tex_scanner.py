"""Split a LaTeX source into passages. Comments, verbatim text and code chunks are masked."""

import re
from collections.abc import Iterator
from functools import partial

from derivations.frontend.document.loader import Source
from derivations.frontend.document.scanner import (
    COMMON_PATTERN,
    COMMON_RULES,
    DIRECTIVE,
    DISPLAY_ENVIRONMENTS,
    MAX_LOOKAHEAD,
    ForwardSearch,
    MaskedText,
    Passage,
    Scanner,
    ScanResult,
    ScanRule,
    mask_text,
)
from derivations.frontend.latex.macro_expander import MacroExpander

_VERBATIM_ENVIRONMENTS = (
    "verbatim|Verbatim|lstlisting|minted|comment|tikzpicture|filecontents|alltt"
)
_HIDDEN = re.compile(
    rf"""\\begin\{{(?P<verbatim>(?:{_VERBATIM_ENVIRONMENTS})\*?)\}} | \\iffalse\b(?P<skipped>)
    | <(?<!.<)<.*>>=(?P<chunk>)
    | \\(?:verb\*?|lstinline)(?P<bar>[^A-Za-z\s{{\[]).*?(?P=bar) | \\(?:url|href)\{{[^}}\n]*\}}
    | \\[\\%](?P<escape>) | %.*""",
    re.VERBOSE,
)
_PATTERN = re.compile(
    COMMON_PATTERN
    + r"""
  | \\(?:part|chapter|(?:sub)*section)\*?\s*(?:\[[^\]\n]*\])?\s*(?=\{)(?P<heading>)
  | \\(?:input|include|subfile|(?P<package>usepackage|RequirePackage))\s*(?:\[[^\]]{0,200}\])?
    \s*\{(?P<input>[^{}]*)\}
  | \\input\s+(?P<bare_input>[\w./-]+)
  | \x00
  | (?P<command>\\[A-Za-z]+) | \\.
""",
    re.VERBOSE,
)
_BEGIN_DISPLAY = re.compile(rf"\\begin\{{((?:{DISPLAY_ENVIRONMENTS})\*?)\}}")
_COMMAND = re.compile(r"\\[A-Za-z]+")


def scan_tex(source: Source, macros: MacroExpander) -> Iterator[Passage]:
    r"""Yield the passages of `source`. One of `macros`, such as \beq, may delimit a display."""
    rules: dict[str | None, ScanRule] = {
        **COMMON_RULES,
        "heading": _scan_heading,
        "input": _scan_input,
        "bare_input": _scan_input,
        "command": partial(_scan_command, macros),
    }
    return Scanner(_mask_hidden(source.text), _PATTERN, rules).iter_passages()


def _mask_hidden(text: str) -> MaskedText:
    pieces, offset, search, directives = [], 0, ForwardSearch(text), {}
    while match := _HIDDEN.search(text, offset):
        start, end = match.span()
        closers = {"verbatim": rf"\end{{{match['verbatim']}}}", "skipped": r"\fi", "chunk": "\n@"}
        if (closer := closers.get(match.lastgroup or "")) and (
            found := search.find_next(closer, end)
        ) >= 0:
            end = found + len(closer)
        masked = match[0] if match.lastgroup == "escape" else mask_text(text[start:end])
        if match[0].startswith("%"):  # The \x01 keeps a comment line from being a blank line.
            masked = masked[:-1] + "\x01"
            if directive := DIRECTIVE.fullmatch(match[0].lstrip("%")):
                directives[start], masked = (
                    Passage("comment", directive[1], start),
                    "\x00" + masked[1:],
                )
        pieces += [text[offset:start], masked]
        offset = end
    return MaskedText(_truncate_at_end("".join(pieces) + text[offset:]), directives)


def _truncate_at_end(text: str) -> str:
    r"""TeX stops at \end{document}, unless that is in a conditional or a macro."""
    body, end, rest = text.rpartition(r"\end{document}")
    is_final = r"\begin{document}" in body and not re.match(r"\s*(?:\\fi|\\else|\})", rest)
    return body + end if is_final else text


def _scan_heading(scanner: Scanner, match: re.Match[str]) -> ScanResult:
    end = scanner.find_group_end(match.end())
    return [Passage("heading", scanner.text[match.end() + 1 : end - 1], match.start())], end


def _scan_input(scanner: Scanner, match: re.Match[str]) -> ScanResult:
    suffix = ".sty" if match["package"] else ""
    names = (name.strip() + suffix for name in match[match.lastgroup or 0].split(","))
    return [Passage("input", name, match.start()) for name in names], match.end()


def _scan_command(macros: MacroExpander, scanner: Scanner, match: re.Match[str]) -> ScanResult:
    if not (begin := _BEGIN_DISPLAY.fullmatch(macros.get_body(match[0]))):
        return None
    closer, start = rf"\end{{{begin[1]}}}", match.end()
    commands = (later[0] for later in _COMMAND.finditer(scanner.text, start, start + MAX_LOOKAHEAD))
    closer = next((name for name in commands if macros.get_body(name) == closer), closer)
    return scanner.scan_display(closer, start, has_argument="alignat" in begin[1])
