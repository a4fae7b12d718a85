"""Reads the records of one file, and finds the next whole one after damage.

A length is trusted only if its checksum holds and the file is that long, so a damaged
one causes no allocation.
"""

import os
import re
from typing import Any, Iterator, Optional, Tuple

from ..system import folders, paths
from ..system.disk import is_being_written
from ..wire import proto
from ..wire.crc import masked_crc
from ..wire.records import HEADER_SIZE, OVERHEAD, header
from . import damage
from .damage import Damage, ReadWatcher
from .event_index import EventIndex, index_event

MAX_RECORD_SIZE = 256 * 2**20

_BLOCK = 2**20
# In a header, the upper half of the length is zero, and the checksum that follows is not.
_HEADER_MIDDLE = re.compile(rb"\0\0\0\0(?!\0\0\0\0)")


class RecordFile:
    """An event file, as long as it was when it was opened."""

    def __init__(self, folder: folders.Folder, name: str, watcher: ReadWatcher) -> None:
        self.path = folder.join(name)
        self.watcher = watcher
        self._folder = folder
        self._name = name
        self._file = folder.open(name)
        self.size = self._file.seek(0, os.SEEK_END)
        self.offset = 0
        """The offset at which `records` continues."""
        # This limits the bytes read for candidate records whose checksum then fails.
        # Without it, a file of nothing but headers would take quadratic time.
        self._search_budget = 4 * self.size + 2**26

    def __enter__(self) -> "RecordFile":
        return self

    def __exit__(self, *_: Any) -> None:
        self._file.close()

    def read(self, offset: int, size: int) -> bytes:
        self._file.seek(offset)
        return self._file.read(max(min(size, self.size - offset), 0))

    def records(self, stop: Optional[int] = None) -> Iterator[Tuple[int, bytes]]:
        """The offset and payload of each whole record that starts before `stop`."""
        stop = self.size if stop is None else min(stop, self.size)
        next_report = self.offset + _BLOCK
        while self.offset < stop:
            start = self.offset
            length = self.length_at(start)
            payload = None if length is None else self.payload_at(start, length)
            if payload is None:
                self._skip_damage(start, length)
                continue
            self.offset = start + len(payload) + OVERHEAD
            if start >= next_report:
                self.watcher.reached(self.path, start, self.size)
                next_report = start + _BLOCK
            yield start, payload

    def index(self, offset: int, payload: bytes) -> Optional[EventIndex]:
        """Index a record's event. If it is not an event, report that and return None."""
        try:
            return index_event(payload)
        except proto.DecodeError:
            self.malformed(offset, payload)
            return None

    def malformed(self, offset: int, payload: bytes) -> None:
        self.watcher.damaged(Damage(self.path, damage.MALFORMED, offset, len(payload) + OVERHEAD))

    def next_record(self, offset: int, stop: int) -> Optional[int]:
        """The first offset from `offset` up to `stop` at which a whole record starts."""
        for block_start in range(offset, stop, _BLOCK):
            block = self.read(block_start, min(_BLOCK, stop - block_start) + HEADER_SIZE - 1)
            match = _HEADER_MIDDLE.search(block, 4)
            while match is not None and match.start() + 8 <= len(block):
                start = match.start() - 4
                length = _length_in(block[start : start + HEADER_SIZE])
                if length is not None and self._proves_whole(block_start + start, length):
                    return block_start + start
                match = _HEADER_MIDDLE.search(block, match.start() + 1)
        return None

    def length_at(self, offset: int) -> Optional[int]:
        return _length_in(self.read(offset, HEADER_SIZE))

    def payload_at(self, offset: int, length: int) -> Optional[bytes]:
        if length > MAX_RECORD_SIZE or offset + length + OVERHEAD > self.size:
            return None
        self._file.seek(offset + HEADER_SIZE)
        payload = self._file.read(length)
        stored = int.from_bytes(self._file.read(4), "little")
        return payload if len(payload) == length and stored == masked_crc(payload) else None

    def _proves_whole(self, offset: int, length: int) -> bool:
        if offset + length + OVERHEAD > self.size or length > max(self._search_budget, 4096):
            return False
        if self.payload_at(offset, length) is not None:
            return True
        self._search_budget -= length
        return False

    def _skip_damage(self, start: int, length: Optional[int]) -> None:
        """Move on to the next whole record, and report what was skipped."""
        end = start + OVERHEAD + (length or 0)
        kind = damage.CORRUPT
        if length is not None and (end == self.size or self.is_header(end)):
            # The length is right, so skip the record. Its data might look like records.
            self.offset = end
            kind = damage.TOO_LARGE if length > MAX_RECORD_SIZE else kind
        else:
            self.offset = self.next_record(start + 1, self.size) or self.size
            unfinished = end > self.size and (length is not None or self.size - start < HEADER_SIZE)
            if unfinished and self.offset == self.size:
                if self._is_live():
                    return
                kind = damage.CUT_OFF
        self.watcher.damaged(Damage(self.path, kind, start, self.offset - start))

    def is_header(self, offset: int) -> bool:
        return offset < self.size and self.length_at(offset) is not None

    def _is_live(self) -> bool:
        """Whether a writer may yet finish the last record."""
        if self._folder.is_local and os.path.exists(self.path):
            self._file.close()  # On macOS and Windows, our own handle would look like a writer's.
            has_writer = is_being_written(self.path)
            self._file = self._folder.open(self._name)
            if has_writer:
                return True
        return (self._folder.size(self._name) or 0) > self.size


def _length_in(data: bytes) -> Optional[int]:
    length = int.from_bytes(data[:8], "little")
    return length if data == header(length) else None


def payloads(path: paths.PathLike) -> Iterator[bytes]:
    """The whole records of one file, with a warning at any damage."""
    with RecordFile(*folders.split(paths.resolve(path)), ReadWatcher()) as file:
        yield from (payload for _, payload in file.records())
