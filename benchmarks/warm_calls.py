"""Time calls in a warm process: `check PATH...`, `stages PATH...` or `verify COUNT`.

It prints one line of JSON for each path.
"""

import json
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import derivations
from benchmarks import inputs
from derivations.checker.driver import check_argument
from derivations.cli.main import tune_process
from derivations.frontend.document.loader import read_content
from derivations.workspace.runner import Workspace


def _print_timing(call: Callable[[], Any]) -> None:
    start = time.process_time()
    report = call()
    print(json.dumps({"seconds": time.process_time() - start, "counts": report.counts}))


def _run_warmup() -> None:
    with tempfile.TemporaryDirectory() as directory:
        for name in ("warm.tex", "warm.md"):
            Path(directory, name).write_text(inputs.generate_steps(7, seed=-1), encoding="utf-8")
        derivations.check(directory)


def time_check(*paths: str) -> None:
    _run_warmup()
    for path in paths:
        _print_timing(partial(derivations.check, path))


def time_stages(*paths: str) -> None:
    _run_warmup()
    for path in paths:
        timestamps = [time.process_time()]
        workspace = Workspace()
        config = workspace.config_loader.load_for_file(path)
        content = read_content(workspace.file_system, path)
        timestamps.append(time.process_time())
        document = workspace.load_document(path, content, config)
        timestamps.append(time.process_time())
        argument = document.build_argument()
        timestamps.append(time.process_time())
        check_argument(argument)
        timestamps.append(time.process_time())
        times = [end - start for start, end in pairwise(timestamps)]
        print(json.dumps({"seconds": sum(times), "stages": times}))


def time_verify(count: str) -> None:
    n, m = derivations.sizes("n m")
    A, x = derivations.matrices("A", m, n), derivations.vectors("x", n)

    def verify_claim(k: int) -> Any:
        return derivations.verify(derivations.Grad(k * x.T * A.T * A * x, x), 2 * k * A.T * A * x)

    verify_claim(1)
    _print_timing(lambda: derivations.Report([verify_claim(k) for k in range(2, int(count) + 2)]))


if __name__ == "__main__":
    tune_process()
    calls: dict[str, Callable[..., None]] = {
        "check": time_check,
        "stages": time_stages,
        "verify": time_verify,
    }
    calls[sys.argv[1]](*sys.argv[2:])
