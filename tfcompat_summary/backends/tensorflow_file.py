"""An event file that TensorFlow writes.

Its writers can hide a full disk, so a write counts only once the file is seen to hold it.
"""

import abc
import contextlib
import os
from typing import Any, List, Optional, Sequence

from ..errors import is_interruption
from ..system import paths
from ..system.disk import DiskFile
from ..system.folders import Folder, LocalFolder, TensorFlowFolder
from ..system.processes import ProcessLock
from ..wire import records
from .base import Backend, BackendName, EventFile, MakeFile

# A child forked in mid-write would write the unflushed bytes again as it exits.
_no_fork = ProcessLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(  # novermin
        before=lambda: _no_fork().acquire(), after_in_parent=lambda: _no_fork().release()
    )

# HDFS reports a file's length only as of its last finished block.
_SIZE_LAGS = ("hdfs://", "viewfs://")


_abandoned: List[Any] = []  # These writers would hang if they were closed or collected.


class TensorFlowFile(EventFile):
    """A file that one of TensorFlow's writers writes. A subclass says how to drive that writer."""

    _has_python_locks = False
    """Whether an exception from a signal handler can leave it locked, so that closing hangs."""

    def __init__(self, folder: Folder, suffix: str) -> None:
        self.folder = folder
        self._disk: Optional[DiskFile] = None
        with _no_fork():
            self._writer = self._make_writer(suffix)
            try:
                self._flush()
                self._find_file(suffix)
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

    def _find_file(self, suffix: str) -> None:
        self.name = next((name for name in self.folder.names() if suffix in name), "")
        if not self.name:
            raise OSError("TensorFlow made no file; is the folder writable?")
        self._size = 0
        if isinstance(self.folder, LocalFolder):
            self._disk = DiskFile(self.folder.join(self.name), "r+")
        self._confirm(count=1, expected=0)

    def write_all(self, events: Sequence[bytes]) -> None:
        expected = self._size
        with _no_fork():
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
                self._close_writer()  # Closing after the cut would append its leftovers.
                if self._disk is not None:
                    self._disk.cut(self._size)
                raise

    def _confirm(self, count: int, expected: int) -> None:
        if self._disk is not None:
            size = self._disk.size()
            # Two of the writers encode events anew, which can change their length.
            whole = size == expected > 0 or _holds_records(self._disk, self._size, count)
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
        if self._disk is not None:
            self._disk.close()

    def exists(self) -> bool:
        return super().exists() if self._disk is None else self._disk.in_place()

    def restore(self) -> bool:
        return self._disk is not None and self._disk.restore()


def _holds_records(file: DiskFile, start: int, count: int) -> bool:
    """Whether exactly `count` whole records lie between `start` and the end."""
    for _ in range(count):
        file.seek(start)
        start += int.from_bytes(file.read(8), "little") + records.OVERHEAD
    return start == file.size()


def backend(name: BackendName, tf: Any, make_file: MakeFile) -> Backend:
    def folder(path: str) -> Folder:
        return TensorFlowFolder(tf, path) if paths.is_remote(path) else LocalFolder(path)

    return Backend(name, folder, make_file)
