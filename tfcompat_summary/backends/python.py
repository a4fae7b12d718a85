"""The `python` back end: no buffer, and no TensorFlow. Remote folders need fsspec."""

import time
from typing import Sequence

from ..system import folders, paths
from ..system.disk import DiskFile
from ..system.folders import Folder
from ..wire import event
from ..wire.records import frame
from . import names
from .base import Backend, EventFile

# Where a write cannot append, it sends the whole file again, so past this size a new one begins.
MAX_RESENT = 4 * 2**20


class LocalFile(EventFile):
    """Each write is one system call."""

    def __init__(self, folder: Folder, suffix: str) -> None:
        self.folder, self.name = folder, names.file_name(suffix)
        self._disk = self.disk = DiskFile(folder.join(self.name), "x+")
        try:
            self.write(event.file_version(time.time()))
        except BaseException:
            self._disk.close()
            raise

    def write(self, event: bytes) -> None:
        record = frame(event)
        written = self._disk.write(record)
        if written != len(record):
            self._disk.append(record, written)

    def write_all(self, events: Sequence[bytes]) -> None:
        self._disk.append(b"".join(map(frame, events)))

    def suspend(self) -> bool:
        self.close()
        return True

    def resume(self) -> None:
        if self.disk is None:
            self._disk = self.disk = DiskFile(self._disk.name, "a+")


class RemoteFile(EventFile):
    """No file stays open between writes, as many file systems store nothing until it is closed."""

    def __init__(self, folder: Folder, suffix: str) -> None:
        self.folder, self._suffix = folder, suffix
        self._begin(names.file_name(suffix))

    def _begin(self, name: str) -> None:
        content = frame(event.file_version(time.time()))
        self.folder.write(name, content)
        self.name, self._content = name, content

    def write_all(self, events: Sequence[bytes]) -> None:
        data = b"".join(map(frame, events))
        if self.folder.can_append:
            if not self.exists():  # Appending would make a file without a version record.
                raise FileNotFoundError("the file is gone")
            self.folder.write(self.name, data, "ab")
            return
        if len(self._content) > MAX_RESENT:
            self._begin(names.file_name(names.unique_suffix("next") + self._suffix))
        self.folder.write(self.name, self._content + data)
        self._content += data

    def suspend(self) -> bool:
        return True


def load(path: str) -> Backend:
    if paths.is_remote(path):
        return Backend("python", folders.through_fsspec(path), RemoteFile)
    return Backend("python", Folder(path), LocalFile)
