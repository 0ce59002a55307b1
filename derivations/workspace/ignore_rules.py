"""Patterns in the syntax of .gitignore."""

import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

lazy from pathspec import GitIgnoreSpec

from derivations.file_system import FileSystem


class IgnoreRules(NamedTuple):
    #: The directory to which the patterns are relative.
    directory: Path
    patterns: tuple[str, ...]


def read_gitignore(file_system: FileSystem, directory: Path) -> IgnoreRules:
    path = directory / ".gitignore"
    content = file_system.read_bytes(path) if file_system.is_file(path) else b""
    return IgnoreRules(directory, tuple(content.decode("utf-8-sig", "replace").splitlines()))


def is_ignored(path: Path, is_directory: bool, rules: list[IgnoreRules]) -> bool:
    """Return whether `rules` ignore `path`. As in git, the last rules that match it decide."""
    results = (
        _compile_patterns(patterns).check_file(
            path.relative_to(directory).as_posix() + "/" * is_directory
        )
        for directory, patterns in reversed(rules)
        if patterns and directory in path.parents
    )
    return next((result.include for result in results if result.include is not None), False)


@cache
def _compile_patterns(patterns: tuple[str, ...]) -> GitIgnoreSpec:
    compiled: list[Any] = []
    for pattern in patterns:
        with suppress(ValueError, re.error):  # As in git, a malformed pattern matches nothing.
            compiled += GitIgnoreSpec.from_lines([pattern]).patterns
    return GitIgnoreSpec(compiled)
