"""One line for an old program that ends with an error which the patch could not prevent."""

import atexit
import sys
from typing import Iterator

from ...environment import quirks
from ...errors import BackendError, note
from ...system import cache
from ..detect import old_code
from ..detect.files import is_standard_file
from ..engine.journal import Journal
from . import rewriting

# The libraries of another day would not help with these.
_OTHER_CAUSES = (BackendError, MemoryError, OSError, SyntaxError)


def offer(journal: Journal) -> None:
    atexit.register(_advise)
    journal.on_undo(atexit.unregister, _advise)


def _advise() -> None:
    error = getattr(sys, "last_value", None)
    if not isinstance(error, Exception) or isinstance(error, _OTHER_CAUSES):
        return
    has_advice = "tfcompat-summary " in str(error)
    if _has_ended_the_program() and not (has_advice or _is_in_its_own_day()) and _is_old():
        note(
            "this program is older than its libraries; if that is the cause, "
            "`tfcompat-summary run --tf auto` runs it with those of its day"
        )


def _has_ended_the_program() -> bool:
    """A prompt, pytest and a notebook keep their last error too."""
    traceback = getattr(sys, "last_traceback", None)
    return traceback is not None and traceback.tb_frame.f_back is None and not hasattr(sys, "ps1")


def _is_in_its_own_day() -> bool:
    return quirks.is_tf1(sys.modules.get("tensorflow")) or sys.prefix.startswith(cache.place())


def _is_old() -> bool:
    files = [file for file in _files_in_traceback() if not is_standard_file(file)]
    return rewriting.has_old_option() or any(
        old_code.is_old_file(file, files[0], has_old_option=False) for file in files
    )


def _files_in_traceback() -> Iterator[str]:
    traceback = sys.last_traceback
    while traceback is not None:
        if not str(traceback.tb_frame.f_globals.get("__name__")).startswith("tfcompat_summary"):
            file = traceback.tb_frame.f_code.co_filename
            yield from [] if file.startswith("<") else [file]
        traceback = traceback.tb_next
