"""The entry point. The commands are imported lazily, so that --help is instant."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence

from derivations.cli.arguments import parse_arguments
lazy from derivations.cli.commands import run_command

_EXIT_INTERRUPTED, _EXIT_BROKEN_PIPE = 130, 141


def tune_process() -> None:
    """Limit BLAS to one thread, since the matrices are tiny, and raise the GC thresholds."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(200_000, 10, 10)
    atexit.register(gc.freeze)  # The last collection would visit everything to free nothing.


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line `arguments`, by default those of the process; return the exit code."""
    options = parse_arguments(sys.argv[1:] if arguments is None else arguments)
    tune_process()
    try:
        return run_command(options)
    except KeyboardInterrupt:
        return _EXIT_INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _EXIT_BROKEN_PIPE
