"""Collects one writer's events and passes them to its EventLog in batches, for slow file systems.

A batch that fails stays here, and the next write or flush tries it again and raises.
A forked child writes straight through: the pending events are its parent's, and
children are often ended without notice.
"""

import contextlib
import threading
from typing import List, Optional

from ..system.processes import getpid
from .event_log import EventLog

_MAX_BYTES = 2**20


class Buffer:
    def __init__(
        self, log: EventLog, max_events: Optional[int], max_seconds: Optional[float]
    ) -> None:
        self._log = log
        self._max_events = 1000 if max_events is None else max_events
        self._max_seconds = 10 if max_seconds is None else min(max_seconds, threading.TIMEOUT_MAX)
        self._pid = getpid()
        self._events: List[bytes] = []
        self._bytes = 0
        self._failed = False
        self._timer: Optional[threading.Timer] = None

    def write(self, event: bytes) -> None:
        if self._pid != getpid():
            self._log.write(event)
            return
        with self._log.lock():
            is_last = len(self._events) + 1 >= self._max_events
            if is_last or self._bytes + len(event) > _MAX_BYTES or self._failed:
                self._send([event])
                return
            self._events.append(event)
            self._bytes += len(event)
            if self._timer is None:
                self._start_timer()

    def flush(self) -> None:
        if self._pid == getpid() and self._events:
            with self._log.lock():
                self._send([])

    def stop(self) -> None:
        """Flush, and hold nothing back from now on."""
        self._max_events = 0
        self.flush()

    def _start_timer(self) -> None:
        timer = threading.Timer(self._max_seconds, self._on_time)
        timer.daemon = True
        try:
            timer.start()
        except RuntimeError:  # Python starts no threads while it shuts down.
            self.stop()
        else:
            self._timer = timer

    def _on_time(self) -> None:
        with contextlib.suppress(OSError):  # The user's next call tries again, and raises.
            self.flush()

    def _send(self, more: List[bytes]) -> None:
        """Write what is pending, then `more`. On failure, only `more` is given up."""
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None
        # The events are taken out first, in case a signal handler flushes in the middle of this.
        pending, self._events = self._events, []
        try:
            if pending or more:
                self._log.write(pending + more, is_batch=True)
        except BaseException:
            self._events[:0], self._failed = pending, True
            raise
        self._bytes, self._failed = 0, False
