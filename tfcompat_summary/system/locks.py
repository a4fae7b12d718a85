"""File locks, by which processes tell a live run from one that has ended.

The operating system releases them when their holder dies, however it dies.
"""

import contextlib
import io
import os
import sys
import time
import weakref
from typing import Iterator, Optional

from .mounts import is_mounted_store
from .paths import is_remote

if sys.platform != "win32":
    import fcntl


class _Descriptor:
    """Holds a file open until this is closed or collected."""

    def __init__(self, fd: int) -> None:
        self._fd = fd
        # It is only closed, because unlocking in a forked child would unlock the parent too.
        self._close = weakref.finalize(self, os.close, fd)
        self._close.atexit = False  # Exit handlers may still log.

    def close(self) -> None:
        self._fd = -1
        self._close()


class InUseLock(_Descriptor):
    """Shows a file or folder as in use. A forked child must call `renew` to hold the lock too."""

    def __init__(self, path: str) -> None:
        self._path = os.devnull if sys.platform == "win32" else path  # Windows needs no lock.
        self._take()

    def _take(self) -> None:
        super().__init__(os.open(self._path, os.O_RDONLY | getattr(os, "O_NONBLOCK", 0)))
        _in_use_locks.add(self)
        if sys.platform != "win32":
            with contextlib.suppress(OSError):  # Some cluster file systems have no locks.
                fcntl.flock(self._fd, fcntl.LOCK_SH)

    def renew(self) -> None:
        if self._fd < 0:
            with contextlib.suppress(FileNotFoundError):
                self._take()


def _release_inherited_locks() -> None:
    """Otherwise a forked worker that outlives its parent would keep the run from resuming."""
    for lock in list(_in_use_locks):
        lock.close()


_in_use_locks: "weakref.WeakSet[InUseLock]" = weakref.WeakSet()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_release_inherited_locks)  # novermin


def in_use(path: str) -> Optional[bool]:
    """Whether anyone holds an InUseLock on `path`; None where the file system cannot tell."""
    try:
        if sys.platform == "win32":
            os.rename(path, path)  # Windows refuses this while the file is open.
        else:
            fd = os.open(path, os.O_RDONLY if os.path.isdir(path) else os.O_RDWR)
            try:
                fcntl.flock(fd, fcntl.LOCK_EX | fcntl.LOCK_NB)
            finally:
                os.close(fd)
    except OSError as error:
        busy = PermissionError if sys.platform == "win32" else BlockingIOError
        return True if isinstance(error, busy) else None
    return False


class ForkSharedLock(_Descriptor):
    """A lock among a process and its forks, which a killed holder does not leave locked."""

    def __init__(self) -> None:
        import tempfile

        with tempfile.TemporaryFile(buffering=0) as file:
            super().__init__(os.dup(file.fileno()))

    # These run for each row, so they use neither a shared method nor `suppress`, which is slow.
    def __enter__(self) -> None:
        if sys.platform != "win32":
            try:  # noqa: SIM105
                fcntl.lockf(self._fd, fcntl.LOCK_EX)
            except (OSError, ValueError):
                pass

    def __exit__(self, *_: object) -> None:
        if sys.platform != "win32":
            try:  # noqa: SIM105
                fcntl.lockf(self._fd, fcntl.LOCK_UN)
            except (OSError, ValueError):
                pass


@contextlib.contextmanager
def one_at_a_time(folder: str) -> Iterator[None]:
    """Lock `folder` against other callers of this function. Give up waiting after five seconds."""
    with contextlib.ExitStack() as stack:
        if sys.platform != "win32":
            fd = os.open(folder, os.O_RDONLY)
            stack.callback(os.close, fd)
            _lock_soon(fd)  # The wait is limited, as a live logger may hold an InUseLock here.
        yield


@contextlib.contextmanager
def exclusive(folder: str) -> Iterator[bool]:
    """Like `one_at_a_time`, but lock a file in `folder`, so that no InUseLock delays it.

    It yields whether it got the lock, which some file systems do not have.
    """
    path = os.path.join(folder, ".lock")
    can_lock = sys.platform != "win32" and not (is_remote(folder) or is_mounted_store(folder))
    while can_lock:
        os.makedirs(folder, exist_ok=True)
        with io.FileIO(path, "a") as file:
            can_lock = _lock_soon(file.fileno())
            if can_lock and not _is_at(file.fileno(), path):  # The last holder has removed it.
                continue
            try:
                yield can_lock
            finally:
                with contextlib.suppress(OSError):
                    os.remove(path)
                    _unlock(file.fileno())
            return
    yield False


def _unlock(fd: int) -> None:
    """Unlock explicitly. Closing is not enough if a forked child has the file open too."""
    if sys.platform != "win32":
        fcntl.flock(fd, fcntl.LOCK_UN)


def _is_at(fd: int, path: str) -> bool:
    try:
        return os.path.samestat(os.fstat(fd), os.stat(path))
    except FileNotFoundError:
        return False


def _lock_soon(fd: int) -> bool:
    """Wait up to five seconds for an exclusive lock, and return whether it was taken."""
    if sys.platform != "win32":
        for _ in range(2500):
            try:
                fcntl.flock(fd, fcntl.LOCK_EX | fcntl.LOCK_NB)
                return True
            except BlockingIOError:
                time.sleep(0.002)
            except OSError:
                break
    return False
