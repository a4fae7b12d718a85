"""An event file that TensorFlow writes.

Its writers can hide a full disk, so a write counts only once the file is seen to hold it.
"""

import abc
import contextlib
from os import SEEK_END
from typing import Any, Callable, Sequence

from ..environment import quirks
from ..system.disk import DiskFile
from ..system.drivers import has_buckets
from ..system.folders import Folder
from ..wire.records import OVERHEAD
from .base import EventFile
from .write_rate import WriteRate

# HDFS reports a file's length only as of its last finished block.
_SIZE_LAGS = ("hdfs://", "viewfs://")


class TensorFlowFile(EventFile):
    """A file that one of TensorFlow's writers writes. A subclass says how to drive that writer."""

    _add: Callable[[bytes], object]
    """Queues a serialized Event, with its own wall time."""
    _flush: Callable[[], object]
    """Passes on what is queued. Up to TensorFlow 2.0, a failure is its result."""

    def __init__(self, api: Any, folder: Folder, suffix: str) -> None:
        """`api` is the part of TensorFlow that the subclass's `probe` has found."""
        self._api = api
        self.folder = folder
        self._size = 0
        self._rate = WriteRate() if has_buckets(folder.path) else None
        self._writer = self._make_writer(suffix)
        try:
            self._flush_or_raise()
            self.name = next((name for name in folder.names() if suffix in name), "")
            if not self.name:
                raise OSError("TensorFlow made no file; is the folder writable?")
            self.disk = DiskFile(folder.join(self.name), "r+") if folder.is_local else None
            self._confirm(count=1, expected=0)
        except BaseException:
            self.close()
            raise

    @abc.abstractmethod
    def _make_writer(self, suffix: str) -> Any:
        """Set `_add` and `_flush`, and return TensorFlow's writer, which makes its file at once."""

    def _release(self, writer: Any) -> None:
        writer.close()

    def write(self, event: bytes) -> None:
        """The fast path of `write_all`. A local file of the right size needs no other check."""
        disk = self.disk
        if disk is None:
            return self.write_all((event,))
        expected = self._size + len(event) + OVERHEAD
        try:
            self._add(event)
            self._flush()
            if disk.seek(0, SEEK_END) == expected:
                self._size = expected
            else:
                self._confirm(1, expected)
        except BaseException:
            self._cut_back()
            raise
        return None

    def write_all(self, events: Sequence[bytes]) -> None:
        try:
            for event in events:
                self._add(event)
            self._flush_or_raise()
            self._confirm(len(events), self._size + sum(map(len, events)) + OVERHEAD * len(events))
        except BaseException:
            self._cut_back()
            raise

    def resume(self) -> bool:
        return self._rate is None or not self._rate.needs_new_name(self.folder.path)

    def _flush_or_raise(self) -> None:
        if self._rate is not None:
            self._rate.count()
        raise_if_failed(self._flush())

    def _cut_back(self) -> None:
        self._close_writer()  # Closing flushes, so it must come first.
        if self.disk is not None:
            self.disk.cut(self._size)

    def _confirm(self, count: int, expected: int) -> None:
        """Raise unless the file has grown by `count` records, usually to the `expected` size."""
        if self.disk is not None:
            size = self.disk.size()
            # The writer of `tf2-summary` encodes events anew, which can change their length.
            whole = size == expected > 0 or _holds_records(self.disk, self._size, count)
        else:
            size = self.folder.size(self.name) or 0
            whole = size > self._size or self.folder.path.startswith(_SIZE_LAGS)
        if not whole:
            raise OSError("TensorFlow did not store the whole record; is the disk full?")
        self._size = size

    def _close_writer(self) -> None:
        writer, self._writer = self._writer, None
        if writer is not None:
            del self._add, self._flush  # A write after closing would empty the file.
            # Each write was confirmed or has raised, so an error here can be ignored.
            with contextlib.suppress(Exception):
                self._release(writer)

    def close(self) -> None:
        self._close_writer()
        super().close()


def raise_if_failed(result: Any) -> None:
    if not quirks.succeeded(result):
        raise OSError("TensorFlow's EventsWriter reported a failure; is the disk full?")


def _holds_records(file: DiskFile, start: int, count: int) -> bool:
    """Whether exactly `count` whole records lie between `start` and the end."""
    for _ in range(count):
        file.seek(start)
        start += int.from_bytes(file.read(8), "little") + OVERHEAD
    return start == file.size()
