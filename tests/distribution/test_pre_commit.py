"""The hook, installed and run by pre-commit itself."""

import os
import re
import shutil
import site
import subprocess
import sys
from pathlib import Path

from derivations.frontend.document.loader import DOCUMENT_SUFFIXES

ROOT = Path(__file__).parents[2]
HOOKS = ROOT / ".pre-commit-hooks.yaml"
RIGHT = "Let $A, B \\in \\mathbb{R}^{n \\times n}$. Then\n\n$$(A - B)^\\top = A^\\top - B^\\top$$\n"


def test_the_hook_takes_every_kind_of_document():
    pattern = re.search(r"files: '(.*)'", HOOKS.read_text())[1]
    assert all(re.search(pattern, f"a{suffix}") for suffix in (*DOCUMENT_SUFFIXES, ".Rmd", ".Rnw"))
    assert not re.search(pattern, "a.py")


def test_try_repo_fails_a_wrong_document_and_passes_a_right_one(tmp_path):
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")} | {
        "PRE_COMMIT_HOME": str(tmp_path / "cache"),
        # Pip takes the dependencies and the build backend from here, and so needs no network.
        # It reads this variable backwards: 0 turns the isolation off.
        "PYTHONPATH": os.pathsep.join(site.getsitepackages()),
        "PIP_NO_BUILD_ISOLATION": "0",
        "PIP_NO_INDEX": "1",
        "PIP_NO_COMPILE": "0",
    }

    def commit_all(directory):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        for arguments in (
            ["init"],
            ["add", "."],
            [*identity, "commit", "--no-gpg-sign", "-m", "Add"],
        ):
            subprocess.run(
                ["git", *arguments], cwd=directory, env=env, check=True, capture_output=True
            )

    hook, book = tmp_path / "hook", tmp_path / "book"
    for name in ("derivations", "numeric"):
        shutil.copytree(ROOT / name, hook / name, ignore=shutil.ignore_patterns("__pycache__"))
    for path in (HOOKS, ROOT / "pyproject.toml", ROOT / "README.md", *ROOT.glob("LICENSE*")):
        shutil.copy(path, hook)
    commit_all(hook)
    book.mkdir()
    (book / "right.md").write_text(RIGHT)
    (book / "wrong.Rmd").write_text(RIGHT.replace("top - B", "top + B"))
    (book / "derivations.toml").write_text("min-checked = 90")
    (book / "README.md").write_text("No mathematics.")
    commit_all(book)

    def try_repo(*arguments):
        command = [sys.executable, "-m", "pre_commit", "try-repo", hook, *arguments]
        return subprocess.run(command, cwd=book, env=env, capture_output=True, text=True)

    failing = try_repo("--all-files")
    assert failing.returncode == 1
    assert "wrong.Rmd:3:16: wrong: " in failing.stdout
    assert "1 wrong, 1 proved" in failing.stdout
    passing = try_repo("--files", "right.md", "README.md")
    assert passing.returncode == 0
    assert "Passed" in passing.stdout
