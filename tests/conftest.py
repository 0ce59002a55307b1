import pytest

from derivations import check
from derivations.errors import ERROR_LOG_VARIABLE


@pytest.fixture(scope="session", autouse=True)
def error_log(tmp_path_factory):
    """The file that records the internal errors of this process and of its child processes."""
    path = tmp_path_factory.mktemp("errors") / "errors.log"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(ERROR_LOG_VARIABLE, str(path))
        yield path


@pytest.fixture(autouse=True)
def internal_error_guard(error_log):
    """Fail a test in which an internal error occurred, even if it was reported as `unchecked`."""
    yield
    if error_log.exists():
        tracebacks = error_log.read_text(encoding="utf-8")
        error_log.unlink()
        pytest.fail(f"an internal error occurred:\n{tracebacks}", pytrace=False)


@pytest.fixture(autouse=True)
def untuned_process(monkeypatch):
    """Keep a call of `main` from changing the garbage collector of the test process."""
    monkeypatch.setattr("derivations.cli.main.tune_process", lambda: None)


@pytest.fixture
def check_text(tmp_path):
    """A function that saves `text` under `filename` and returns the report on it."""

    def check_text(text, filename="notes.md"):
        path = tmp_path / filename
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return check(path)

    return check_text


@pytest.fixture
def list_verdicts(check_text):
    """A function that returns the verdicts of `text` in order, without the `given` ones."""

    def list_verdicts(text, filename="notes.md"):
        report = check_text(text, filename)
        assert not report.problems
        return [step.verdict for step in report.steps if step.verdict != "given"]

    return list_verdicts
