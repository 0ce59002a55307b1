"""Run a task on many paths in worker processes, which never outlive their parent."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed
from typing import Any

from derivations.errors import UsageError

_KILLED = "a worker process was killed, perhaps for memory; try --jobs 1"
_MAIN_GUARD = '. A script that sets jobs must call check under `if __name__ == "__main__":`'

#: In a worker, the task. It is sent once, so that its caches last from one path to the next.
_task: Callable[[str], Any]


def map_in_workers[Result](
    task: Callable[[str], Result], paths: list[str], job_count: int
) -> Iterator[tuple[str, Result]]:
    """Yield each of `paths` with its result of `task`, as `job_count` workers complete them."""
    # A forked worker imports nothing again, and does not rerun the main script. Forking is safe
    # only on Linux, and only while no other thread can hold a lock.
    can_fork = sys.platform == "linux" and len(sys._current_frames()) == 1
    with ProcessPoolExecutor(
        min(job_count, len(paths)),
        multiprocessing.get_context("fork" if can_fork else "spawn"),
        initializer=_initialize_worker,
        initargs=(task, gc.get_threshold(), sys.getrecursionlimit()),
    ) as pool:
        try:
            futures = {pool.submit(_run_task, path): path for path in paths}
            for future in as_completed(futures):
                yield futures[future], future.result()
        except BrokenExecutor:
            raise UsageError(_KILLED if can_fork else _KILLED + _MAIN_GUARD) from None
        except BaseException:
            pool.terminate_workers()
            raise


def _initialize_worker(
    task: Callable[[str], Any], gc_thresholds: tuple[int, int, int], recursion_limit: int
) -> None:
    global _task
    _task = task
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl-C for all.
    gc.set_threshold(*gc_thresholds)
    sys.setrecursionlimit(recursion_limit)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A parent that is killed cannot stop its workers, so each waits for that itself."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run_task(path: str) -> Any:
    return _task(path)
