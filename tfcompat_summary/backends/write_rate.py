"""GCS and R2 allow about one write a second to an object's name.

A flush must neither wait for that nor hold points back, so a write that comes too soon goes to a
new name.
"""

import collections
import math
from time import monotonic
from typing import Counter

from ..errors import warn

SECONDS_BETWEEN_WRITES = 1.0

_MANY_OBJECTS = 500
_extra_objects: Counter[str] = collections.Counter()


class WriteRate:
    """Counts the writes to one name. Two may come at once, as the first makes the file."""

    def __init__(self) -> None:
        self._idle_from = -math.inf

    def count(self) -> None:
        self._idle_from = max(self._idle_from, monotonic()) + SECONDS_BETWEEN_WRITES

    def needs_new_name(self, folder: str) -> bool:
        """Whether a write would come too soon. If that is often so in `folder`, warn once."""
        if self._idle_from <= monotonic() + SECONDS_BETWEEN_WRITES:
            return False
        _extra_objects[folder] += 1
        if _extra_objects[folder] == _MANY_OBJECTS:
            warn(
                f"{folder} has {_MANY_OBJECTS} more event files than it needs, which slows "
                "TensorBoard; flush at most once a second, or leave that to flush_secs"
            )
        return True
