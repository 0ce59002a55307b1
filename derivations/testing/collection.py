"""Collect documents for pytest. They are parsed at collection, and checked when their tests run."""

import os
from collections.abc import Iterator
from contextlib import chdir
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from derivations.checker.driver import check_argument, list_steps
from derivations.diagnostics.baseline import Baseline
from derivations.diagnostics.check_result import CheckResult
from derivations.errors import UsageError
from derivations.frontend.document.loader import DOCUMENT_SUFFIXES
from derivations.frontend.errors import SourceError
from derivations.reports.escaping import sanitize_text
from derivations.testing.steps import assert_no_problems, report_outcome
from derivations.workspace.file_discovery import FileSet
from derivations.workspace.runner import Workspace, raise_recursion_limit

_WORKSPACE = pytest.StashKey[Workspace]()
_FILE_SET = pytest.StashKey[FileSet]()
#: The files that pytest is to find itself. Any other is collected by the document that inputs it.
_ROOT_DOCUMENTS = pytest.StashKey[set[Path]]()


def pytest_collection(session: pytest.Session) -> None:
    """Select the documents that `derivations check` would."""
    config, workspace = session.config, Workspace()
    paths = [config.invocation_params.dir / node_id.partition("::")[0] for node_id in config.args]
    try:
        file_set = workspace.discover_files(map(str, paths))
        for path in file_set.paths:
            workspace.config_loader.load_for_file(path)
    except UsageError as error:
        raise pytest.UsageError(sanitize_text(str(error))) from None
    if file_set.problems:
        problem = file_set.problems[0]
        raise pytest.UsageError(sanitize_text(f"{problem.location.path}: {problem.message}"))
    config.stash[_WORKSPACE], config.stash[_FILE_SET] = workspace, file_set
    config.stash[_ROOT_DOCUMENTS] = {Path(os.path.abspath(path)) for path in file_set.paths}


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> DocumentFile | None:
    if (
        file_path.suffix.lower() in DOCUMENT_SUFFIXES
        and file_path in parent.config.stash[_ROOT_DOCUMENTS]
    ):
        return DocumentFile.from_parent(parent, path=file_path)
    return None


class DocumentFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item | pytest.Collector]:
        workspace = self.config.stash[_WORKSPACE]
        self.relative_path = os.path.relpath(self.path, self.config.invocation_params.dir)
        try:
            self.settings = workspace.config_loader.load_for_file(self.path)
            with raise_recursion_limit():
                document = workspace.load_document(self.relative_path, config=self.settings)
                self.argument = document.build_argument()
        except (SourceError, UsageError) as error:
            raise self.CollectError(sanitize_text(f"{self.relative_path}: {error}")) from None
        steps = list_steps(self.argument)
        for index, step in enumerate(steps):
            name = f"{step.place.line_label}, column {step.place.column}"
            yield StepItem.from_parent(self, name=name, index=index, line=step.place.line)
        if self.argument.problems or any(step.marked_at for step in steps):
            yield StepItem.from_parent(self, name="comments", index=None, line=1)
        for path in self.config.stash[_FILE_SET].add_inputs(document.includes.inputs):
            yield DocumentFile.from_parent(self, path=Path(path))

    @cached_property
    def result(self) -> CheckResult:
        with raise_recursion_limit():
            result = check_argument(self.argument)
        if self.settings.baseline:
            with chdir(self.config.invocation_params.dir):  # Another test may have changed it.
                file_system = self.config.stash[_WORKSPACE].file_system
                Baseline(file_system, self.settings.baseline, [self.relative_path]).apply_to(result)
        return result


class StepItem(pytest.Item):
    """The step at `index` or, if that is None, the directives of a document."""

    parent: DocumentFile

    def __init__(self, *, index: int | None, line: int, **fields: Any) -> None:
        super().__init__(**fields)
        self.index, self.line = index, line

    def runtest(self) -> None:
        result = self.parent.result
        levels = ("error", "failure") if self.index is None else ("error",)
        assert_no_problems(problem for problem in result.problems if problem.level in levels)
        if self.index is not None:
            report_outcome(result.steps[self.index])

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.line - 1, sanitize_text(f"{self.path.name}, {self.name}")
