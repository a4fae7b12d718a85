"""The user's cache folder, and the locks that let several processes share it."""

import contextlib
import os
from typing import TYPE_CHECKING, Callable, Iterator

from ..environment.optional import require

if TYPE_CHECKING:
    from pathlib import Path

VARIABLE = "TFCOMPAT_SUMMARY_CACHE"

ReportLine = Callable[[str], None]
"""A function that shows the user one line of progress."""


def folder() -> "Path":
    """Return the cache folder, which may not exist yet."""
    from pathlib import Path

    return Path(place())


def place(*parts: str) -> str:
    """Return a path in the cache folder as text, since pathlib would slow every patched start."""
    # platformdirs would move existing caches on macOS, and add 10 ms to each start of `run --tf`.
    default = os.path.join(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "tfcompat-summary")
    root = os.path.abspath(os.path.expanduser(os.environ.get(VARIABLE) or default))
    return os.path.join(root, *parts)


@contextlib.contextmanager
def locked(entry: str, report: ReportLine) -> Iterator[None]:
    """Keep other processes and threads from changing one entry of the cache.

    Args:
        entry: A name for the entry, such as "py37-tf1.15". It must be valid as a file name.
        report: Is called once if another holder makes us wait.
    """
    filelock = require("filelock")
    locks = folder() / "locks"
    locks.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(str(locks / entry))
    try:
        held = lock.acquire(timeout=0)
    except filelock.Timeout:
        report(f"waiting for another process that works on {entry}")
        held = lock.acquire()
    with held:
        yield
