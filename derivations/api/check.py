"""Check documents from Python."""

import os
from collections.abc import Callable

from derivations.api.findings import Report
from derivations.workspace.runner import Workspace


def check(
    *paths: str | os.PathLike[str],
    jobs: int = 1,
    progress: Callable[[float, int], None] = lambda done, total: None,
) -> Report:
    """Check the files and directories at `paths` in `jobs` processes, each under its own settings.

    `progress` receives the number of completed files, with a fraction, and the total.
    """
    return Report.from_result(
        Workspace().check_paths([os.fspath(path) for path in paths], jobs, progress)
    )
