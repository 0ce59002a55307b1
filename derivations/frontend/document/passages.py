"""Choose the scanner for a source."""

from collections.abc import Iterator

from derivations.frontend.document.loader import Source
from derivations.frontend.document.scanner import Passage
from derivations.frontend.latex.macro_expander import MacroExpander
lazy from derivations.frontend.document.markdown_scanner import scan_markdown
lazy from derivations.frontend.document.tex_scanner import scan_tex


def scan_source(source: Source, macros: MacroExpander) -> Iterator[Passage]:
    """Yield the passages of `source` lazily, so that the caller can define `macros` on the way."""
    return scan_tex(source, macros) if source.is_tex else scan_markdown(source)
