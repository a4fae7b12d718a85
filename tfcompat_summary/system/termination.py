"""Runs a last action before SIGTERM ends the process."""

import os
import signal
import sys
import threading
import time
from typing import Callable

_SECONDS_BEFORE_WAKING = 0.1


def before_termination(action: Callable[[], None]) -> bool:
    """Run `action` when SIGTERM ends this process, unless the program handles that signal.

    Returns:
        False if the signal would still end the process at once. Only the main thread can set a
        handler, and on Windows none runs when a process is terminated.
    """

    def act_and_die() -> None:
        try:
            action()
        finally:
            os.kill(os.getpid(), signal.SIGTERM)

    def handler(*_: object) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        # The interrupted code may hold a lock that `action` needs, so it has to go on meanwhile.
        threading.Thread(target=act_and_die, daemon=False).start()

    if sys.platform == "win32":
        return False
    if signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
        if threading.current_thread() is not threading.main_thread():
            return False
        signal.signal(signal.SIGTERM, handler)
        _wake_main_thread_at_sigterm(handler)
    return True


def _wake_main_thread_at_sigterm(handler: object) -> None:
    """Python misses a signal that arrives just as the main thread starts to wait for a lock.

    An idle worker of a pool would then never end. So a second, harmless signal wakes that thread.
    """
    if sys.platform == "win32":
        return
    main_thread = threading.get_ident()
    reading_end, writing_end = os.pipe()
    os.set_blocking(writing_end, False)

    def wake_main_thread() -> None:
        while True:
            if signal.SIGTERM in os.read(reading_end, 64):
                time.sleep(_SECONDS_BEFORE_WAKING)
                if signal.getsignal(signal.SIGTERM) is handler:
                    signal.pthread_kill(main_thread, signal.SIGURG)

    if signal.getsignal(signal.SIGURG) == signal.SIG_DFL:
        signal.signal(signal.SIGURG, lambda *_: None)
    programs_wakeup_fd = signal.set_wakeup_fd(writing_end)
    if programs_wakeup_fd != -1:
        signal.set_wakeup_fd(programs_wakeup_fd)
    threading.Thread(target=wake_main_thread, daemon=True).start()
