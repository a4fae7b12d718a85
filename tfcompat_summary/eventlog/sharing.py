"""One Stream for each folder and back end in a process.

TensorBoard's Python loader follows only a run's last file, so a second file would
freeze the curves of the first.
"""

import atexit
import os
import weakref
from typing import List, MutableMapping, Optional, Tuple

from ..backends import choice, names
from ..system import paths
from ..system.processes import ProcessLock
from .stream import Stream

_streams: MutableMapping[Tuple[str, str], Stream] = weakref.WeakValueDictionary()
_lock = ProcessLock()
_kept: List[Stream] = []
_MAX_KEPT = 16


def join(user: object, path: str, backend: str, suffix: str, family: Optional[str]) -> Stream:
    """The Stream for `path`, with `user` among its users. No file is made yet."""
    place = path if paths.is_remote(path) else os.path.realpath(path)
    candidates = choice.candidates(backend, path)  # May import TensorFlow: not under the lock.
    # "auto" goes along with what is there, even if TensorFlow has been imported since.
    acceptable = choice.BACKENDS if backend == "auto" else (candidates[0].name,)
    with _lock():
        for name in acceptable:
            stream = _streams.get((place, name))
            if stream is not None and stream.users:
                break
        else:
            stream = Stream(path, candidates, suffix, family or names.new_family())
            _streams[place, candidates[0].name] = stream
            if family is not None:
                _keep(stream)
        stream.users.add(user)
        return stream


def _keep(stream: Stream) -> None:
    """Hold a pickled copy's file open, or a pool's worker would make one for each task."""
    stream.users.add(_keep)
    _kept.append(stream)
    _release(keep=_MAX_KEPT)


@atexit.register
def _release(keep: int = 0) -> None:
    while len(_kept) > keep:
        _kept.pop(0).leave(_keep)
