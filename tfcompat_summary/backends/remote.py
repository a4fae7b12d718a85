"""The `python` back end on a remote file system, through fsspec.

No file stays open between writes, because many file systems store nothing until it is closed.
"""

import time
from typing import Sequence

from ..system.folders import Folder, FsspecFolder
from ..wire import event
from ..wire.records import frame
from . import names
from .base import EventFile

# Object stores cannot append, and some of their drivers overwrite when asked to.
_CAN_APPEND = {"file", "hdfs", "memory", "sftp", "smb", "ssh", "webhdfs"}

# Elsewhere each write sends the whole file again, so past this size a new one begins.
MAX_RESENT = 4 * 2**20


class RemoteFile(EventFile):
    folder: FsspecFolder

    def __init__(self, folder: Folder, suffix: str) -> None:
        assert isinstance(folder, FsspecFolder)
        self.folder, self._suffix = folder, suffix
        protocol = folder.fs.protocol
        self._appends = bool(
            _CAN_APPEND & ({protocol} if isinstance(protocol, str) else {*protocol})
        )
        self._begin(names.file_name(suffix))

    def _begin(self, name: str) -> None:
        content = frame(event.file_version(time.time()))
        self._send(name, "wb", content)
        self.name, self._content = name, content

    def _send(self, name: str, mode: str, data: bytes) -> None:
        with self.folder.fs.open(self.folder.inside(name), mode) as file:
            file.write(data)

    def write_all(self, events: Sequence[bytes]) -> None:
        data = b"".join(map(frame, events))
        if self._appends:
            if not self.exists():  # Appending would make a file without a version record.
                raise FileNotFoundError("the file is gone")
            self._send(self.name, "ab", data)
            return
        if len(self._content) > MAX_RESENT:
            self._begin(names.file_name(names.unique_suffix("next") + self._suffix))
        self._send(self.name, "wb", self._content + data)
        self._content += data

    def suspend(self) -> bool:
        return True

    def close(self) -> None:
        self._content = b""
