"""The events of one process for one folder, on their way through a series of files.

- Threads take turns. A forked child leaves its parent's file alone, and makes its own.
- A failed write raises OSError, and the next one goes to a new file that sorts later.
- A deleted file is noticed within a second of writing, and put back where possible.
- A write after the last user has left opens a new file.
"""

import contextlib
import math
import os
import threading
import time
from time import monotonic
from typing import List, Optional, Sequence, Set

from ..errors import BackendError, describe, warn
from ..processes import ProcessLock, getpid
from . import names, python
from .base import Backend, EventFile

_CHECK_SECONDS = 1.0

_fork_lock = ProcessLock()
# Closing or collecting a parent's native writer could hang, or write to its file.
_inherited_files: List[EventFile] = []


class Stream:
    def __init__(self, path: str, backends: List[Backend], suffix: str, family: str) -> None:
        """`backends` are tried in order, until one has made the first file."""
        self.path, self.family = path, family
        self._backends, self._suffix = backends, suffix
        self._pid, self._forked = getpid(), False
        self._lock = threading.RLock()  # Reentrant, since signal handlers log too.
        self._file: Optional[EventFile] = None
        self._next_check = -math.inf
        self.users: Set[object] = set()

    @property
    def backend(self) -> str:
        return "python" if self._forked or self._pid != getpid() else self._backends[0].name

    def lock(self) -> "threading.RLock":
        """The lock that keeps writes in order, for those who need more than one in a row."""
        if self._pid != getpid():
            with _fork_lock():
                if self._pid != getpid():
                    if self._file is not None:
                        _inherited_files.append(self._file)
                    self._file, self._next_check = None, -math.inf
                    self._lock, self._forked = threading.RLock(), True
                    self._pid = getpid()
        return self._lock

    def write(self, event: bytes) -> None:
        with self._lock if self._pid == getpid() else self.lock():
            file = self._file
            if file is None or monotonic() >= self._next_check:
                file = self.open()
            try:
                file.write(event)
            except BaseException as error:
                self._after_failure(file, error, (event,))

    def write_all(self, events: Sequence[bytes]) -> None:
        with self.lock():
            file = self.open()
            try:
                file.write_all(events)
            except BaseException as error:
                self._after_failure(file, error, events)

    def open(self, restore: bool = True) -> EventFile:
        """The current file, made now if there is none or it has disappeared."""
        with self.lock():
            self.check(restore)
            if self._file is None:
                self._file = self._create()
            self._file.wake()
            self._next_check = monotonic() + _CHECK_SECONDS
            return self._file

    def check(self, restore: bool = True) -> None:
        """Say so if the current file has disappeared."""
        with self.lock():
            file = self._file
            if file is None or file.exists():
                return
            restored = restore and file.restore()
            self._drop_file()
            outcome = "has been put back" if restored else "is no longer in that run"
            warn(f"{file.folder.join(file.name)} was deleted or moved; what it held {outcome}")

    def rest(self) -> None:
        """Release the file's descriptor. The next write goes on in the same file, if it can."""
        with self.lock():
            self._next_check = -math.inf
            if self._file is not None and not self._file.rest():
                self._drop_file()

    def leave(self, user: object) -> None:
        """The last user to leave closes the file."""
        self.users.discard(user)
        if not self.users:
            with self.lock():
                # Without restoring: this also runs at exit, after temporary folders are gone.
                self.check(restore=False)
                self._drop_file()

    def relatives_wrote(self) -> bool:
        """Whether a forked child or a pickled copy has made a file in the folder."""
        try:
            found = self._backends[0].folder(self.path).names()
        except Exception:
            return False
        return any(names.made_by_relative(name, self.family) for name in found)

    def _drop_file(self) -> None:
        file, self._file = self._file, None
        if file is not None:
            file.close()

    def _after_failure(
        self, file: EventFile, error: BaseException, events: Sequence[bytes]
    ) -> None:
        try:
            # Some writers notice a deleted file before we do. Then the write can still succeed.
            if isinstance(error, Exception) and not file.exists():
                file = self.open()
                file.write_all(events)
                return
        except Exception as second_error:
            error = second_error
        with contextlib.suppress(Exception):
            self._drop_file()
        raise _as_os_error(error, file.folder.join(file.name))

    def _create(self) -> EventFile:
        if self._forked:
            try:
                self._backends = [python.load(self.path)]
            except BackendError as error:
                raise OSError(
                    f"a forked child cannot use its parent's TensorFlow; {error}"
                ) from None
        failures = []
        for backend in self._backends:
            try:
                file = self._create_with(backend)
            except Exception as error:
                failures.append(error)
                continue
            if failures and backend.name == "python":
                warn(f"writing through the python back end, because of {describe(failures[0])}")
            self._backends = [backend]
            return file
        raise _as_os_error(failures[-1], self.path)

    def _create_with(self, backend: Backend, may_wait: bool = True) -> EventFile:
        folder = backend.folder(self.path)
        folder.make()
        older_names = folder.names()
        suffix = names.unique_suffix(self.family)
        try:
            file = backend.create(folder, suffix + self._suffix)
        except BaseException:
            # Or a loop that logs to a full disk would leave an empty file for each try.
            with contextlib.suppress(Exception):
                for name in folder.names():
                    if suffix in name:
                        folder.remove(name)
            raise
        if may_wait and names.loses_tie(file.name, older_names):
            # Within a second, other hosts and tf.summary's own counter upset the order.
            file.close()
            folder.remove(file.name)
            time.sleep(1.01 - time.time() % 1)
            return self._create_with(backend, may_wait=False)
        return file


def _as_os_error(error: BaseException, path: str) -> BaseException:
    """One type of error for all back ends, which names the file."""
    if not isinstance(error, Exception) or isinstance(error, Warning):
        return error
    if isinstance(error, OSError) and error.errno:
        result = OSError(error.errno, os.strerror(error.errno), error.filename or path)
    else:
        cause = str(error) if isinstance(error, OSError) else describe(error)
        result = OSError(f"cannot write to {path}: {cause}")
    result.__cause__ = error
    return result
