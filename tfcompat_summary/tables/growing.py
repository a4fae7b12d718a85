"""A text file that grows by whole lines, each handed to the operating system at once."""

import contextlib
import os
from typing import Iterable

from ..errors import warn
from ..system.disk import DiskFile, replacing
from ..system.locks import Mark
from ..system.paths import is_device

_MAX_QUOTED = 1000


class GrowingFile:
    def __init__(self, path: str) -> None:
        self.path = path
        os.makedirs(os.path.dirname(path), exist_ok=True)
        self._open()

    def _open(self) -> None:
        self._file = DiskFile(self.path, "a" if is_device(self.path) else "a+")
        self._mark = Mark(self.path)
        self._inode = os.fstat(self._file.fileno()).st_ino

    def close(self) -> None:
        self._file.close()
        self._mark.close()

    def __del__(self) -> None:
        if hasattr(self, "_file"):  # Loggers are seldom closed; avoid a ResourceWarning.
            self._file.close()

    def follow(self) -> bool:
        """Reopen the path if its file was replaced or deleted, and tell whether it was."""
        if self._file.closed:
            raise ValueError(f"{self.path} has been closed")
        self._mark.renew()
        try:
            if os.stat(self.path).st_ino == self._inode:
                return False
        except FileNotFoundError:
            self._file.copy_back()
            warn(f"{self.path} was deleted or moved; what it held has been put back")
        self.close()
        self._open()
        return True

    def append(self, text: str) -> None:
        self._file.append(text.encode("utf-8", "backslashreplace"))

    def drop_torn_end(self, whole_size: int) -> None:
        """Cut off a row that a kill left unfinished, or the next would be glued to it."""
        if self._file.size() > whole_size:
            self._file.seek(whole_size)
            torn = self._file.readall()
            if len(torn) > _MAX_QUOTED:
                with open(f"{self.path}.unfinished", "ab") as aside:
                    aside.write(torn)
                fate = f"moved to {aside.name}"
            else:
                fate = f"dropped: {torn.decode(errors='replace')!r}"
            warn(f"{self.path} ends in an unfinished row, which is {fate}")
            self._file.truncate(whole_size)

    def replace(self, lines: Iterable[bytes]) -> None:
        """Swap the content in one step, so that a kill leaves the old file or the new one."""
        try:
            with replacing(os.path.realpath(self.path)) as draft:
                draft.writelines(lines)
                draft.flush()
                os.fsync(draft.fileno())
                with contextlib.suppress(OSError):  # Not every file system has modes.
                    os.chmod(draft.name, os.stat(self.path).st_mode)
                self._mark = Mark(draft.name)  # The path must never look unused to other runs.
                self._file.close()  # Windows cannot replace an open file.
        except OSError as error:
            raise OSError(error.errno, error.strerror, self.path) from None
        finally:
            self._file.close()
            self._open()
