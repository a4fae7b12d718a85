"""How the package reports trouble."""

import os
import sys
import threading
import warnings
from typing import Optional, Set

from .pickles import pickled_as

_PACKAGE = os.path.dirname(__file__) + os.sep


@pickled_as()
class SummaryWarning(UserWarning):
    """Something was not stored as given, or nothing was stored at all."""


@pickled_as()
class BackendError(RuntimeError):
    """The back end that was asked for cannot work in this environment."""


@pickled_as()
class DamagedFileError(ValueError):
    """An event file is cut off or corrupt, and the reader was told to be strict."""


def warn(message: str) -> None:
    """Issue a SummaryWarning that points at the user's line, not at ours."""
    frame = sys._getframe()
    level = 1
    while frame.f_back is not None and frame.f_code.co_filename.startswith(_PACKAGE):
        frame = frame.f_back
        level = level + 1
    warnings.warn(message, SummaryWarning, stacklevel=level)


def note(message: str) -> None:
    """Tell the user what the patch has decided."""
    if sys.stderr is not None:
        print(f"tfcompat-summary: note: {message}", file=sys.stderr)


class WarnOnce:
    """Warns once for each topic, so that a training loop does not flood the terminal."""

    def __init__(self) -> None:
        self._said: Set[str] = set()

    def __call__(self, message: str, topic: Optional[str] = None) -> None:
        topic = topic or message
        if topic not in self._said:
            self._said.add(topic)
            warn(message)


def is_interruption(error: BaseException) -> bool:
    """Whether it comes from the program's signal handler, and so must pass through unchanged."""
    if not isinstance(error, Exception):
        return True
    trace = error.__traceback__
    while trace is not None and trace.tb_next is not None:
        # A signal handler is recognised by its last argument, which is the frame it interrupted.
        for value in trace.tb_next.tb_frame.f_locals.values():
            if (value[-1] if type(value) is tuple and value else value) is trace.tb_frame:
                return True
        trace = trace.tb_next
    return False


def program_is_failing() -> bool:
    """Whether an uncaught exception is ending the program. A warning would bury its traceback."""
    return hasattr(sys, "last_value") and not threading.main_thread().is_alive()


def describe(error: BaseException) -> str:
    """One line for an exception; TensorFlow's run to whole pages."""
    lines = str(error).strip().splitlines()
    return f"{type(error).__name__}: {lines[0]}" if lines else type(error).__name__
