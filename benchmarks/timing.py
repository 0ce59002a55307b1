"""Time a process. Each measurement has one to itself, so that nothing is cached between them."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parent.parent


class Run(NamedTuple):
    #: Both in seconds.
    wall: float
    cpu: float
    megabytes: float
    output: str

    @property
    def rows(self) -> list[Any]:
        """The output, read as one JSON value a line."""
        return [json.loads(line) for line in self.output.splitlines()]


def run_python(*arguments: object, cwd: Path = ROOT) -> Run:
    """Time Python with `arguments`. Exit code 1 reports findings; any other failure aborts."""
    command = [sys.executable, *map(str, arguments)]
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, cwd=cwd)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        text = output.read()
    if process.returncode and not (process.returncode == 1 and text):
        raise SystemExit(f"{text[-2000:]}\n{' '.join(command)} ended with {process.returncode}")
    megabytes = usage.ru_maxrss / 2 ** (20 if sys.platform == "darwin" else 10)
    return Run(wall, usage.ru_utime + usage.ru_stime, megabytes, text)


def run_interleaved(
    repeats: int, *commands: list[object], cwd: Path = ROOT
) -> list[tuple[Run, ...]]:
    """Return `repeats` runs of each of `commands`, interleaved so that load affects all alike."""
    rounds = [[run_python(*command, cwd=cwd) for command in commands] for _ in range(repeats)]
    return list(zip(*rounds, strict=True))


def run_fastest(repeats: int, *commands: list[object], cwd: Path = ROOT) -> list[Run]:
    """Return the fastest of `repeats` runs of each of `commands`."""
    return list(map(min, run_interleaved(repeats, *commands, cwd=cwd)))


def select_fastest_rows(runs: tuple[Run, ...]) -> list[Any]:
    """Return, for each case, its fastest result in any of `runs`."""
    cases = zip(*(run.rows for run in runs), strict=True)
    return [min(rows, key=lambda row: row["seconds"]) for rows in cases]
