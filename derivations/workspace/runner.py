"""Load and check the documents of one run."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from derivations.checker.driver import check_argument
from derivations.config import Config, ConfigLoader
from derivations.diagnostics.check_result import CheckResult, build_error_result, merge_results
from derivations.errors import UsageError, report_internal_error
from derivations.file_system import FileSystem, LocalFileSystem
from derivations.frontend.document.includes import IncludeCache
from derivations.frontend.document.loader import decode_sources, read_content
from derivations.frontend.errors import SourceError
from derivations.frontend.pipeline import Document
from derivations.workspace.file_discovery import FileSet
lazy from derivations.workspace.worker_pool import map_in_workers

#: Below this many bytes outside the largest file, a second process costs more than it saves.
_MIN_PARALLEL_BYTES = 20_000
_RECURSION_LIMIT = 6000


class FileResult(NamedTuple):
    result: CheckResult
    #: The TeX files that the document inputs.
    inputs: list[Path]


@contextmanager
def raise_recursion_limit() -> Iterator[None]:
    """Allow definitions that are nested hundreds deep, for the duration of the block."""
    previous_limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(previous_limit, _RECURSION_LIMIT))
    try:
        yield
    finally:
        sys.setrecursionlimit(previous_limit)


class Workspace:
    """The files in `file_system`. Settings and included files are cached, so it serves one run."""

    def __init__(self, file_system: FileSystem | None = None) -> None:
        self.file_system = file_system or LocalFileSystem()
        self.config_loader = ConfigLoader(self.file_system)
        self._include_cache = IncludeCache(self.file_system)

    def discover_files(self, paths: Iterable[str]) -> FileSet:
        return FileSet(self.file_system, self.config_loader, paths)

    def load_document(
        self, path: str, content: bytes | None = None, config: Config | None = None
    ) -> Document:
        """Load `path`, or `content` under that name; raise `SourceError` if that fails."""
        config = config or self.config_loader.load_for_file(path)
        sources = decode_sources(
            path, read_content(self.file_system, path) if content is None else content
        )
        return Document(path, sources, config, self._include_cache)

    def check_file(
        self,
        path: str,
        content: bytes | None = None,
        on_progress: Callable[[float], None] = lambda fraction: None,
    ) -> FileResult:
        """Check `path`, or `content` under that name. Only invalid settings raise an exception."""
        try:
            with raise_recursion_limit():
                document = self.load_document(path, content)
                result = check_argument(document.build_argument(), on_progress)
        except SourceError as error:
            return FileResult(build_error_result(path, str(error)), [])
        except UsageError:
            raise
        except Exception as error:
            return FileResult(build_error_result(path, report_internal_error(error)), [])
        return FileResult(replace(result, files=[path]), document.includes.inputs)

    def check_paths(
        self,
        paths: Iterable[str],
        job_count: int = 1,
        on_progress: Callable[[float, int], None] = lambda done, total: None,
    ) -> CheckResult:
        """Check the files and directories at `paths`, and their inputs, in `job_count` processes.

        `on_progress` receives the number of completed files, with a fraction, and the total.
        """
        file_set, results = self.discover_files(paths), dict[str, FileResult]()

        def report_progress(fraction: float) -> None:
            on_progress(len(results) + fraction, len(file_set.paths))

        pending = list(file_set.paths)
        while pending:
            for path, file_result in self._check_files(pending, job_count, report_progress):
                results[path] = file_result
                report_progress(0)
            pending = file_set.add_inputs(
                included for path in pending for included in results[path].inputs
            )
        return merge_results(
            [
                CheckResult(problems=file_set.problems),
                *(results[path].result for path in file_set.paths),
            ]
        )

    def _check_files(
        self, paths: list[str], job_count: int, on_progress: Callable[[float], None]
    ) -> Iterator[tuple[str, FileResult]]:
        """Yield each of `paths` with its result, in any order."""
        file_system = self.file_system
        sizes = {
            path: file_system.get_size(path)
            for path in paths
            if job_count > 1 and file_system.is_file(path)
        }
        if sum(sizes.values()) - max(sizes.values(), default=0) < _MIN_PARALLEL_BYTES:
            return ((path, self.check_file(path, on_progress=on_progress)) for path in paths)
        # The largest go first, so that no worker is left alone with one at the end.
        return map_in_workers(
            self.check_file, sorted(paths, key=lambda path: -sizes.get(path, 0)), job_count
        )
