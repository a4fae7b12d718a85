"""For `convert`: the rows of a table as events."""

import math
import os
from typing import Any, Callable, Dict, List, NamedTuple, Optional

from ..errors import WarnOnce
from ..reader.runs import listing
from ..summaries.lenient import for_tensorboard
from ..tables.plain import plain_row
from ..tables.progress import read_rows
from ..values import to_step
from ..writer import SummaryWriter
from .progress_line import Progress


class TableRow(NamedTuple):
    values: Dict[str, Any]
    step: int
    wall_time: float


def read_table(
    path: str, step_key: Optional[str], decimal: Optional[str], name: Callable[[str], Optional[str]]
) -> List[TableRow]:
    """All of the table, checked, so that a fault in it leaves no half-made run."""
    rows = read_rows(path, decimal)
    if not rows:
        raise ValueError(f"{path} holds no rows")
    columns = list(dict.fromkeys(key for row in rows for key in row.values))
    if step_key is not None and step_key not in columns:
        raise ValueError(f"{path} has no column {step_key!r}; it has {listing(columns, 40)}")

    events: List[TableRow] = []
    warn, modified = WarnOnce(), os.path.getmtime(path)
    for step, row in enumerate(rows, start=1):
        if step_key is not None:
            step = _step(row.values.get(step_key), step_key, f"{path}, line {row.line}", warn)
            if events and step < events[-1].step:
                warn(f"{path}, line {row.line}: {step_key!r} goes back to {step}", "back")
        values = for_tensorboard(plain_row(row.values))
        named = ((name(key), value) for key, value in values.items())
        wall_time = row.wall_time if row.wall_time and math.isfinite(row.wall_time) else modified
        events.append(
            TableRow({tag: value for tag, value in named if tag is not None}, step, wall_time)
        )
    if not any(event.values for event in events):
        raise ValueError(f"--drop leaves nothing of {path}")
    return events


def _step(value: Any, key: str, place: str, warn: WarnOnce) -> int:
    if not isinstance(value, (int, float)):
        shown = "empty" if value is None else f"{value!r}, not a number"
        raise ValueError(f"{place}: the step column {key!r} is {shown}")
    try:
        return to_step(key, value, warn)
    except ValueError as error:
        raise ValueError(f"{place}: {error}") from None


def write_table(
    path: str, events: List[TableRow], writer: SummaryWriter, progress: Progress
) -> None:
    numeric = {tag for e in events for tag, x in e.values.items() if isinstance(x, (int, float))}
    for done, (values, step, wall_time) in enumerate(events):
        # The curve keeps the column's name, even if a stray text comes first.
        row = {
            f"{tag}/text" if tag in numeric and isinstance(value, str) else tag: value
            for tag, value in values.items()
        }
        writer.log(row, step, wall_time)
        progress.reached(path, done, len(events))
