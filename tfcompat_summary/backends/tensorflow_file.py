"""An event file that TensorFlow writes.

Its writers can hide a full disk, so a write counts only once the file is seen to hold it.
"""

import abc
import contextlib
from typing import Any, List, Sequence

from ..errors import is_interruption
from ..system.disk import DiskFile
from ..system.folders import Folder
from ..wire import records
from .base import EventFile

# HDFS reports a file's length only as of its last finished block.
_SIZE_LAGS = ("hdfs://", "viewfs://")

_abandoned: List[Any] = []  # These writers would hang if they were closed or collected.


class TensorFlowFile(EventFile):
    """A file that one of TensorFlow's writers writes. A subclass says how to drive that writer."""

    _has_python_locks = False
    """Whether a signal handler's exception can leave the writer locked, so that closing hangs."""

    def __init__(self, api: Any, folder: Folder, suffix: str) -> None:
        """`api` is the part of TensorFlow that the subclass's `probe` has found."""
        self._api = api
        self.folder = folder
        self._size = 0
        self._writer = self._make_writer(suffix)
        try:
            self._flush()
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
        """TensorFlow's writer, which makes its file at once."""

    @abc.abstractmethod
    def _add(self, event: bytes) -> None:
        """Queue a serialized Event, with its own wall time."""

    def _flush(self) -> None:
        self._writer.flush()

    def _release(self, writer: Any) -> None:
        writer.close()

    def write_all(self, events: Sequence[bytes]) -> None:
        expected = self._size
        try:
            for event in events:
                self._add(event)
                expected += len(event) + records.OVERHEAD
            self._flush()
            self._confirm(len(events), expected)
        except BaseException as error:
            if is_interruption(error) and self._has_python_locks:
                _abandoned.append(self._writer)
                self._writer = None
                raise
            self._close_writer()  # Closing flushes, so it must come before the file is cut back.
            if self.disk is not None:
                self.disk.cut(self._size)
            raise

    def _confirm(self, count: int, expected: int) -> None:
        """Raise unless the file has grown by `count` records, usually to the `expected` size."""
        if self.disk is not None:
            size = self.disk.size()
            # Two of the writers encode events anew, which can change their length.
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
            # Each write was confirmed or has raised, so an error here can be ignored.
            with contextlib.suppress(Exception):
                self._release(writer)

    def close(self) -> None:
        self._close_writer()
        super().close()


def _holds_records(file: DiskFile, start: int, count: int) -> bool:
    """Whether exactly `count` whole records lie between `start` and the end."""
    for _ in range(count):
        file.seek(start)
        start += int.from_bytes(file.read(8), "little") + records.OVERHEAD
    return start == file.size()
