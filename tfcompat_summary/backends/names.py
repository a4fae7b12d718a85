"""Names of event files: `events.out.tfevents.<second>.<host>.<moment>.<pid>.<family>`.

TensorFlow's writers make the part up to the host, and truncate a file that has the same
name. The rest makes the name unique, and later names sort later, which is the order in
which TensorBoard reads.
"""

import os
import time
from typing import Iterable

from ..system.paths import host_name

_PREFIX = "events.out.tfevents."
_last_moment = 0


def new_family() -> str:
    """A mark shared by the files of a writer and of its copies in other processes."""
    return os.urandom(4).hex()


def _next_moment() -> int:
    global _last_moment
    _last_moment = max(int(time.time() * 1e6), _last_moment + 1)  # Clocks get set back.
    return _last_moment


def unique_suffix(family: str) -> str:
    return f".{_next_moment():014x}.{os.getpid()}.{family}"


def file_name(suffix: str) -> str:
    return f"{_PREFIX}{_next_moment() // 10**6:010d}.{host_name()}{suffix}"


def loses_tie(name: str, older_names: Iterable[str]) -> bool:
    """Whether `name` sorts before that of an older file from the same second."""
    second = name[: len(_PREFIX) + 10]
    return any(other.startswith(second) and other > name for other in older_names)


def made_by_relative(name: str, family: str) -> bool:
    return f".{family}" in name and f".{os.getpid()}.{family}" not in name
