"""Which files a run checks."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from derivations.config import ConfigLoader
from derivations.file_system import FileSystem, StrPath
from derivations.frontend.document.loader import DOCUMENT_SUFFIXES
from derivations.source import FileDiagnostic, SourceLocation
from derivations.workspace.ignore_rules import IgnoreRules, is_ignored, read_gitignore


class FileSet:
    """The files at `paths`, the documents in the directories there, and what those input."""

    def __init__(
        self, file_system: FileSystem, config_loader: ConfigLoader, paths: Iterable[str]
    ) -> None:
        self._file_system, self._config_loader = file_system, config_loader
        #: Each file once, spelled relative to the argument that leads to it.
        self.paths: list[str] = []
        self.problems: list[FileDiagnostic] = []
        self._resolved_paths: set[Path] = set()
        #: The directories of the arguments. A file outside all of them is not added as an input.
        self._roots: dict[str, None] = {}
        for path in paths:
            is_directory = file_system.is_directory(path)
            self._roots[path if is_directory else os.path.dirname(path)] = None
            if is_directory:
                self._add_paths(map(str, self._walk_directory(Path(path))))
            elif not self.is_excluded(path):
                self._add_paths([path])

    def add_inputs(self, inputs: Iterable[Path]) -> list[str]:
        """Add the resolved paths `inputs`, and return the spelling of those that are new."""
        resolve_path = self._file_system.resolve_path
        return self._add_paths(
            str(root / path.relative_to(resolve_path(root)))
            for path in inputs
            for root in self._roots
            if resolve_path(root) in path.parents and not self.is_excluded(path)
        )

    def is_excluded(self, path: StrPath) -> bool:
        """Return whether the `exclude` setting nearest to `path` matches it."""
        if not (config := self._config_loader.load_for_file(path)).exclude:
            return False
        directory, filename = os.path.split(path)
        path = self._file_system.resolve_path(directory) / filename
        return is_ignored(
            path, self._file_system.is_directory(path), [IgnoreRules(config.root, config.exclude)]
        )

    def _add_paths(self, paths: Iterable[str]) -> list[str]:
        previous_count = len(self.paths)
        for path in paths:
            if (resolved := self._file_system.resolve_path(path)) not in self._resolved_paths:
                self._resolved_paths.add(resolved)
                self.paths.append(path)
        return self.paths[previous_count:]

    def _walk_directory(self, top: Path) -> Iterator[Path]:
        """Yield the documents under `top` that are neither ignored by git nor excluded."""
        file_system, root = self._file_system, self._file_system.resolve_path(top)

        def visit_directory(directory: Path, rules: list[IgnoreRules]) -> Iterator[Path]:
            try:
                rules, paths = (
                    [*rules, read_gitignore(file_system, directory)],
                    file_system.list_directory(directory),
                )
            except OSError as error:
                location = SourceLocation(str(top / directory.relative_to(root)))
                self.problems.append(FileDiagnostic(location, f"cannot be read: {error.strerror}"))
                return
            for path in paths:
                is_directory = file_system.is_directory(path)
                is_candidate = (
                    self._is_source_directory(path)
                    if is_directory
                    else self._is_document(path, root)
                )
                if is_candidate and not path.name.startswith("."):
                    if not is_ignored(path, is_directory, rules) and not self.is_excluded(path):
                        yield from (
                            visit_directory(path, rules)
                            if is_directory
                            else [top / path.relative_to(root)]
                        )

        ancestors = [root, *root.parents]
        depth = next(
            (index for index, path in enumerate(ancestors) if file_system.has_entry(path / ".git")),
            0,
        )
        return visit_directory(
            root, [read_gitignore(file_system, path) for path in ancestors[depth:0:-1]]
        )

    def _is_source_directory(self, path: Path) -> bool:
        """Return False if the directory `path` is a link, or holds installed packages."""
        is_installed = path.name == "node_modules" or self._file_system.is_file(path / "pyvenv.cfg")
        return not (is_installed or self._file_system.is_symlink(path))

    def _is_document(self, path: Path, root: Path) -> bool:
        """Return whether `path` is a file in a supported format, and no link out of `root`."""
        is_supported = path.suffix.lower() in DOCUMENT_SUFFIXES and self._file_system.is_file(path)
        return is_supported and root in self._file_system.resolve_path(path).parents
