"""Follow docs/continuous-integration.md as a reader would: save its files, run its commands."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

PAGE = Path(__file__).parents[2] / "docs" / "continuous-integration.md"
BLOCK = re.compile(r"(?:Save this as `(.+?)`:\n\n)?```(\w+)\n((?s:.*?))```")


@pytest.mark.skipif(sys.platform == "win32", reason="the commands are for a POSIX shell")
def test_the_page_matches_the_actual_output(tmp_path):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    codes = [0]
    for name, language, body in BLOCK.findall(PAGE.read_text(encoding="utf-8")):
        if name:
            (tmp_path / name).write_text(body, encoding="utf-8")
        for exchange in re.split(r"(?m)^\$ ", body)[1:] if language == "console" else ():
            command, _, expected = exchange.partition("\n")
            process = subprocess.run(
                ["sh", "-c", f"(exit {codes[-1]}); {command}"],
                cwd=tmp_path,
                env=os.environ | {"PATH": path, "NO_COLOR": "1"},
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            )
            codes.append(process.returncode)
            matches = doctest.OutputChecker().check_output(
                expected, process.stdout, doctest.ELLIPSIS
            )
            assert matches, f"$ {command}\n{process.stdout}"
    assert codes[1:5] == [1, 0, 0, 0]  # The check, echo, the edit, and the check again.
