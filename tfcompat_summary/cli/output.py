"""What the commands print."""

import os
import shlex
import sys
from typing import Sequence

from ..terminal import emit, printable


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


def tensorboard_command(folder: str) -> str:
    quoted = f'"{folder}"' if os.name == "nt" else shlex.quote(folder)
    return f"tensorboard --logdir {quoted}"
