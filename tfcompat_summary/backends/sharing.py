"""One Stream for each folder and back end in a process.

TensorBoard's Python loader follows only a run's last file, so a second file would
freeze the curves of the first.
"""

import os
import weakref
from typing import MutableMapping, Optional, Tuple

from .. import paths
from ..processes import ProcessLock
from . import choice, names
from .stream import Stream

_streams: MutableMapping[Tuple[str, str], Stream] = weakref.WeakValueDictionary()
_lock = ProcessLock()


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
        stream.users.add(user)
        return stream
