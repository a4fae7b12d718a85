"""The log of one process for one folder, which writes its events to a series of files.

- Threads take turns. A forked child leaves its parent's file alone, and makes its own.
- A failed write raises OSError, and the next one goes to a new file that sorts later.
- A deleted file is noticed within a second of writing, and put back where possible.
- A signal handler that logs in the middle of a write gets a spare file.
- A write after the last user has left opens a new file.
- On a mounted store, the file is closed soon after a write, because only that uploads it.
"""

import contextlib
import math
import os
import threading
import time
from time import monotonic
from typing import Any, List, Optional, Sequence, Set

from ..backends import names, python
from ..backends.base import Backend, BackendName, EventFile
from ..errors import BackendError, describe, is_interruption, warn
from ..system.mounts import is_mounted_store
from ..system.processes import ProcessLock, getpid, later
from ..wire import event as wire_event

_CHECK_SECONDS = 1.0

# No process may fork during a write of TensorFlow's: the child would write the unflushed bytes
# again as it exits. All its logs share this lock, since a signal handler could deadlock on two.
_tensorflow_lock = ProcessLock()

# The pid is kept here, because even a call to `getpid` slows a write. Python 3.6 has no fork hook,
# so there this stays None, and each write calls `getpid`.
_known_pid: Optional[int] = None


def _note_pid() -> None:
    global _known_pid
    _known_pid = os.getpid()


if hasattr(os, "register_at_fork"):
    _note_pid()
    os.register_at_fork(  # novermin
        before=lambda: _tensorflow_lock().acquire(),
        after_in_parent=lambda: _tensorflow_lock().release(),
        after_in_child=_note_pid,
    )

_fork_lock = ProcessLock()
# Closing or collecting a parent's native writer could hang, or write to its file.
_inherited_files: List[EventFile] = []


class EventLog:
    def __init__(self, backends: List[Backend], suffix: str, writer_id: str) -> None:
        """`backends` are tried in order, until one has made the first file."""
        self.path = backends[0].folder.path
        self.writer_id = writer_id
        self._backends = backends
        self._suffix = suffix
        self._pid = getpid()
        self._forked = False
        # The lock is reentrant, since signal handlers log too.
        self._lock = threading.RLock() if backends[0].name == "python" else _tensorflow_lock()
        self._write_lock = _BoundLock(self._lock)
        self._is_local = backends[0].folder.is_local
        self._is_mounted = is_mounted_store(self.path)
        self._publisher: Optional[threading.Timer] = None
        self.flush_secs = math.inf
        self._file: Optional[EventFile] = None
        self._busy = False  # This is true while a write is under way.
        self._spare: Optional[EventLog] = None
        self._next_check = -math.inf
        self.users: Set[object] = set()

    @property
    def backend(self) -> BackendName:
        return "python" if self._forked or self._pid != getpid() else self._backends[0].name

    def lock(self) -> "threading.RLock":
        """The lock that keeps writes in order. In a forked child, this first resets the log."""
        if self._pid != getpid():
            with _fork_lock():
                if self._pid != getpid():
                    if self._file is not None:
                        _inherited_files.append(self._file)
                    self._file = None
                    self._next_check = -math.inf
                    self._busy = False
                    self._spare = None
                    self._publisher = None
                    self._lock = threading.RLock()
                    self._forked = True
                    self._write_lock = _BoundLock(self._lock)
                    self._pid = getpid()
        return self._lock

    def write(self, event: Any, is_batch: bool = False) -> None:
        """Write one serialized event, or a sequence of them."""
        with self._write_lock if self._pid == _known_pid else self.lock():
            if self._busy:
                return self._spare_log().write(event, is_batch)
            try:
                self._busy = True
                file = self._file
                if (
                    file is None
                    or monotonic() >= self._next_check
                    or (is_batch and not self._is_local)
                ):
                    file = self._open()
                try:
                    if is_batch:
                        file.write_all(event)
                    else:
                        file.write(event)
                except BaseException as error:
                    self._after_failure(file, error, event if is_batch else (event,))
            finally:
                self._busy = False

    def open(self, restore: bool = True) -> EventFile:
        """The current file, made now if there is none or it has disappeared."""
        with self.lock():
            return self._spare_log().open() if self._busy else self._open(restore)

    def use_writer_id(self, writer_id: str) -> None:
        """Go on in a new file with this id in its name. The old one may sort before a restart."""
        with self.lock():
            if writer_id != self.writer_id:
                self._release_file()
                self.writer_id = writer_id

    def restart(self, step: int) -> None:
        """Make earlier points obsolete from `step` on."""
        with self.lock():
            for _ in range(2):  # TensorBoard's Python loader ignores the first restart of a run.
                self.write(wire_event.encode(time.time(), step, wire_event.RESTART))

    def check(self) -> None:
        """Warn if a local file has disappeared. A remote one is checked before each batch."""
        with self.lock():
            if self._is_local and not self._busy:
                self._check(restore=True)

    def publish(self) -> None:
        """On a mounted store, let others see what has been written."""
        if self._is_mounted:
            with self.lock():
                timer, self._publisher = self._publisher, None
                if timer is not None:
                    timer.cancel()
                self.suspend()

    def _publish_on_time(self) -> None:
        try:
            self.publish()
        except OSError as error:
            warn(f"the latest points may not have been uploaded to {self.path}: {describe(error)}")

    def suspend(self) -> None:
        """Release the file's descriptor. The next write goes on in the same file, if it can."""
        with self.lock():
            self._next_check = -math.inf
            if self._file is not None and not self._busy and not self._file.suspend():
                self.close_file()

    def leave(self, user: object) -> None:
        """Remove a writer from `users`, and close the file if it was the last."""
        self.users.discard(user)
        if not self.users:
            self._release_file()

    def _release_file(self) -> None:
        with self.lock():
            if not self._busy:
                # At exit a remote driver may be closed already, so only a local file is checked. It
                # is not put back, since the program may have removed its temporary folder.
                if self._is_local:
                    self._check(restore=False)
                self.close_file()

    def copies_wrote(self) -> bool:
        """Whether a forked child or a pickled copy has made a file in the folder, or may have."""
        try:
            file_names = self._backends[0].folder.names()
        except OSError:
            return not self._is_local
        return any(names.made_by_copy(name, self.writer_id) for name in file_names)

    def _spare_log(self) -> "EventLog":
        """The log for a signal handler, since the interrupted write may hold TensorFlow's lock."""
        if self._spare is None:
            backends = [python.load(self.path)] if self._is_local else self._backends
            self._spare = EventLog(backends, self._suffix, self.writer_id)
        self._next_check = -math.inf
        return self._spare

    def _open(self, restore: bool = True) -> EventFile:
        self._check(restore)
        # A spare file sorts after ours, so TensorBoard would miss what we add. Start a new one.
        if self._spare is not None or (self._file is not None and not self._file.resume()):
            self.close_file()
        file = self._file = self._file or self._create()
        if self._is_mounted and self._publisher is None:
            self._publisher = later(self.flush_secs, self._publish_on_time)
        self._next_check = monotonic() + _CHECK_SECONDS
        return file

    def _check(self, restore: bool) -> None:
        file = self._file
        if file is None or file.exists():
            return
        restored = restore and file.restore()
        self.close_file()
        outcome = "has been put back" if restored else "is no longer in that run"
        warn(f"{file.folder.join(file.name)} was deleted or moved; what it held {outcome}")

    def close_file(self) -> None:
        file, self._file = self._file, None
        spare, self._spare = self._spare, None
        if spare is not None:
            spare.close_file()
        if file is not None:
            file.close()

    def _after_failure(
        self, file: EventFile, error: BaseException, events: Sequence[bytes]
    ) -> None:
        """Write the events again if the file was deleted. Otherwise raise, naming the file."""
        if file.survives_failure:
            raise error
        try:
            # Some writers notice a deleted file before we do. Then the write can still succeed.
            if not is_interruption(error) and not file.exists():
                file = self._open()
                file.write_all(events)
                return
        except Exception as second_error:
            error = second_error
        with contextlib.suppress(Exception):
            self.close_file()
        raise _as_os_error(error, file.folder.join(file.name))

    def _create(self) -> EventFile:
        if self._forked:
            try:
                self._backends = [python.load(self.path)]
            except BackendError as error:
                cause = "a forked child cannot use its parent's TensorFlow"
                raise OSError(f"{cause}; {error}") from None
        failures = []
        for backend in self._backends:
            try:
                file = self._create_with(backend)
            except Exception as error:
                if is_interruption(error):
                    raise
                failures.append(error)
                continue
            if failures and backend.name == "python":
                warn(f"writing through the python back end, because of {describe(failures[0])}")
            self._backends = [backend]
            return file
        raise _as_os_error(failures[-1], self.path)

    def _create_with(self, backend: Backend, may_wait: bool = True) -> EventFile:
        folder = backend.folder
        folder.make()
        older_names = folder.names()
        suffix = names.unique_suffix(self.writer_id)
        try:
            file = backend.create(folder, suffix + self._suffix)
        except BaseException:
            # Remove the file, or a loop that logs to a full disk leaves one for each try.
            with contextlib.suppress(Exception):
                for name in folder.names() if folder.is_local else ():
                    if suffix in name:
                        folder.remove(name)
            raise
        if may_wait and names.sorts_before_older_file(file.name, older_names):
            # Among names from one second, the host and tf.summary's counter decide the order.
            # A file from the next second is sure to sort last.
            file.close()
            folder.remove(file.name)
            time.sleep(1.01 - time.time() % 1)
            return self._create_with(backend, may_wait=False)
        return file


class DiscardingLog(EventLog):
    """The log of a writer that stores nothing. It never has a file."""

    def write(self, event: Any, is_batch: bool = False) -> None:
        pass


class _BoundLock:
    """A faster form of a lock for `with`: its two methods are bound once, not at every write."""

    __slots__ = ("__enter__", "__exit__")

    def __init__(self, lock: "threading.RLock") -> None:
        self.__enter__ = lock.acquire
        self.__exit__ = lock.__exit__


def _as_os_error(error: BaseException, path: str) -> BaseException:
    """The error to raise: on every back end an OSError that names the file."""
    hidden = error.__cause__ or error.__context__
    if isinstance(error, (RuntimeError, SystemError)) and hidden and is_interruption(hidden):
        return hidden  # A lock or TensorFlow's old bindings have masked the handler's exception.
    if is_interruption(error) or isinstance(error, Warning):
        return error
    if isinstance(error, OSError) and "://" in str(error):  # A remote folder has named itself.
        return error
    if isinstance(error, OSError) and error.errno:
        result = OSError(error.errno, os.strerror(error.errno), error.filename or path)
    else:
        cause = str(error) if isinstance(error, OSError) else describe(error)
        result = OSError(f"cannot write to {path}: {cause}")
    result.__cause__ = error
    return result
