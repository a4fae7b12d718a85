"""Copies the rows of a table to a new run."""

import os
from typing import Any, Dict, List

from ...encoders.lenient import for_tensorboard
from ...errors import warn
from ...reader.damage import ReadWatcher
from ...tables.plain import plain_row
from ...tables.read.table import TableRow
from ...writer import SummaryWriter
from .renaming import Renaming
from .thinning import Thinning


def prepare_rows(
    path: str, rows: List[TableRow], renaming: Renaming, thinning: Thinning
) -> List[TableRow]:
    """Return one run's rows, with only the values to write and under their final tags."""
    named = []
    for row in rows:
        values = for_tensorboard(plain_row(row.values))
        pairs = ((renaming.new_name(key), value) for key, value in values.items())
        named.append({tag: value for tag, value in pairs if tag is not None})
    keeps = thinning.plan(
        ((tag, _kind(value)), row.step)
        for row, values in zip(rows, named)
        for tag, value in values.items()
    )
    numeric = {tag for values in named for tag, x in values.items() if _kind(x) == "scalar"}
    prepared = []
    for row, values in zip(rows, named):
        # Text in a column of numbers gets another tag, so that the curve keeps the column's name.
        kept = {
            f"{tag}/text" if tag in numeric and isinstance(value, str) else tag: value
            for tag, value in values.items()
            if keeps((tag, _kind(value)))
        }
        if kept:
            prepared.append(row._replace(values=kept))
    _warn_if_steps_go_back(path, prepared)
    return prepared


def write_rows(
    path: str, rows: List[TableRow], writer: SummaryWriter, watcher: ReadWatcher
) -> None:
    modified = os.path.getmtime(path)
    for done, row in enumerate(rows):
        writer.log(row.values, row.step, modified if row.wall_time is None else row.wall_time)
        watcher.reached(path, done, len(rows))


def _kind(value: Any) -> str:
    if isinstance(value, str):
        return "text"
    return "scalar" if getattr(value, "size", 1) == 1 else "histogram"


def _warn_if_steps_go_back(path: str, rows: List[TableRow]) -> None:
    last_steps: Dict[str, int] = {}
    for row in rows:
        for tag in row.values:
            if row.step < last_steps.get(tag, row.step):
                warn(
                    f"{path}, line {row.line}: the step of {tag!r} goes back to {row.step}; "
                    "--mend keeps only the later points"
                )
                return
            last_steps[tag] = row.step
