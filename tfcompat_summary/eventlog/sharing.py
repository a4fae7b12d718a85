"""One EventLog for each folder and back end in a process.

TensorBoard's Python loader follows only a run's last file, so a second file would
freeze the curves of the first.
"""

import atexit
import os
import weakref
from typing import Dict, List, MutableMapping, Tuple

from ..backends import choice
from ..system import paths
from ..system.processes import ProcessLock
from .event_log import EventLog

_logs: MutableMapping[Tuple[str, str], EventLog] = weakref.WeakValueDictionary()
_lock = ProcessLock()

# A pool's worker gets a new copy of the writer for each task. The logs outlive those copies, or
# each task would make new files. The key is the writer's id, and the latest comes last.
_kept: Dict[str, List[EventLog]] = {}
_MAX_KEPT = 16


def join(
    user: object, path: str, backend: str, suffix: str, writer_id: str, is_copy: bool
) -> EventLog:
    """The EventLog for `path`, with `user` among its users. No file is made yet."""
    place = path if paths.is_remote(path) else os.path.realpath(path)
    choose = choice.candidates_for_copy if is_copy else choice.candidates
    candidates = choose(backend, path)  # This may import TensorFlow, so no lock is held.
    # "auto" joins any log that is open there, even if TensorFlow has been imported since.
    acceptable = choice.BACKENDS if backend == "auto" else (candidates[0].name,)
    with _lock():
        for name in acceptable:
            log = _logs.get((place, name))
            if log is not None and log.users:
                break
        else:
            log = _logs[place, candidates[0].name] = EventLog(candidates, suffix, writer_id)
            if is_copy:
                log.users.add(_release)  # This extra user keeps the log open until it is released.
                _kept[writer_id] = _kept.pop(writer_id, [])
                _kept[writer_id].append(log)
        log.users.add(user)
    _release(keep=_MAX_KEPT)
    return log


@atexit.register
def _release(keep: int = 0) -> None:
    """Let go of the kept logs, except those of the `keep` latest writers."""
    while len(_kept) > keep:
        for log in _kept.pop(next(iter(_kept)), ()):
            log.leave(_release)
