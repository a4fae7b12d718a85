"""Holds back the events of one writer and its sub-runs, and passes them to their logs in batches.

A batch that fails stays here, and is tried again.
"""

import collections
import contextlib
import math
import threading
import weakref
from time import monotonic
from typing import Callable, Deque, Dict, List, Optional, Tuple

from ..backends.write_rate import SECONDS_BETWEEN_WRITES
from ..errors import warn
from ..system import processes
from ..system.processes import ProcessLock, getpid
from .event_log import EventLog

MAX_BYTES = 64 * 2**20
RETRY_SECONDS = 2.0

_BATCH_BYTES = 4 * 2**20
_OVERHEAD_BYTES = 100  # The memory that Python needs to hold an event, beside its content.

_GetLock = Callable[[], "threading.RLock"]


class Buffer:
    """The buffer of a local folder. The call that fills it writes the batch, and may raise."""

    def __init__(self, max_events: float, max_seconds: float, lock: _GetLock) -> None:
        self._max_events = max_events
        self._max_seconds = max_seconds
        self.lock = self._send_lock = lock
        self._start_empty()

    def _start_empty(self) -> None:
        self._pid = getpid()
        self._pending: Deque[Tuple[EventLog, bytes]] = collections.deque()
        self._bytes_added = self._bytes_sent = 0
        self._error: Optional[OSError] = None
        self._timer: Optional[threading.Timer] = None

    def write(self, log: EventLog, event: bytes) -> None:
        if self._pid != getpid():  # A forked child does not buffer, as it may be killed.
            return log.write(event)
        with self.lock():
            if self._error or self._completes_batch(event):
                self.flush()
                return log.write(event)
            return self._hold(log, event)

    def _completes_batch(self, event: bytes) -> bool:
        size = self._bytes_added - self._bytes_sent + len(event)
        return len(self._pending) + 1 >= self._max_events or size > _BATCH_BYTES

    def _hold(self, log: EventLog, event: bytes) -> None:
        self._pending.append((log, event))
        self._bytes_added += len(event) + _OVERHEAD_BYTES
        if self._timer is None and not self._flush_after(self._max_seconds):
            self.flush()

    def _flush_after(self, seconds: float) -> bool:
        """Restart the timer. Return False if no thread can be started, as at exit."""
        self._cancel_timer()
        timer = self._timer = processes.later(seconds, self._flush_quietly)
        return timer is not None

    def _cancel_timer(self) -> None:
        timer, self._timer = self._timer, None
        if timer is not None:
            timer.cancel()

    def _flush_quietly(self) -> None:
        with contextlib.suppress(OSError):  # The program's next call tries again, and reports it.
            self.flush()

    def flush(self) -> None:
        if self._pid != getpid():  # A forked child must not write its parent's events.
            return
        with self._send_lock():
            self._cancel_timer()
            # The events are taken out first, in case a signal handler flushes in the middle.
            batches: Dict[EventLog, List[bytes]] = {}
            for _ in range(len(self._pending)):
                log, event = self._pending.popleft()
                batches.setdefault(log, []).append(event)
            try:
                for log in list(batches):
                    log.write(batches[log], is_batch=True)
                    self._bytes_sent += _size_in_memory(batches.pop(log))
                    log.publish()
                self._error = None
            except OSError as error:
                self._error = error
                raise
            finally:
                for log, events in batches.items():
                    self._pending.extendleft((log, event) for event in reversed(events))
                if batches:
                    self._flush_after(RETRY_SECONDS)

    def end(self) -> bool:
        """Hold nothing back from now on, and tell whether all has been written."""
        self._max_events = 0
        self.flush()
        return True


class RemoteBuffer(Buffer):
    """A thread sends the batches, so that a slow or failing store does not stall the program.

    A `multiprocessing` worker or a pickled copy sends its buffer when it ends, through a handler
    for SIGTERM if it has none. Where none can be set, or after a bare `os.fork`, each call is sent
    at once.
    """

    def __init__(self, max_events: float, max_seconds: float) -> None:
        super().__init__(max_events, max_seconds, ProcessLock())
        self._send_lock = ProcessLock()
        self._has_ended = False
        _flush_at_exit.covers_termination()  # Other threads may be the only ones that write.

    def _start_empty(self) -> None:
        super()._start_empty()
        self._has_warned = False
        self._urgent_timer: Optional[threading.Timer] = None
        self._last_send = -math.inf

    def write(self, log: EventLog, event: bytes) -> None:
        with self.lock():
            if self._pid != getpid():
                if not processes.is_worker():  # A bare fork usually ends in os._exit.
                    return log.write(event)
                self._start_empty()
            if self._timer is None:
                _flush_at_exit.watch(self)
            self._make_room(len(event))
            is_urgent = not self._error and self._completes_batch(event)
            self._hold(log, event)
            if self._has_ended or not _flush_at_exit.covers_termination():
                self.flush()
            elif is_urgent and self._timer is not self._urgent_timer:
                self._flush_after(max(self._last_send + SECONDS_BETWEEN_WRITES - monotonic(), 0))
                self._urgent_timer = self._timer
            return None

    def _make_room(self, size: int) -> None:
        held = self._bytes_added - self._bytes_sent
        error = self._error
        if held and held + size > MAX_BYTES:
            if error:
                raise OSError(f"{error}; the buffer of {MAX_BYTES >> 20} MiB is full") from error
            self.flush()  # The store works, but is slower than the program.
        has_warned, self._has_warned = self._has_warned, error is not None
        if error and not has_warned:
            warn(f"{error}; up to {MAX_BYTES >> 20} MiB of points wait until it works again")

    def flush(self) -> None:
        try:
            super().flush()
        finally:
            self._last_send = monotonic()

    def end(self) -> bool:
        """No caller could catch an error here, so a failed batch is retried until Python exits."""
        self._has_ended = True
        if not self._error:
            self._flush_quietly()
        if _flush_at_exit.has_begun:
            self.flush_or_give_up()
        return self._bytes_sent == self._bytes_added

    def flush_or_give_up(self) -> None:
        try:
            self.flush()
        except OSError as error:
            lost = len(self._pending)
            self._cancel_timer()
            self._start_empty()
            warn(f"{error}; the program ends, and {lost} events are lost")


class _FlushAtExit:
    """Empties the remote buffers when the process ends."""

    def __init__(self) -> None:
        self._pid: Optional[int] = None
        self._buffers: "weakref.WeakSet[RemoteBuffer]" = weakref.WeakSet()
        self.has_begun = False
        self._is_terminating = False
        self._covered_pid: Optional[int] = None

    def watch(self, buffer: RemoteBuffer) -> None:
        self._buffers.add(buffer)
        if self._pid != getpid():
            self._pid = getpid()
            processes.before_drivers_close(self._flush)

    def covers_termination(self) -> bool:
        """Prepare for the SIGTERM by which a pool ends its workers, and tell if points may wait."""
        if self._covered_pid != getpid() and processes.is_worker():
            from ..system.termination import before_termination

            if not before_termination(self._terminate):
                return False
            self._covered_pid = getpid()
        return not self._is_terminating

    def _flush(self) -> None:
        self.has_begun = True
        for buffer in list(self._buffers):
            buffer.flush_or_give_up()

    def _terminate(self) -> None:
        self._is_terminating = True
        self._flush()


_flush_at_exit = _FlushAtExit()


def _size_in_memory(events: List[bytes]) -> int:
    return sum(map(len, events)) + _OVERHEAD_BYTES * len(events)
