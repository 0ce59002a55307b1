"""The line of a user's Python file on which a step is written."""

import linecache
import sys
from pathlib import Path
from typing import NamedTuple

from derivations.source import SourceLocation

#: Paths under it are shown relative to it, as those under the working directory are.
_INSTALL_DIRECTORY = Path(__file__).resolve().parents[2]


class CallSite(NamedTuple):
    location: SourceLocation
    source_line: str


def find_call_site() -> CallSite:
    """Return the innermost frame on the stack that is outside the module of the caller."""
    frame = sys._getframe(1)
    skipped_modules = (frame.f_globals["__name__"], "contextlib")
    while frame.f_back and frame.f_globals.get("__name__") in skipped_modules:
        frame = frame.f_back
    path = Path(frame.f_code.co_filename)
    line = linecache.getline(str(path), frame.f_lineno).rstrip()
    if base := next(filter(path.is_relative_to, (Path.cwd(), _INSTALL_DIRECTORY)), None):
        path = path.relative_to(base)
    return CallSite(
        SourceLocation(str(path), None, frame.f_lineno, len(line) - len(line.lstrip()) + 1), line
    )
