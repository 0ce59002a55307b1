"""Workers start cheaply, need no guard in a script, and end with their parent."""

import gc
import os
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

from derivations.errors import UsageError
from derivations.workspace.runner import raise_recursion_limit
from derivations.workspace.worker_pool import map_in_workers

needs_fork = pytest.mark.skipif(sys.platform != "linux", reason="workers are forked only on Linux")

CHECK_SCRIPT = """
from derivations import check
print(check("a.md", "b.md", jobs=2).counts["proved"])
"""
START_THREAD = """
import threading
threading.Thread(target=threading.Event().wait, daemon=True).start()
"""
#: Each worker prints its process id, and then blocks.
BLOCKING_SCRIPT = """
import os, signal
from derivations.workspace.worker_pool import map_in_workers

def block_forever(path):
    os.write(1, b"%d\\n" % os.getpid())
    signal.pause()

if __name__ == "__main__":
    list(map_in_workers(block_forever, ["a", "b"], 2))
"""


@pytest.fixture
def run_script(tmp_path):
    """A function that runs a script beside two documents that are large enough for two workers."""
    for name in ("a.md", "b.md"):
        (tmp_path / name).write_text("$$(a + b)^2 = a^2 + 2 a b + b^2$$\n\n" + "Text.\n" * 5000)

    def run_script(source):
        (tmp_path / "script.py").write_text(source)
        command = [sys.executable, "-W", "error", "script.py"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)

    return run_script


@needs_fork
def test_a_script_without_a_main_guard_gets_its_report(run_script):
    process = run_script(CHECK_SCRIPT)
    assert (process.stdout, process.stderr) == ("2\n", "")


def test_spawned_workers_name_the_missing_main_guard(run_script):
    process = run_script(START_THREAD + CHECK_SCRIPT)
    assert 'under `if __name__ == "__main__":`' in process.stderr.splitlines()[-1]


def test_spawned_workers_give_the_report_under_a_main_guard(run_script):
    guarded = CHECK_SCRIPT.replace("print(", 'if __name__ == "__main__": print(')
    process = run_script(START_THREAD + guarded)
    assert (process.stdout, process.stderr) == ("2\n", "")


def test_spawned_workers_inherit_the_settings_of_the_interpreter(monkeypatch):
    monkeypatch.setattr(sys, "_current_frames", lambda: {1: None, 2: None})
    monkeypatch.setattr(gc, "get_threshold", lambda: (12345, 20, 30))
    queries = ["__import__('gc').get_threshold()", "__import__('sys').getrecursionlimit()"]
    with raise_recursion_limit():
        results = dict(map_in_workers(eval, queries, 1))
        assert results == {queries[0]: (12345, 20, 30), queries[1]: sys.getrecursionlimit()}


def test_a_killed_worker_ends_the_run():
    with pytest.raises(UsageError, match="--jobs 1"):
        list(map_in_workers(os._exit, [1, 2], 2))


@pytest.mark.parametrize("prefix", ["", START_THREAD], ids=["fork", "spawn"])
@pytest.mark.parametrize("signal_number", [signal.SIGTERM, signal.SIGKILL])
def test_workers_exit_when_only_their_parent_is_killed(signal_number, prefix, tmp_path):
    (script := tmp_path / "script.py").write_text(prefix + BLOCKING_SCRIPT)
    with subprocess.Popen(
        [sys.executable, script], stdout=subprocess.PIPE, start_new_session=True
    ) as parent:
        try:
            assert len({parent.stdout.readline() for _ in range(2)}) == 2
            parent.send_signal(signal_number)
            # The pipe reaches its end only when every process that inherited it has exited.
            assert parent.communicate(timeout=60)[0] == b""
        finally:
            with suppress(ProcessLookupError):
                os.killpg(parent.pid, signal.SIGKILL)
