"""Locks, timers and clean-up that hold up across forks."""

import contextlib
import os
import sys
import threading
import weakref
from typing import Callable, Dict, Optional

_SECONDS_TO_WAIT_FOR_END = 0.1

_pid = os.getpid()


def _note_pid() -> None:
    global _pid
    _pid = os.getpid()


def _noted_pid() -> int:
    return _pid


# The pid is cached: every write needs it, and the system call would add a tenth to its time.
getpid: Callable[[], int] = os.getpid
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_note_pid)  # novermin
    getpid = _noted_pid


class ProcessLock:
    """Gives each process its own lock: an inherited one may be held by a thread that is gone."""

    def __init__(self) -> None:
        self._locks: Dict[int, threading.RLock] = {}

    def __call__(self) -> "threading.RLock":
        pid = getpid()
        return self._locks.get(pid) or self._locks.setdefault(pid, threading.RLock())


def at_end(owner: object, action: Callable[[], None]) -> None:
    """Run `action` once, when `owner` is collected or the process exits."""
    weakref.finalize(owner, _outside_helper_threads, _Ending(action).run).atexit = False


class _Ending:
    """Runs an action once, and makes the program's exit wait until it has finished.

    Python forgets a finalizer as soon as it starts, so the exit could otherwise cut it short.
    """

    def __init__(self, action: Callable[[], None]) -> None:
        self._action: Optional[Callable[[], None]] = action
        self._lock = ProcessLock()
        self._at_exit = weakref.finalize(sys, self.run, wait=True)
        # multiprocessing ends its children with os._exit, which skips the finalizer above.
        util = sys.modules.get("multiprocessing.util")
        self._at_worker_exit = util and util.Finalize(None, self.run, (True,), exitpriority=-100)

    def run(self, wait: bool = False) -> None:
        """Only the exit waits: the garbage collector's thread may hold a lock that is needed."""
        lock = self._lock()
        if not lock.acquire(wait):
            return
        action = self._action
        self._action = None
        try:
            if action is not None:
                action()
        finally:
            self._at_exit.detach()
            if self._at_worker_exit:
                self._at_worker_exit.cancel()
            lock.release()


def _outside_helper_threads(action: Callable[[], None]) -> None:
    """Run `action`, in a new thread if the garbage collector has called from a daemon thread.

    That may be a timer, TensorFlow's writing thread or a driver's thread. A write may be waiting
    for that very thread while it holds a lock that `action` needs, which would be a deadlock.
    """
    current = threading.current_thread()
    if not current.daemon or current is threading.main_thread():
        return action()
    thread = threading.Thread(target=action, daemon=False)  # The program's exit waits for it.
    try:
        thread.start()
    except RuntimeError:  # At exit no thread may start.
        return action()
    return thread.join(_SECONDS_TO_WAIT_FOR_END)


def before_drivers_close(action: Callable[[], None]) -> None:
    """Run `action` at exit, while the drivers of remote file systems can still connect.

    They close their sessions in finalizers, and look up host names in thread pools.
    """
    import concurrent.futures.thread  # noqa: F401 (its exit hook must run after ours)

    with contextlib.suppress(AttributeError, RuntimeError):  # Before 3.9, or already exiting.
        threading._register_atexit(action)  # type: ignore[attr-defined]  # noqa: SLF001
    at_end(sys, action)


def is_worker() -> bool:
    """Whether `multiprocessing` has started this process."""
    process = sys.modules.get("multiprocessing.process")
    return process is not None and type(process.current_process()).__name__ != "_MainProcess"


def later(seconds: float, action: Callable[[], None]) -> Optional[threading.Timer]:
    """Run `action` in a thread after a while. At exit no thread may start, and this gives None."""
    if sys.is_finalizing():
        return None
    timer = threading.Timer(min(seconds, threading.TIMEOUT_MAX), action)
    timer.daemon = True
    try:
        timer.start()
    except RuntimeError:
        return None
    return timer
