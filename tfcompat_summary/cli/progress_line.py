"""A line of progress for long work, shown only on a terminal."""

import os
import shutil
import sys
import time
from typing import Any, TypeVar

from ..reader.damage import Damage, Watcher
from ..system.terminal import emit, printable

_QUIET_SECONDS, _REFRESH_SECONDS = 0.5, 0.1

_Self = TypeVar("_Self")


class Progress(Watcher):
    def __init__(self, strict: bool = False) -> None:
        super().__init__(strict)
        self._due = time.monotonic() + _QUIET_SECONDS if sys.stderr.isatty() else float("inf")
        self._width = 0

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, *_: Any) -> None:
        self.clear()

    def reached(self, path: str, offset: int, size: int) -> None:
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + _REFRESH_SECONDS
            line = printable(f"{offset / max(size, 1):4.0%} of {os.path.basename(path)}")
            line = line[: shutil.get_terminal_size().columns - 1]
            emit(sys.stderr, "\r" + line.ljust(self._width))
            self._width = len(line)

    def damaged(self, damage: Damage) -> None:
        self.clear()
        super().damaged(damage)

    def clear(self) -> None:
        if self._width:
            emit(sys.stderr, "\r" + " " * self._width + "\r")
            self._width = 0
