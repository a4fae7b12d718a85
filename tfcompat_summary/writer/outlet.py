"""One writer's share of a Stream, from joining it to the warning that nothing was written.

It does not refer to the writer, so that it can clean up after the writer is collected.
"""

import os
import threading
from typing import Callable, Dict, NamedTuple, Optional

from ..errors import warn
from ..eventlog import sharing
from ..eventlog.buffer import Buffer


class Destination(NamedTuple):
    """All that another process needs in order to write to the same run."""

    path: str
    backend: str
    suffix: str
    family: Optional[str] = None


class Outlet:
    def __init__(self, destination: Destination) -> None:
        self._user = object()
        self._stream = sharing.join(self._user, *destination)
        self._buffer: Optional[Buffer] = None
        self._pid = os.getpid()
        self.destination = destination._replace(family=self._stream.family)
        self.write: Callable[[bytes], None] = self._stream.write
        self.lock = self._stream.lock
        self.ops_never_run: Dict[object, str] = {}
        self.warn_if_unused = False

    @property
    def backend(self) -> str:
        return self._stream.backend

    def file_path(self) -> str:
        """The file that the next write goes to."""
        file = self._stream.open()
        return file.folder.join(file.name)

    def open(self) -> None:
        """Make the file now, so that a bad folder fails before the training, not after it."""
        try:
            # A folder that was cleared for a new writer must not get the old points back.
            self._stream.open(restore=False)
        except BaseException:
            self._stream.leave(self._user)
            raise
        self.warn_if_unused = True

    def start_buffering(self, max_events: int, max_seconds: float) -> None:
        self._buffer = Buffer(self._stream, max_events, max_seconds)
        self.write = self._buffer.write

    def flush(self) -> None:
        if self._buffer is not None:
            self._buffer.flush()
        self._stream.check()

    def rest(self) -> None:
        """Let go of the open file until the next write."""
        self.flush()
        self._stream.rest()

    def close(self) -> None:
        self.flush()
        self._leave()

    def end(self) -> None:
        """As `close`, for a writer that is collected or still open at exit."""
        try:
            if self._buffer is not None:
                self._buffer.stop()
        finally:
            self._leave()

    def _leave(self) -> None:
        unused, self.warn_if_unused = self.warn_if_unused, False
        self._stream.leave(self._user)
        tags = ", ".join(map(repr, sorted(set(self.ops_never_run.values()))))
        self.ops_never_run.clear()
        if self._pid != os.getpid():
            return
        who = f"the SummaryWriter for {self.destination.path}"
        if tags:
            warn(f"{who} ends, and its ops for {tags} never ran; give them to session.run")
        elif unused and not self._stream.relatives_wrote():
            warn(f"{who} ends with nothing written")


class NoOutlet:
    """Takes the place of an Outlet when the user has asked for no files."""

    backend = "python"
    destination = None
    warn_if_unused = False

    def __init__(self) -> None:
        self.ops_never_run: Dict[object, str] = {}

    def rest(self) -> None:
        pass

    def lock(self) -> "threading.RLock":
        return threading.RLock()

    def write(self, event: bytes) -> None:
        pass

    def flush(self) -> None:
        pass

    def close(self) -> None:
        pass

    def end(self) -> None:
        pass
