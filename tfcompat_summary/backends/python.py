"""The `python` back end on a local disk: one system call for each write, and no buffer."""

import time
from typing import Sequence

from ..system import paths
from ..system.disk import DiskFile
from ..system.folders import Folder, FsspecFolder, LocalFolder
from ..wire import event
from ..wire.records import frame
from . import names
from .base import Backend, EventFile
from .remote import RemoteFile


class LocalFile(EventFile):
    def __init__(self, folder: Folder, suffix: str) -> None:
        self.folder, self.name = folder, names.file_name(suffix)
        self._disk = DiskFile(folder.join(self.name), "x+")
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

    def close(self) -> None:
        self._disk.close()

    def suspend(self) -> bool:
        self._disk.close()
        return True

    def resume(self) -> None:
        if self._disk.closed:
            self._disk = DiskFile(self._disk.name, "a+")

    def exists(self) -> bool:
        return super().exists() if self._disk.closed else self._disk.in_place()

    def restore(self) -> bool:
        return not self._disk.closed and self._disk.restore()


def load(path: str) -> Backend:
    if not paths.is_remote(path):
        return Backend("python", LocalFolder, LocalFile)
    FsspecFolder(path)  # Raises if fsspec has no file system for it.
    return Backend("python", FsspecFolder, RemoteFile)
