"""Makes room for a new run without harming the one that was there before."""

import itertools
import os
import re
from typing import Dict, Sequence

from ...system import locks
from ...system.mounts import is_mounted_store


def is_live(paths: Sequence[str], if_unknown: bool = False) -> bool:
    """Whether some logger, in any process, is still writing to one of `paths`."""
    states = [locks.in_use(path) for path in paths if os.path.isfile(path) or os.path.isdir(path)]
    return any(if_unknown if state is None else state for state in states)


def set_aside(paths: Sequence[str]) -> Dict[str, str]:
    """Rename the paths that are not empty, and return each one's new path.

    All get the same number, as in `progress.1.csv` and `tb.1`.
    """
    for number in itertools.count(1):
        numbered = {path: with_infix(path, f".{number}") for path in paths}
        if not any(map(os.path.lexists, numbered.values())):
            break
    moved = {path: aside for path, aside in numbered.items() if holds_anything(path)}
    for path, aside in moved.items():
        try:
            os.rename(path, aside)
        except OSError:
            if not is_mounted_store(path):
                raise
            _move_by_copying(path, aside)
    return moved


def _move_by_copying(path: str, aside: str) -> None:
    """Move without renaming. On some stores `shutil.move` fails as it sets modes and times."""
    import shutil

    if os.path.isdir(path):
        os.mkdir(aside)
        for name in os.listdir(path):
            _move_by_copying(os.path.join(path, name), os.path.join(aside, name))
    else:
        shutil.copyfile(path, aside)
        os.remove(path)


def was_set_aside(path: str) -> bool:
    """Whether it is a logger's `tb/` under the name that `set_aside` gave it."""
    # A name that ends in a number with a point, such as tb_lr0.001, is the user's own.
    pattern = r"tb(.*\D|.*-(rank|pid)\d+)?\.[1-9]\d*"
    return re.fullmatch(pattern, os.path.basename(path)) is not None


def with_infix(path: str, infix: str) -> str:
    """`path` with `infix` before a text file's extension, or else at its end."""
    stem, extension = os.path.splitext(path)
    return path + infix if extension not in (".csv", ".json", ".txt") else stem + infix + extension


def holds_anything(path: str) -> bool:
    if os.path.isdir(path):
        return bool(os.listdir(path))
    return os.path.isfile(path) and os.path.getsize(path) > 0
