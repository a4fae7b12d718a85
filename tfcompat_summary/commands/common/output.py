"""What the commands print: lines, tables, and a progress bar for long work."""

import os
import sys
import time
from typing import Any, List, Sequence

from ...reader.damage import ReadWatcher
from ...system.terminal import emit, printable

_QUIET_SECONDS = 0.5
_BAR_FORMAT = "{percentage:3.0f}% of {desc} |{bar}| {remaining}"


class Progress(ReadWatcher):
    """Shows a bar once the work has taken a while, if standard error is a terminal."""

    _bar: Any = None  # All instances share one bar, because they share one terminal.

    def __init__(self, strict: bool = False) -> None:
        super().__init__(strict)
        # tqdm's own `delay` is missing from the releases that old projects pin.
        self._due = time.monotonic() + _QUIET_SECONDS if sys.stderr.isatty() else float("inf")

    def reached(self, path: str, offset: int, size: int) -> None:
        if time.monotonic() < self._due:
            return
        name = printable(os.path.basename(path))
        bar = Progress._bar
        if bar is None or (bar.desc, bar.total) != (name, size) or offset < bar.n:
            self.clear()
            try:
                from tqdm import tqdm
            except ImportError:  # The commands also work with the standard library alone.
                return
            bar = tqdm(desc=name, initial=offset, total=size, leave=False, bar_format=_BAR_FORMAT)
            Progress._bar = bar
        bar.update(offset - bar.n)

    @classmethod
    def clear(cls) -> None:
        if cls._bar is not None:
            cls._bar.close()
            cls._bar = None


def say(line: str = "") -> None:
    Progress.clear()
    emit(sys.stdout, printable(line) + "\n")


def complain(severity: str, message: object) -> None:
    Progress.clear()
    emit(sys.stderr, f"tfcompat-summary: {severity}: {printable(str(message))}\n")


def report(line: str) -> None:
    """Show a line of progress. An indented line is an installer's own, and gets no prefix."""
    prefix = "" if line.startswith(" ") else "tfcompat-summary: "
    emit(sys.stderr, f"{prefix}{printable(line)}\n")


def has_unicode() -> bool:
    return "utf" in (sys.stdout.encoding or "").lower()


def say_table(rows: Sequence[Sequence[str]], indent: str = "  ", right: Sequence[int] = ()) -> None:
    for line in aligned(rows, indent, right):
        say(line)


def aligned(
    rows: Sequence[Sequence[str]], indent: str = "  ", right: Sequence[int] = ()
) -> List[str]:
    """Return the rows as lines. Columns whose index is in `right` are aligned to the right."""
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows)]
    lines = []
    for row in rows:
        cells = (
            cell.rjust(width) if index in right else cell.ljust(width)
            for index, (cell, width) in enumerate(zip(row, widths))
        )
        lines.append((indent + "  ".join(cells)).rstrip())
    return lines
