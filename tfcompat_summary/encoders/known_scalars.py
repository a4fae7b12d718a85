"""Recognises a Summary of scalars that differs from an earlier one only in its floats.

Any four bytes are a valid float, so such a message needs no second check, and has the same tags.
"""

import struct
from typing import Callable, Dict, List, Optional, Sequence, Tuple

from ..wire import proto
from ..wire.fields import Value

# Past this size the cache is emptied, so that endless new tags cannot fill the memory.
_MAX_BYTES = 2**20
_OVERHEAD_BYTES = 500  # The memory that Python needs to hold a message, beside its content.

_Pieces = Tuple[bytes, ...]


class KnownScalars:
    def __init__(self) -> None:
        # For each length of message, a function that returns the pieces between its floats.
        self._splitters: Dict[int, Callable[[bytes], _Pieces]] = {}
        self._tags: Dict[_Pieces, Sequence[str]] = {}
        self._size = 0

    def tags_of(self, summary: bytes) -> Optional[Sequence[str]]:
        split = self._splitters.get(len(summary))
        return None if split is None else self._tags.get(split(summary))

    def learn(self, summary: bytes, tags: Sequence[str]) -> None:
        """Remember a valid Summary, if each of its values has a float."""
        sizes = _sizes_between_floats(summary) if len(summary) <= _MAX_BYTES else None
        if sizes is None:
            return
        if self._size > _MAX_BYTES:
            self._splitters = {}
            self._tags = {}
            self._size = 0
        split = struct.Struct("<" + "4x".join(f"{size}s" for size in sizes)).unpack
        self._splitters[len(summary)] = split
        self._tags[split(summary)] = tags
        self._size += len(summary) + _OVERHEAD_BYTES


def _sizes_between_floats(summary: bytes) -> Optional[List[int]]:
    sizes = []
    start = 0
    for _, _, entry, entry_end in proto.fields(summary):
        for field, wire_type, _, end in proto.fields(entry):
            if field == Value.SIMPLE_VALUE and wire_type == proto.FIXED32:
                float_end = entry_end - len(entry) + end
                break
        else:
            return None
        sizes.append(float_end - 4 - start)
        start = float_end
    return [*sizes, len(summary) - start]
