"""Settings, from `derivations.toml` or the `[tool.derivations]` table of `pyproject.toml`."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple
lazy import tomllib

from derivations.errors import UsageError
from derivations.file_system import FileSystem, StrPath


def _is_text(value: object) -> bool:
    r"""Return whether `value` is a non-blank string, with no control character from a "\beta"."""
    return isinstance(value, str) and bool(value.strip()) and min(value) >= " "


def _is_text_list(value: object) -> bool:
    return isinstance(value, list) and all(map(_is_text, value))


#: For each key, a description of its valid values and the predicate that accepts them.
_SCHEMA: frozendict[str, tuple[str, Callable[[Any], bool]]] = frozendict({
    "let": ("a list of one-line sentences, in single quotes if they hold LaTeX", _is_text_list),
    "macros": ("a list of file names", _is_text_list),
    "exclude": ("a list of patterns", _is_text_list),
    "layout": ("'numerator' or 'denominator'", lambda v: v in ("numerator", "denominator")),
    "baseline": ("a file name", _is_text),
    "min-checked": ("a number from 0 to 100", lambda v: type(v) in (int, float) and 0 <= v <= 100),
})  # fmt: skip


class Config(NamedTuple):
    #: The directory to which the paths and patterns are relative.
    root: Path = Path()
    #: Declarations that hold in every document, as sentences.
    declarations: tuple[str, ...] = ()
    macro_files: tuple[Path, ...] = ()
    exclude: tuple[str, ...] = ()
    layout: str = ""
    baseline: Path | None = None
    min_checked: float = 0


DEFAULT_CONFIG = Config()


class ConfigLoader:
    """Finds settings files in `file_system`, and caches the result for each directory."""

    def __init__(self, file_system: FileSystem) -> None:
        self._file_system = file_system
        self._configs: dict[StrPath, Config] = {}

    def load_for_file(self, path: StrPath) -> Config:
        return self.load_for_directory(os.path.dirname(path))

    def load_for_directory(self, directory: StrPath) -> Config:
        """Return the nearest settings at or above `directory`; raise `UsageError` if invalid."""
        if directory not in self._configs:
            self._configs[directory] = self._find_config(
                str(self._file_system.resolve_path(directory))
            )
        return self._configs[directory]

    def _find_config(self, directory: str) -> Config:
        for filename in ("derivations.toml", "pyproject.toml"):
            if self._file_system.is_file(path := os.path.join(directory, filename)):
                if (table := self._read_table(Path(path))) is not None:
                    return self._parse_table(table, Path(path))
        parent = os.path.dirname(directory)
        return DEFAULT_CONFIG if parent == directory else self._find_config(parent)

    def _read_table(self, path: Path) -> object:
        """Return the TOML value that holds the settings in `path`, or None if it has none."""
        try:
            table = tomllib.loads(self._file_system.read_bytes(path).decode("utf-8-sig"))
        except UnicodeError:
            raise UsageError(f"{path}: is not UTF-8, as TOML must be") from None
        except (OSError, ValueError, RecursionError) as error:
            raise UsageError(f"{path}: {error}") from None
        if path.name == "derivations.toml":
            return table
        tools = table.get("tool")
        return tools.get("derivations") if isinstance(tools, dict) else None

    def _parse_table(self, table: object, path: Path) -> Config:
        if not isinstance(table, dict):
            raise UsageError(f"{path}: tool.derivations must be a table, not {table!r}")
        for key, value in table.items():
            if key not in _SCHEMA:
                raise UsageError(f"{path}: unknown key {key!r}; the keys are {', '.join(_SCHEMA)}")
            expected, is_valid = _SCHEMA[key]
            if not is_valid(value):
                raise UsageError(f"{path}: {key} must be {expected}, not {value!r:.80}")
        root = path.parent
        macro_files = tuple(
            self._file_system.resolve_path(root / name) for name in table.get("macros", ())
        )
        if missing := [file for file in macro_files if not self._file_system.is_file(file)]:
            raise UsageError(f"{path}: the macro file {missing[0]} does not exist")
        return Config(
            root,
            tuple(table.get("let", ())),
            macro_files,
            tuple(table.get("exclude", ())),
            table.get("layout", ""),
            root / table["baseline"] if "baseline" in table else None,
            table.get("min-checked", 0),
        )
