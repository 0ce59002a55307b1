"""An internal error makes one step `unchecked`, and fails the test suite."""

import shutil
import subprocess
import sys
from pathlib import Path

FAULTY_TEST = r"""
def test_a_false_step_is_not_proved(list_verdicts, monkeypatch):
    monkeypatch.setattr("derivations.checker.attempts.decide_goal", lambda *arguments: 1 / 0)
    assert list_verdicts("$$(a + b)^2 = a^2 + b^2$$") == ["unchecked"]
"""


def test_an_internal_error_fails_a_test_whose_assertions_hold(tmp_path):
    shutil.copy(Path(__file__).with_name("conftest.py"), tmp_path)
    (tmp_path / "test_faulty.py").write_text(FAULTY_TEST)
    command = [sys.executable, "-m", "pytest", "-p", "no:hypothesispytest"]
    process = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert process.returncode == 1
    assert "1 passed, 1 error" in process.stdout
    assert "ZeroDivisionError" in process.stdout
