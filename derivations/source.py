"""Positions in source files, and diagnostics about a file rather than a step."""

from typing import Literal, NamedTuple


class SourceLocation(NamedTuple):
    """A position in the file at `path`. Cells, lines and columns count from 1."""

    path: str
    #: The cell of a notebook, else None.
    cell: int | None = None
    #: 0 stands for the whole file.
    line: int = 1
    column: int = 1

    def __str__(self) -> str:
        cell = f":cell {self.cell}" if self.cell else ""
        return f"{self.path}{cell}:{self.line}:{self.column}"

    @property
    def sort_key(self) -> tuple[int, int, int]:
        return self.cell or 0, self.line, self.column

    @property
    def line_label(self) -> str:
        """The position for a message about the same file: "line 3" or "cell 2, line 3"."""
        return (f"cell {self.cell}, " if self.cell else "") + f"line {self.line}"


class SourceSpan(NamedTuple):
    """The text from `start` up to, but not including, `end`."""

    start: SourceLocation
    end: SourceLocation


class FileDiagnostic(NamedTuple):
    """An unreadable file, an invalid directive or an inconsistent convention."""

    location: SourceLocation
    message: str
    #: An error gives exit code 2, a failure gives 1, and a warning does not affect it.
    level: Literal["error", "failure", "warning"] = "error"
