"""One EventLog for each folder and back end in a process.

TensorBoard's Python loader follows only a run's last file, so a second file would
freeze the curves of the first.
"""

import atexit
import os
import weakref
from typing import List, MutableMapping, Optional, Tuple

from ..backends import choice
from ..system import paths
from ..system.processes import ProcessLock
from .event_log import EventLog

_logs: MutableMapping[Tuple[str, str], EventLog] = weakref.WeakValueDictionary()
_lock = ProcessLock()
_kept: List[EventLog] = []
_MAX_KEPT = 16


def join(user: object, path: str, backend: str, suffix: str, writer_id: Optional[str]) -> EventLog:
    """The EventLog for `path`, with `user` among its users. No file is made yet."""
    place = path if paths.is_remote(path) else os.path.realpath(path)
    candidates = choice.candidates(backend, path)  # This may import TensorFlow, so no lock is held.
    # "auto" joins any log that is open there, even if TensorFlow has been imported since.
    acceptable = choice.BACKENDS if backend == "auto" else (candidates[0].name,)
    with _lock():
        for name in acceptable:
            log = _logs.get((place, name))
            if log is not None and log.users:
                break
        else:
            log = EventLog(candidates, suffix, writer_id or os.urandom(4).hex())
            _logs[place, candidates[0].name] = log
            # A pickled copy's file stays open, or a pool's worker would make one for each task.
            if writer_id is not None:
                log.users.add(_release)
                _kept.append(log)
                _release(keep=_MAX_KEPT)
        log.users.add(user)
        return log


@atexit.register
def _release(keep: int = 0) -> None:
    while len(_kept) > keep:
        _kept.pop(0).leave(_release)
