"""Names of event files: `events.out.tfevents.<second>.<host>.<moment>.<pid>.<writer_id>`.

TensorFlow's writers make the part up to the host, and truncate a file that has the same
name. The rest makes the name unique, and later names sort later, which is the order in
which TensorBoard reads. A writer shares its id with its copies in other processes.
"""

import os
import time
from typing import Iterable

from ..system.paths import host_name

_PREFIX = "events.out.tfevents."
_last_moment = 0


def _next_moment() -> int:
    global _last_moment
    _last_moment = max(int(time.time() * 1e6), _last_moment + 1)  # The clock may be set back.
    return _last_moment


def unique_suffix(writer_id: str) -> str:
    return f".{_next_moment():014x}.{os.getpid()}.{writer_id}"


def file_name(suffix: str) -> str:
    return f"{_PREFIX}{_next_moment() // 10**6:010d}.{host_name()}{suffix}"


def name_that_sorts_first(writer_id: str) -> str:
    """A name that sorts before those of all files so far, even earlier ones from this function."""
    return f"{_PREFIX}0.{2**56 - _next_moment():014x}.{os.getpid()}.{writer_id}"


def sorts_before_older_file(name: str, older_names: Iterable[str]) -> bool:
    """Whether `name` sorts before that of an older file from the same second."""
    second = name[: len(_PREFIX) + 10]
    return any(other.startswith(second) and other > name for other in older_names)


def made_by_copy(name: str, writer_id: str) -> bool:
    """Whether a copy of the writer made this file in another process."""
    return f".{writer_id}" in name and f".{os.getpid()}.{writer_id}" not in name
