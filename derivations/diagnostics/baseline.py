"""A file of known failures, keyed by formula, so that only new ones fail a run."""

import json
import os
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from derivations.diagnostics.check_result import CheckResult
from derivations.diagnostics.diagnostic import Diagnostic
from derivations.errors import UsageError
from derivations.file_system import FileSystem
from derivations.source import FileDiagnostic, SourceLocation

FORMAT_VERSION = 1


class _Entry(NamedTuple):
    #: Relative to the baseline file, with forward slashes.
    path: str
    formula: str

    @property
    def key(self) -> _Entry:
        return _Entry(self.path, "".join(self.formula.split()))


class Baseline:
    """The baseline at `path` in `file_system`, restricted to `document_paths`."""

    def __init__(self, file_system: FileSystem, path: Path, document_paths: list[str]) -> None:
        self._file_system, self._path = file_system, path
        self._directory = file_system.resolve_path(path).parent
        self._relative_paths = {
            document: Path(
                os.path.relpath(file_system.resolve_path(document), self._directory)
            ).as_posix()
            for document in document_paths
        }

    def apply_to(self, result: CheckResult, should_update: bool = False) -> None:
        """Mark the known failures in `result` as expected, after recording them if `should_update`.

        A baseline that cannot be read or written adds a problem to `result`, and marks nothing.
        """
        failures = [
            (_Entry(self._relative_paths[step.location.path], " ".join(step.formula.split())), step)
            for step in result.steps
            if step.is_failure and step.location.path in self._relative_paths
        ]
        try:
            if should_update:
                self._write_entries([entry for entry, _ in failures])
            result.problems += self._mark_expected(failures)
        except (UsageError, OSError) as error:
            message = error.strerror if isinstance(error, OSError) else None
            result.problems.append(
                FileDiagnostic(SourceLocation(str(self._path)), message or str(error))
            )

    def _read_entries(self) -> list[_Entry]:
        try:
            stored = json.loads(self._file_system.read_bytes(self._path))
            if stored["version"] != FORMAT_VERSION:
                raise UsageError(
                    f"has version {stored['version']!r}; only {FORMAT_VERSION} can be read"
                )
            return [_Entry(e["path"].strip(), e["formula"].strip()) for e in stored["findings"]]
        except FileNotFoundError:
            raise UsageError("does not exist; create it with --update-baseline") from None
        except OSError as error:
            raise UsageError(f"cannot be read: {error.strerror}") from None
        except json.JSONDecodeError as error:
            raise UsageError(f"is not valid JSON at line {error.lineno}") from None
        except UnicodeError, KeyError, TypeError, AttributeError, RecursionError:
            raise UsageError("is not a baseline file") from None

    def _write_entries(self, entries: list[_Entry]) -> None:
        """Store `entries` for these documents, and keep those of the other documents that exist."""
        has_entry, replaced = self._file_system.has_entry, set(self._relative_paths.values())
        stored = self._read_entries() if has_entry(self._path) else []
        kept = [e for e in stored if e.path not in replaced and has_entry(self._directory / e.path)]
        findings = [entry._asdict() for entry in sorted(kept + entries)]
        text = json.dumps({"version": FORMAT_VERSION, "findings": findings}, indent=1)
        self._file_system.write_text(self._path, text + "\n")

    def _mark_expected(self, failures: list[tuple[_Entry, Diagnostic]]) -> list[FileDiagnostic]:
        """Match each stored entry with one of `failures`; return warnings for the unused."""
        unused = Counter(entry.key for entry in self._read_entries())
        for entry, diagnostic in failures:
            if unused[entry.key]:
                unused[entry.key] -= 1
                diagnostic.expected = True
        unused_counts = Counter(entry.path for entry in unused.elements())
        message = "{} of its entries in the baseline match no finding; run --update-baseline"
        return [
            FileDiagnostic(SourceLocation(path, line=0), message.format(count), "warning")
            for path, relative_path in self._relative_paths.items()
            if (count := unused_counts[relative_path])
        ]
