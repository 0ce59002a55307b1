"""A progress bar, which appears on a terminal once a run has taken a second."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from time import monotonic

lazy from rich.console import Console
lazy from rich.progress import Progress

_DELAY_SECONDS, _INTERVAL_SECONDS = 1.0, 0.1


@contextmanager
def show_progress() -> Iterator[Callable[[float, int], None]]:
    """Yield a callback that takes the number of completed files, and the total."""
    next_update = monotonic() + _DELAY_SECONDS if sys.stderr.isatty() else float("inf")

    @cache
    def start_bar() -> Progress:
        # No refresh thread: it would rule out forking the workers.
        bar = Progress(console=Console(stderr=True), transient=True, auto_refresh=False)
        bar.add_task("Checking")
        stack.callback(bar.stop)  # First, since Ctrl-C may arrive while it starts.
        bar.start()
        return bar

    def update_bar(completed: float, total: int) -> None:
        nonlocal next_update
        if monotonic() > next_update and completed < total:
            bar = start_bar()
            bar.update(bar.task_ids[0], completed=completed, total=total, refresh=True)
            next_update = monotonic() + _INTERVAL_SECONDS

    with ExitStack() as stack:
        yield update_bar
