"""The `python` back end: no buffer, and no TensorFlow. Remote folders need fsspec."""

import contextlib
import time
from typing import Callable, List, Optional, Sequence, Tuple

from ..system import folders, paths
from ..system.disk import DiskFile
from ..system.folders import Folder
from ..system.mounts import is_mounted_store
from ..wire import event
from ..wire.crc import MASK_OFFSET, crc32c
from ..wire.records import OVERHEAD, frame, header, packer
from . import names
from .base import Backend, EventFile
from .write_rate import WriteRate

# Each write sends the whole object again, so past either limit a new one begins. At the usual ten
# seconds between writes, that makes 180 objects a day.
MAX_RESENT = 2**20
_MAX_SENDS = 48

# For each small size of event: the function that packs its record, the header, and the whole size.
_SMALL = 256
_SmallRecord = Tuple[Callable[[bytes, bytes, int], bytes], bytes, int]
_small_records: List[Optional[_SmallRecord]] = [None] * _SMALL


def _add_small_record(size: int) -> _SmallRecord:
    entry = _small_records[size] = packer(size), header(size), size + OVERHEAD
    return entry


class LocalFile(EventFile):
    """Each write is one system call."""

    def __init__(self, folder: Folder, suffix: str) -> None:
        self.folder = folder
        self.name = names.file_name(suffix)
        # Read access lets us restore a deleted file, but a mounted store may refuse it.
        self._read_mode = "" if is_mounted_store(folder.path) else "+"
        self._open(folder.join(self.name), "x")
        try:
            self.write(event.file_version(time.time()))
        except BaseException:
            self._disk.close()
            raise

    def write(self, event: bytes) -> None:
        size = len(event)
        if size >= _SMALL:
            return self._disk.append(frame(event))
        # This spells out `frame` and `masked_crc`, because calling them slows each scalar.
        pack, head, whole = _small_records[size] or _add_small_record(size)
        record = pack(head, event, (crc32c(event) * 0x100000001 >> 15) + MASK_OFFSET & 0xFFFFFFFF)
        written = self._write(record)
        return None if written == whole else self._disk.append(record, written)

    def _open(self, path: str, mode: str) -> None:
        self._disk = self.disk = DiskFile(path, mode + self._read_mode)
        self._write = self._disk.write

    def write_all(self, events: Sequence[bytes]) -> None:
        self._disk.append(b"".join(map(frame, events)))

    def suspend(self) -> bool:
        self.close()
        return True

    def resume(self) -> bool:
        if self.disk is None:
            with contextlib.suppress(OSError):  # Some mounted stores cannot append.
                self._open(self._disk.name, "a")
        return self.disk is not None


class RemoteFile(EventFile):
    """No file stays open between writes, as many file systems store nothing until it is closed."""

    def __init__(self, folder: Folder, suffix: str) -> None:
        self.folder = folder
        self.name = names.file_name(suffix)
        self._head = frame(event.file_version(time.time()))
        folder.write(self.name, self._head)

    def write_all(self, events: Sequence[bytes]) -> None:
        if not self.exists():  # Appending would make a file without a version record.
            raise FileNotFoundError("the file is gone")
        self.folder.write(self.name, b"".join(map(frame, events)), "ab")

    def suspend(self) -> bool:
        return True


class ObjectFile(RemoteFile):
    """A series of objects in a store that cannot append."""

    survives_failure = True

    def __init__(self, folder: Folder, suffix: str) -> None:
        super().__init__(folder, suffix)
        self._suffix = suffix
        self._begin_object(self.name)
        self._rate.count()
        self._is_retry = False

    def _begin_object(self, name: str) -> None:
        self._next_name = name
        self._content = self._head
        self._sends = 0
        self._rate = WriteRate()

    def write_all(self, events: Sequence[bytes]) -> None:
        # A retry keeps the name, and so replaces what the failed write may have stored after all.
        if not self._is_retry and (self._is_full() or self._rate.needs_new_name(self.folder.path)):
            self._begin_object(names.file_name(names.unique_suffix("next") + self._suffix))
        content = b"".join([self._content, *map(frame, events)])
        self._is_retry = True
        self._rate.count()
        self.folder.write(self._next_name, content)
        self._is_retry = False
        self.name = self._next_name
        self._content = content
        self._sends += 1

    def _is_full(self) -> bool:
        return len(self._content) > MAX_RESENT or self._sends == _MAX_SENDS


def load(path: str) -> Backend:
    if not paths.is_remote(path):
        return Backend("python", Folder(path), LocalFile)
    folder = folders.through_fsspec(path)
    return Backend("python", folder, RemoteFile if folder.can_append else ObjectFile)
