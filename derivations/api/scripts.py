"""Run a Python file, bundled or a user's, for the derivations that it defines."""

import os
import runpy
import sys
import traceback
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from derivations.errors import UsageError
lazy from derivations.api.derivation import Derivation

#: The bundled derivations that `audit` checks by default.
DEFAULT_NAMES = ("gaussian-gradients", "gaussian-differentials", "gaussian-differentials-corrected")
_OTHER_NAMES = (
    "least-squares",
    "ridge",
    "logistic-regression",
    "softmax-cross-entropy",
    "kalman-gain",
)

#: The file in `derivations/library` for each bundled name.
BUNDLED_SCRIPTS = frozendict(
    {name: f"{name.replace('-', '_')}.py" for name in (*DEFAULT_NAMES, *_OTHER_NAMES)},
    cookbook="cookbook_identities.py",
)
_LIBRARY_DIRECTORY = Path(__file__).resolve().parents[1] / "library"


def load_derivations(source: str) -> list[Derivation]:
    """Run the bundled name or Python file `source`, and return its top-level derivations."""
    if source in BUNDLED_SCRIPTS:
        namespace = runpy.run_path(str(_LIBRARY_DIRECTORY / BUNDLED_SCRIPTS[source]))
    elif source.endswith(".py") and os.path.isfile(source):
        namespace = _run_user_script(source)
    else:
        raise UsageError(f"is neither a Python file nor one of: {', '.join(BUNDLED_SCRIPTS)}")
    if derivations := [value for value in namespace.values() if isinstance(value, Derivation)]:
        return list(dict.fromkeys(derivations))
    raise UsageError("defines no Derivation at its top level")


def _run_user_script(path: str) -> dict[str, Any]:
    """Return the globals of the script at `path`; raise `UsageError` with the line that fails."""
    directory = str(Path(path).resolve().parent)
    sys.path.insert(0, directory)
    try:
        with redirect_stdout(sys.stderr):  # Standard output is for the report.
            return runpy.run_path(path)
    except (Exception, SystemExit) as error:
        frames = [
            frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == path
        ]
        position = f" on line {frames[-1].lineno}" if frames else ""
        raise UsageError(f"{type(error).__name__}{position}: {error}") from None
    finally:
        sys.path.remove(directory)
