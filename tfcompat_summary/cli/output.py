"""What the commands print."""

import os
import shlex
import sys
from typing import Sequence

from ..system.terminal import emit, printable


def say(line: str = "") -> None:
    emit(sys.stdout, printable(line) + "\n")


def say_table(rows: Sequence[Sequence[str]], indent: str = "  ", right: Sequence[int] = ()) -> None:
    """Aligned columns; those whose index is in `right` are flush right."""
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows)]
    for row in rows:
        cells = (
            cell.rjust(width) if index in right else cell.ljust(width)
            for index, (cell, width) in enumerate(zip(row, widths))
        )
        say((indent + "  ".join(cells)).rstrip())


def quoted(path: str) -> str:
    """`path` as it must be typed into a shell."""
    return f'"{path}"' if os.name == "nt" else shlex.quote(path)


def tensorboard_command(folder: str) -> str:
    return f"tensorboard --logdir {quoted(folder)}"
