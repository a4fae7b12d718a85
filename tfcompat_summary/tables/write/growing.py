"""A text file that grows by whole lines, each handed to the operating system at once."""

import contextlib
import io
import os
from typing import IO, TYPE_CHECKING, ContextManager, Iterable, Optional

from ...errors import warn
from ...system.disk import DiskFile, replacing
from ...system.locks import InUseLock
from ...system.mounts import is_mounted_store
from ...system.paths import PathLike, is_device, is_remote, resolve
from ...system.processes import at_end

if TYPE_CHECKING:
    from .mirror import Mirror

_MAX_QUOTED = 1000  # An unfinished row of more bytes is saved to a file, not quoted in a warning.


def local_path(path: PathLike) -> str:
    """Resolve `path`, and refuse a URL, because a logger's tables must be local files."""
    resolved = resolve(path)
    if is_remote(resolved):
        raise ValueError(f"a logger needs a local folder, not {resolved}; SummaryWriter takes URLs")
    return resolved


class GrowingFile:
    def __init__(self, path: str) -> None:
        """`name` stays the given path. On a mounted store, `path` is that of a working copy."""
        self.name = self.path = path
        os.makedirs(os.path.dirname(path), exist_ok=True)
        self._is_device = is_device(path)
        self._is_closed = False
        self._mirror: Optional[Mirror] = None
        if not self._is_device and is_mounted_store(path):
            from . import mirror

            self._mirror = mirror.Mirror(path)
            self.path = self._mirror.path
            at_end(self, self._mirror.end)
        self._open()

    def _open(self) -> None:
        self._file = DiskFile(self.path, "a" if self._is_device else "a+")
        self._in_use = InUseLock(self.path)
        status = os.fstat(self._file.fileno())
        self._inode = status.st_ino
        self._size = status.st_size

    def close(self) -> None:
        self._is_closed = True
        self._file.close()
        self._in_use.close()
        if self._mirror is not None:
            self._mirror.end()

    def __del__(self) -> None:
        if hasattr(self, "_file"):  # Loggers are seldom closed; avoid a ResourceWarning.
            self._file.close()

    def follow(self) -> bool:
        """Reopen the file if it was replaced or deleted. Return whether someone else changed it."""
        if self._is_closed:
            raise ValueError(f"{self.name} has been closed")
        self._in_use.renew()
        try:
            status = os.stat(self.path)
            is_same = status.st_ino == self._inode and not self._file.closed
        except FileNotFoundError:
            self._file.copy_back()
            if self._mirror is None:  # A working copy is removed at exit.
                warn(f"{self.name} was deleted or moved; what it held has been put back")
            is_same = False
        if not is_same:
            self._file.close()
            self._open()
        elif status.st_size == self._size or self._is_device:
            return False
        self._end_last_line()
        return True

    def _end_last_line(self) -> None:
        """Add the last line break, which some editors drop when they save."""
        self._size = 0 if self._is_device else self._file.size()
        if self._size:
            self._file.seek(self._size - 1)
            if self._file.read(1) not in (b"\n", b""):
                self.append("\n")

    def append(self, text: str) -> None:
        data = text.encode("utf-8", "backslashreplace")
        self._file.append(data)
        self._size += len(data)
        if self._mirror is not None:
            self._mirror.grown()

    def is_empty(self) -> bool:
        return os.fstat(self._file.fileno()).st_size == 0

    def read(self) -> IO[bytes]:
        return io.BufferedReader(io.FileIO(self.path))

    def _rewriting(self) -> ContextManager[object]:
        return contextlib.ExitStack() if self._mirror is None else self._mirror.rewriting()

    def drop_torn_end(self, whole_size: int) -> None:
        """Cut off a row that a kill left unfinished, or the next would be glued to it."""
        if self._file.size() > whole_size:
            self._file.seek(whole_size)
            torn = self._file.readall()
            if len(torn) > _MAX_QUOTED:
                with open(f"{self.name}.unfinished", "ab") as aside:
                    aside.write(torn)
                outcome = f"moved to {aside.name}"
            else:
                outcome = f"dropped: {torn.decode(errors='replace')!r}"
            warn(f"{self.name} ends in an unfinished row, which is {outcome}")
            with self._rewriting():
                self._size = self._file.truncate(whole_size)

    def replace(self, lines: Iterable[bytes]) -> None:
        """Swap the content in one step, so that a kill leaves the old file or the new one."""
        try:
            with self._rewriting(), replacing(os.path.realpath(self.path)) as draft:
                draft.writelines(lines)
                draft.flush()
                os.fsync(draft.fileno())
                with contextlib.suppress(OSError):  # Not every file system has modes.
                    os.chmod(draft.name, os.stat(self.path).st_mode)
                # The path must never look unused to other runs.
                self._in_use = InUseLock(draft.name)
                self._file.close()  # Windows cannot replace an open file.
        except OSError as error:
            raise OSError(error.errno, error.strerror, self.name) from None
        finally:
            self._file.close()
            self._open()
