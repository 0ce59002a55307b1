"""The other files that a document depends on: those that it inputs, and its main file."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from derivations.file_system import FileSystem
from derivations.frontend.document.loader import TEX_SUFFIXES, Source, decode_sources, read_content
from derivations.frontend.document.passages import scan_source
from derivations.frontend.document.scanner import Passage
from derivations.frontend.errors import SourceError
from derivations.frontend.latex.macro_expander import BUILT_IN_MACROS, MacroExpander

_INCLUDABLE_SUFFIXES = (*TEX_SUFFIXES, ".sty")
#: How many directories, from a document's own upwards, are searched for a main file or settings.
_MAX_PARENT_COUNT = 5
_FILENAME = re.compile(r"[\w./-]+\.(?:tex|sty|qmd)\b")
_MAIN_FILE = re.compile(rb"\\documentclass(?s:.*)\\(?:input|include|subfile)\b")


class IncludeCache:
    """Scans the files in `file_system` that documents share, each once."""

    def __init__(self, file_system: FileSystem) -> None:
        self.file_system = file_system
        self._definitions: dict[Path, list[Passage]] = {}
        self._main_files: dict[Path, list[Path]] = {}

    def list_definitions(self, path: Path) -> list[Passage]:
        """Return the passages of `path` that may define macros or input files, if readable."""
        if path not in self._definitions:
            self._definitions[path] = []
            with suppress(SourceError):
                filename = path.with_suffix(".qmd" if path.suffix == ".qmd" else ".tex").name
                (source,) = decode_sources(filename, read_content(self.file_system, path))
                self._definitions[path] = [
                    passage
                    for passage in scan_source(source, MacroExpander())
                    if passage.kind in ("macro", "input")
                    or (passage.kind not in ("prose", "code") and "command" in passage.text)
                ]
        return self._definitions[path]

    def list_main_files(self, directory: Path) -> list[Path]:
        """Return the TeX files in `directory` that have a document class and input other files."""
        if directory not in self._main_files:
            self._main_files[directory] = []
            with suppress(OSError, SourceError):
                self._main_files[directory] = [
                    path
                    for path in self.file_system.list_directory(directory)
                    if path.suffix.lower() in TEX_SUFFIXES and self.file_system.is_file(path)
                    if _MAIN_FILE.search(read_content(self.file_system, path))
                ]
        return self._main_files[directory]


class IncludeResolver:
    """Collects the macros for the document at `path`, from `macro_files` and for its `sources`."""

    def __init__(
        self, path: str, sources: list[Source], macro_files: Iterable[Path], cache: IncludeCache
    ) -> None:
        self._unresolved_path, self._cache, self._file_system = path, cache, cache.file_system
        self.macros = MacroExpander(BUILT_IN_MACROS)
        #: The TeX files that the document itself inputs.
        self.inputs: list[Path] = []
        for macro_file in macro_files:
            self._load_macros(macro_file, self.macros)
        for source in sources[:1]:
            if source.is_tex and r"\documentclass" not in source.text:
                self._inherit_from_main_file()
            elif path.lower().endswith((".qmd", ".rmd")):
                has_front_matter = source.text.startswith("---")
                self._load_project_macros(
                    source.text.partition("\n---")[0] if has_front_matter else ""
                )

    @cached_property
    def _path(self) -> Path:
        return self._file_system.resolve_path(self._unresolved_path)

    @cached_property
    def _working_directory(self) -> Path:
        """The directory in which TeX runs."""
        return self._path.parent

    @cached_property
    def visited_paths(self) -> set[Path]:
        """The document, and every file from which macros were loaded."""
        return {self._path}

    def follow_input(self, name: str) -> None:
        """Load the macros of the file `name`, which the document inputs, if it exists."""
        if path := self._locate_input(name):
            if path.suffix.lower() in TEX_SUFFIXES:
                self.inputs.append(path)
            self._load_macros(path, self.macros)

    def _locate_input(self, name: str, includer: Path | None = None) -> Path | None:
        """Return the file that `includer` inputs as `name`. Only a TeX source is ever returned."""
        suffixes = (
            (*_INCLUDABLE_SUFFIXES, ".qmd")
            if self._unresolved_path.endswith(".qmd")
            else _INCLUDABLE_SUFFIXES
        )
        for directory in dict.fromkeys((self._working_directory, (includer or self._path).parent)):
            for suffix in ("",) if name.endswith(suffixes) else ("", ".tex", ".sty"):
                if self._file_system.is_file(candidate := os.path.join(directory, name + suffix)):
                    if (
                        path := self._file_system.resolve_path(candidate)
                    ).suffix.lower() in suffixes:
                        return path
        return None

    def _load_macros(self, path: Path, macros: MacroExpander, stop: Path | None = None) -> bool:
        """Load `path` and its inputs into `macros`; return whether that ended at `stop`."""
        if path == stop:
            return True
        if path in self.visited_paths:
            return False
        self.visited_paths.add(path)
        for passage in self._cache.list_definitions(path):
            if passage.kind != "input":
                macros.read_definitions(passage.text)
            elif (included := self._locate_input(passage.text, path)) and self._load_macros(
                included, macros, stop
            ):
                return True
        return False

    def _iter_parent_directories(self) -> Iterator[Path]:
        """Yield the directories above the document, up to the root of its repository."""
        for directory in self._path.parents[:_MAX_PARENT_COUNT]:
            yield directory
            if self._file_system.has_entry(directory / ".git"):
                return

    def _inherit_from_main_file(self) -> None:
        """Take the macros that are defined where a main file inputs this document."""
        main_files = [
            main for d in self._iter_parent_directories() for main in self._cache.list_main_files(d)
        ]
        for main_file in main_files:
            macros, self._working_directory = MacroExpander(self.macros), main_file.parent
            # The only main file is used even if no chain of inputs leads to the document.
            if self._load_macros(main_file, macros, stop=self._path) or len(main_files) == 1:
                self.macros = macros
                return
            self.visited_paths, self._working_directory = {self._path}, self._path.parent

    def _load_project_macros(self, front_matter: str) -> None:
        """Quarto and R Markdown name their macro files in `front_matter` or in _quarto.yml."""
        settings = [(self._path, front_matter)]
        for directory in self._iter_parent_directories():
            if self._path.suffix == ".qmd" and self._file_system.is_file(
                project := directory / "_quarto.yml"
            ):
                settings.append(
                    (project, read_content(self._file_system, project).decode(errors="replace"))
                )
        for settings_path, text in settings:
            self.macros.read_definitions(text)
            for name in _FILENAME.findall(text):
                path = self._locate_input(name, settings_path)
                if path and (path.suffix != ".qmd" or path.name.startswith("_")):
                    self._load_macros(path, self.macros)
