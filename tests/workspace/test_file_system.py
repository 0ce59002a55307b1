"""A run reads and writes only through its `FileSystem`."""

import json
import os
from pathlib import Path

from derivations.diagnostics.baseline import Baseline
from derivations.file_system import FileSystem
from derivations.workspace.runner import Workspace

ROOT = Path("/project-in-memory")


class MemoryFileSystem(FileSystem):
    def __init__(self, texts):
        self.texts = {ROOT / name: text for name, text in texts.items()}

    def read_bytes(self, path, max_byte_count=None):
        return self.texts[self.resolve_path(path)].encode()

    def write_text(self, path, text):
        self.texts[self.resolve_path(path)] = text

    def list_directory(self, path):
        return sorted(
            {path / file.relative_to(path).parts[0] for file in self.texts if path in file.parents}
        )

    def resolve_path(self, path):
        return Path(os.path.normpath(ROOT / path))

    def is_file(self, path):
        return self.resolve_path(path) in self.texts

    def is_directory(self, path):
        return bool(self.list_directory(self.resolve_path(path)))

    def is_symlink(self, path):
        return False

    def has_entry(self, path):
        return self.is_file(path) or self.is_directory(path)


def test_a_project_is_checked_and_baselined_in_memory():
    file_system = MemoryFileSystem(
        {
            "derivations.toml": "exclude = ['drafts']\nlet = ['Let $A$ be symmetric']",
            ".gitignore": "ignored.md",
            "ignored.md": "$$1 = 2$$",
            "drafts/a.md": "$$1 = 2$$",
            "book.sty": r"\newcommand{\tp}[1]{(#1)^T}",
            "main.tex": r"\documentclass{book}\usepackage{book}\input{parts/one}",
            "parts/one.tex": r"Let $A, B \in \mathbb{R}^{n \times n}$. Then "
            r"$$\tp{AB} = B^T A = A B^T$$",
        }
    )
    result = Workspace(file_system).check_paths(["."])
    assert result.files == ["main.tex", "parts/one.tex"]
    assert [step.verdict for step in result.steps] == ["proved", "wrong"]

    Baseline(file_system, Path("known.json"), result.files).apply_to(result, should_update=True)
    stored = json.loads(file_system.read_bytes("known.json"))
    assert stored["findings"] == [{"path": "parts/one.tex", "formula": "B^T A = A B^T"}]
    assert result.ok
