"""All access to documents, settings, baselines and outputs goes through one `FileSystem`."""

import os
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Protocol
lazy import shutil

type StrPath = str | Path

_BLOCK_BYTE_COUNT = 2**16


class FileSystem(Protocol):
    """A tree of files. Reads and writes raise `OSError`; the predicates never raise."""

    def read_bytes(self, path: StrPath, max_byte_count: int | None = None) -> bytes:
        """Return the content of `path`. Reading may stop once it exceeds `max_byte_count`."""

    def write_text(self, path: StrPath, text: str) -> None:
        """Replace the file at `path` by `text` in UTF-8. A failure leaves it unchanged."""

    def list_directory(self, path: Path) -> list[Path]:
        """Return the paths of the entries of the directory `path`, sorted."""

    def resolve_path(self, path: StrPath) -> Path:
        """Return `path` as an absolute path without symbolic links. It need not exist."""

    def get_size(self, path: StrPath) -> int:
        """Return the length in bytes of the file at `path`."""

    def is_file(self, path: StrPath) -> bool: ...

    def is_directory(self, path: StrPath) -> bool: ...

    def is_symlink(self, path: StrPath) -> bool: ...

    def has_entry(self, path: StrPath) -> bool:
        """Return whether anything exists at `path`."""

    def is_same_file(self, a: StrPath, b: StrPath) -> bool:
        """Return whether `a` and `b` both exist, and are links to one file."""


class LocalFileSystem(FileSystem):
    """The file system of the operating system."""

    def read_bytes(self, path: StrPath, max_byte_count: int | None = None) -> bytes:
        # In blocks, since one call would allocate `max_byte_count` bytes for every small file.
        block_count = None if max_byte_count is None else max_byte_count // _BLOCK_BYTE_COUNT + 1
        with open(path, "rb") as file:
            return b"".join(islice(iter(partial(file.read, _BLOCK_BYTE_COUNT), b""), block_count))

    def write_text(self, path: StrPath, text: str) -> None:
        target = self.resolve_path(path)
        temporary = target.parent / f".derivations.{os.getpid()}.part"
        try:
            temporary.write_text(text, encoding="utf-8", newline="\n")
            if target.exists():
                shutil.copymode(target, temporary)
            temporary.replace(target)
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(path)) from None
        finally:
            with suppress(OSError):
                temporary.unlink()

    def list_directory(self, path: Path) -> list[Path]:
        return sorted(path.iterdir())

    def resolve_path(self, path: StrPath) -> Path:
        return Path(os.path.realpath(path))

    def get_size(self, path: StrPath) -> int:
        return os.path.getsize(path)

    def is_file(self, path: StrPath) -> bool:
        return os.path.isfile(path)

    def is_directory(self, path: StrPath) -> bool:
        return os.path.isdir(path)

    def is_symlink(self, path: StrPath) -> bool:
        return os.path.islink(path)

    def has_entry(self, path: StrPath) -> bool:
        return os.path.exists(path)

    def is_same_file(self, a: StrPath, b: StrPath) -> bool:
        return self.has_entry(a) and self.has_entry(b) and os.path.samefile(a, b)
