"""Turns the rows of a table into events."""

import math
import os
from typing import Any, Dict, List, NamedTuple, Optional

from ..errors import WarnOnce
from ..reader.damage import Watcher
from ..reader.runs import listing
from ..summaries.lenient import for_tensorboard
from ..tables.plain import plain_row
from ..tables.progress import Row
from ..values import to_step
from ..writer import SummaryWriter
from .renaming import Renaming


class RowEvent(NamedTuple):
    values: Dict[str, Any]
    step: int
    wall_time: float


def to_events(
    path: str, rows: List[Row], step_key: Optional[str], renaming: Renaming
) -> List[RowEvent]:
    """Check all rows before any is written, so that a fault leaves no half-made run."""
    if not rows:
        raise ValueError(f"{path} holds no rows")
    columns = list(dict.fromkeys(key for row in rows for key in row.values))
    if step_key is not None and step_key not in columns:
        raise ValueError(f"{path} has no column {step_key!r}; it has {listing(columns, 40)}")

    events: List[RowEvent] = []
    warn, modified = WarnOnce(), os.path.getmtime(path)
    for step, row in enumerate(rows, start=1):
        if step_key is not None:
            step = _step(row.values.get(step_key), step_key, f"{path}, line {row.line}", warn)
            if events and step < events[-1].step:
                warn(f"{path}, line {row.line}: {step_key!r} goes back to {step}", "back")
        values = for_tensorboard(plain_row(row.values))
        named = ((renaming.new_name(key), value) for key, value in values.items())
        wall_time = row.wall_time if row.wall_time and math.isfinite(row.wall_time) else modified
        kept = {tag: value for tag, value in named if tag is not None}
        events.append(RowEvent(kept, step, wall_time))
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


def write_events(
    path: str, events: List[RowEvent], writer: SummaryWriter, watcher: Watcher
) -> None:
    numeric = {tag for e in events for tag, x in e.values.items() if isinstance(x, (int, float))}
    for done, (values, step, wall_time) in enumerate(events):
        # The curve keeps the column's name, even if a stray text comes first.
        row = {
            f"{tag}/text" if tag in numeric and isinstance(value, str) else tag: value
            for tag, value in values.items()
        }
        writer.log(row, step, wall_time)
        watcher.reached(path, done, len(events))
