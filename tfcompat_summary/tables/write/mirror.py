"""Keeps a growing file on a mounted store, where it can be neither held open nor read back.

The file grows in a local working copy, and new lines are copied to the store within a few seconds.
"""

import contextlib
import io
import os
import shutil
import tempfile
import threading
from typing import Iterator, Optional

from ...errors import WarnOnce, describe
from ...system.disk import replacing
from ...system.locks import ForkSharedLock, InUseLock
from ...system.processes import ProcessLock, getpid, later

DELAY_SECONDS = 5.0


class Mirror:
    def __init__(self, target: str) -> None:
        self._target = target
        self._pid = getpid()
        self._has_ended = False
        self._thread_lock = ProcessLock()
        self._fork_lock = ForkSharedLock()
        self._timer: Optional[threading.Timer] = None
        self._warn = WarnOnce()
        if not os.path.exists(target):
            io.FileIO(target, "w").close()
        try:
            io.FileIO(target, "a").close()
            self._can_append = True
        except OSError:
            self._can_append = False
        self.path = os.path.join(tempfile.mkdtemp(), os.path.basename(target))
        shutil.copyfile(target, self.path)
        # This file exists while the target needs a whole new copy, and not just the new lines.
        self._stale_flag = f"{self.path}.stale"
        self._in_use = InUseLock(target)

    def grown(self) -> None:
        """Publish the working copy soon, because it has grown."""
        if self._has_ended or self._pid != getpid():  # A child may be ended before any timer.
            self._publish()
        elif self._timer is None:
            self._timer = later(DELAY_SECONDS, self._publish_or_warn)

    @contextlib.contextmanager
    def rewriting(self) -> Iterator[None]:
        """Wrap any change to the working copy other than appending."""
        with self._thread_lock(), self._fork_lock:
            io.FileIO(self._stale_flag, "w").close()
            yield

    def end(self) -> None:
        """Publish the rest, and remove the working copy."""
        if self._pid == getpid() and not self._has_ended:
            self._has_ended = True
            self._publish()
            self._in_use.close()
            shutil.rmtree(os.path.dirname(self.path), ignore_errors=True)

    def _publish_or_warn(self) -> None:
        try:
            self._publish()
        except OSError as error:
            self._warn(f"{self._target} is not up to date, but {self.path} is: {describe(error)}")

    def _publish(self) -> None:
        with self._thread_lock(), self._fork_lock:
            timer = self._timer
            self._timer = None
            if timer is not None and self._pid == getpid():
                timer.cancel()
            os.makedirs(os.path.dirname(self._target), exist_ok=True)
            self._in_use.close()  # Mountpoint cannot replace a file that is open.
            self._copy(is_stale=os.path.exists(self._stale_flag))
            with contextlib.suppress(FileNotFoundError):
                os.remove(self._stale_flag)
            self._in_use.renew()

    def _copy(self, is_stale: bool) -> None:
        if not self._can_append:  # Such a store has no renaming, but replaces a file in one step.
            target = io.BufferedWriter(io.FileIO(self._target, "w"))
        elif is_stale:
            target = replacing(self._target)  # type: ignore[assignment]
        else:
            target = io.BufferedWriter(io.FileIO(self._target, "a"))
        with target as file, io.FileIO(self.path) as source:
            source.seek(file.tell())
            shutil.copyfileobj(source, file)
