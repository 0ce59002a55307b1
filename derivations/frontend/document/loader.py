"""Read and decode a file, and split a notebook into its Markdown cells."""

import re
import warnings
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

lazy import nbformat

from derivations.file_system import FileSystem, StrPath
from derivations.frontend.errors import SourceError
from derivations.frontend.limits import MAX_FILE_BYTES, MAX_NOTEBOOK_BYTES
from derivations.source import SourceLocation

TEX_SUFFIXES = (".tex", ".rnw")
DOCUMENT_SUFFIXES = (*TEX_SUFFIXES, ".ipynb", ".md", ".markdown", ".qmd", ".rmd")

#: How many characters an excerpt has before its offset; it has twice as many after it.
_EXCERPT_RADIUS = 60


@dataclass
class Source:
    """The text of a file, or of one Markdown cell of a notebook, with LF line endings."""

    path: str
    text: str
    is_tex: bool = False
    cell: int | None = None

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def locate_offset(self, offset: int) -> SourceLocation:
        line = bisect_right(self.line_starts, offset)
        return SourceLocation(self.path, self.cell, line, offset - self.line_starts[line - 1] + 1)

    def extract_excerpt(self, offset: int) -> tuple[str, int]:
        """Return the part of the line around `offset`, and the index of `offset` in it."""
        start = max(0, offset - _EXCERPT_RADIUS)
        start = max(start, self.text.rfind("\n", start, offset) + 1)
        return self.text[start : offset + 2 * _EXCERPT_RADIUS].partition("\n")[0], offset - start


def read_content(file_system: FileSystem, path: StrPath) -> bytes:
    """Return the bytes of `path`, or a prefix that exceeds its size limit; raise `SourceError`."""
    try:
        return file_system.read_bytes(path, _get_size_limit(str(path)))
    except OSError as error:
        raise SourceError(f"cannot be read: {error.strerror}") from None


def decode_sources(path: str, content: bytes) -> list[Source]:
    """Decode `content` as UTF-8, in the format of the suffix of `path`; raise `SourceError`."""
    if len(content) > (max_byte_count := _get_size_limit(path)):
        raise SourceError(f"file size exceeds the limit of {max_byte_count >> 20} MB")
    if b"\0" in content:
        raise SourceError("is not text: it has NUL bytes (if it is UTF-16, save it as UTF-8)")
    text = _normalize_newlines(content.decode("utf-8-sig", errors="replace"))
    if _is_notebook(path):
        return _parse_notebook(path, text)
    return [Source(path, text, path.lower().endswith(TEX_SUFFIXES))]


def _is_notebook(path: str) -> bool:
    return path.lower().endswith(".ipynb")


def _get_size_limit(path: str) -> int:
    return MAX_NOTEBOOK_BYTES if _is_notebook(path) else MAX_FILE_BYTES


def _normalize_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _parse_notebook(path: str, text: str) -> list[Source]:
    try:
        with warnings.catch_warnings(action="ignore"):
            # No validation: an invalid output or metadata field does not affect the formulas.
            notebook = nbformat.convert(nbformat.reader.reads(text), 4)  # type: ignore[no-untyped-call]
        return [
            Source(path, _normalize_newlines(cell.source), cell=number)
            for number, cell in enumerate(notebook.cells, 1)
            if cell.cell_type == "markdown"
        ]
    except nbformat.reader.NotJSONError as error:
        raise SourceError(
            f"is not valid JSON at line {getattr(error.__cause__, 'lineno', 1)}"
        ) from None
    except (
        nbformat.ValidationError,
        AttributeError,
        TypeError,
        ValueError,
        KeyError,
        RecursionError,
        UnboundLocalError,  # Raised by nbformat when the version is missing.
    ):
        raise SourceError("is not a Jupyter notebook: its cells are malformed") from None
