"""The exceptions that reach a user, and the reporting of internal errors."""

import os
lazy import traceback

#: The environment variable that names a file to which each internal error is appended.
ERROR_LOG_VARIABLE = "DERIVATIONS_ERROR_LOG"


class UsageError(ValueError):
    """An argument, a setting or an input file is invalid. The exit code is 2."""


class VerificationError(ValueError):
    """A step fails, or no closed form is proved, so there is no result. The exit code is 1."""


class InternalError(Exception):
    """An invariant of the checker is violated."""


def report_internal_error(error: Exception) -> str:
    """Append the traceback of the caught `error` to the error log, if any; return a message.

    Every handler that contains an unexpected exception to one step or one file must call this.
    """
    if log_path := os.environ.get(ERROR_LOG_VARIABLE):
        with open(log_path, "a", encoding="utf-8", errors="replace") as log:
            traceback.print_exception(error, file=log)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    location = f"{os.path.basename(frame.filename)}:{frame.lineno}"
    return f"internal error ({type(error).__name__} at {location}); please report it"
