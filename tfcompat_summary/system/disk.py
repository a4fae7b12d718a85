"""Writes local files so that a failure leaves nothing torn, and tells if one is being written.

The builtin `open` is avoided: it is gone by the time that a `__del__` writes at exit.
"""

import contextlib
import io
import os
import time
from typing import IO, Iterator

_FLUSH_SECONDS = 120  # TensorFlow flushes at least this often.


class DiskFile(io.FileIO):
    """An unbuffered file that can undo a torn write and survive its own deletion."""

    name: str

    def size(self) -> int:
        return self.seek(0, os.SEEK_END)

    def append(self, data: bytes, written: int = 0) -> None:
        """Write all of `data` or none of it. Its first `written` bytes are in the file already."""
        try:
            while written < len(data):  # A full disk takes what fits, and raises the next time.
                written += self.write(data[written:])
        except OSError as error:
            error.filename = self.name
            if written:
                self.cut(self.tell() - written)
            raise

    def cut(self, size: int) -> None:
        """Drop the torn end that follows `size`, because other readers would raise at it."""
        with contextlib.suppress(OSError):  # The error that tore it is the one to report.
            if self.size() > size:
                self.truncate(size)

    def in_place(self) -> bool:
        """Whether the file is still at its path."""
        try:
            at_path = os.stat(self.name)
        except (FileNotFoundError, NotADirectoryError):
            return False
        # Mounted cloud drives make up inode numbers, so those alone prove nothing.
        ours = os.fstat(self.fileno())
        return ours.st_nlink > 0 or os.path.samestat(at_path, ours)

    def restore(self) -> bool:
        """Put a deleted file back, and return whether that was done. A moved one is left."""
        try:
            if os.fstat(self.fileno()).st_nlink > 0:
                return False
            self.copy_back()
        except OSError:
            return False
        return True

    def copy_back(self) -> None:
        import shutil

        os.makedirs(os.path.dirname(self.name), exist_ok=True)
        self.seek(0)
        with io.BufferedWriter(io.FileIO(self.name, "w")) as copy:
            shutil.copyfileobj(self, copy)


@contextlib.contextmanager
def replacing(path: str) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only once it is whole."""
    folder, name = os.path.split(path)
    os.makedirs(folder, exist_ok=True)
    draft = os.path.join(folder, f".{name}.{os.getpid()}.draft")
    try:
        with io.BufferedWriter(io.FileIO(draft, "w")) as file:
            yield file
        os.replace(draft, path)
    finally:
        with contextlib.suppress(OSError):
            os.remove(draft)


def is_being_written(path: str) -> bool:
    """Whether a process has the file open for writing. Without psutil, none is known to."""
    try:
        import psutil
    except ImportError:
        return False
    # Only Linux tells a writer from a reader. Elsewhere, the file must also have changed lately.
    if not psutil.LINUX and time.time() - os.path.getmtime(path) > _FLUSH_SECONDS:
        return False
    target = os.path.realpath(path)
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error, OSError):  # It is another user's, or has ended.
            for file in process.open_files():
                if file.path == target and getattr(file, "mode", "w") != "r":
                    return True
    return False
