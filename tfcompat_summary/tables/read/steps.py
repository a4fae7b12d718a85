"""Gives a table's rows their steps and wall times, and a hint where steps are only counted."""

import itertools
import math
import re
from typing import Any, Callable, List, Optional

from ...errors import WarnOnce
from ...values import to_step
from .. import cells
from .table import Table, TableRow

# As a step key, this stands for the sum of the lengths of a monitor's episodes.
_MONITOR_STEPS = "timesteps"
EPISODE_COLUMNS = {"r", "l"}  # A monitor's reward and length.
_MAX_SECONDS = 10**11  # As seconds this is the year 5138, and as milliseconds 1973.
# Columns that look like the step, the likeliest first.
_STEP_NAMES = (
    re.compile(r"(?i)(.*[/_ ])?total[/_ ]?(time|env_?)?(steps?|interacts)|(time)?steps[_ ]total"),
    re.compile(r"(?i)(.*/)?((global|env|num|train)[_ ]?)?_?(time_?)?steps?"),
    re.compile(r"(?i)(.*/)?(epochs?|iter(ations?)?)"),
)
_COUNTED = "The rows of {} are counted from 1"


def settle_steps(table: Table, key: Optional[str]) -> Table:
    """Give each row a whole step: from the column `key`, by the layout, or counted from 1."""
    if key not in (None, table.step_key):
        if key in table.columns:
            table = table.with_steps(key)
        elif key == _MONITOR_STEPS and _has_episodes(table):
            table = _with_monitor_steps(table)
        else:
            names = ", ".join(table.columns[:40])
            raise ValueError(f"{table.path} has no column {key!r}; it has {names}")
    warn_once = WarnOnce()
    rows = []
    for step, row in enumerate(table.rows, start=1):
        if table.step_key is not None:
            step = _step(row.step, table.step_key, f"{table.path}, line {row.line}", warn_once)
        rows.append(row._replace(step=step, wall_time=_wall_time(row, table.path, warn_once)))
    return table._replace(rows=rows)


def step_hint(table: Table) -> Optional[str]:
    """Advice for a table whose rows are counted, if it seems to have steps of its own."""
    if table.step_key is not None or not table.rows:
        return None
    hint = column_hint(table.path, table.columns, lambda x: [r.values.get(x) for r in table.rows])
    if hint is None and _has_episodes(table):
        advice = f"to add up the episodes' lengths: --step-key {_MONITOR_STEPS}"
        return f"{_COUNTED.format(table.path)}; {advice}"
    return hint


def column_hint(
    path: str, columns: List[str], values_of: Callable[[str], List[Any]]
) -> Optional[str]:
    """Advice for a table whose rows are counted, if a column looks like other steps."""
    for name in (name for pattern in _STEP_NAMES for name in filter(pattern.fullmatch, columns)):
        steps = values_of(name)
        if steps == list(range(1, len(steps) + 1)):
            return None
        are_whole = all(isinstance(step, (int, float)) and step % 1 == 0 for step in steps)
        if are_whole and steps[0] < steps[-1]:
            return f"{_COUNTED.format(path)}; {name!r} looks like the step: --step-key {name}"
    return None


def _step(value: Any, key: str, place: str, warn: WarnOnce) -> int:
    value = cells.decode(value) if isinstance(value, str) else value
    if not isinstance(value, (int, float)):
        shown = "empty" if value is None else f"{value!r}, not a number"
        raise ValueError(f"{place}: the step column {key!r} is {shown}")
    try:
        return to_step(key, value, warn)
    except ValueError as error:
        raise ValueError(f"{place}: {error}") from None


def _wall_time(row: TableRow, path: str, warn: WarnOnce) -> Optional[float]:
    seconds = cells.decode(row.wall_time) if isinstance(row.wall_time, str) else row.wall_time
    if not (isinstance(seconds, (int, float)) and math.isfinite(seconds)):
        return None
    if seconds > _MAX_SECONDS:
        warn(
            f"{path}, line {row.line}: the wall time {seconds} is taken for seconds since 1970; "
            "if it is in milliseconds, divide its column by 1000",
            "milliseconds",
        )
    return seconds


def _with_monitor_steps(table: Table) -> Table:
    """The table with each episode at the sum of the lengths so far."""
    totals = itertools.accumulate(row.values["l"] for row in table.rows)
    rows = [row._replace(step=total) for row, total in zip(table.rows, totals)]
    return table._replace(rows=rows, step_key=_MONITOR_STEPS)


def _has_episodes(table: Table) -> bool:
    rows = (row.values for row in table.rows)
    return all(row.keys() >= EPISODE_COLUMNS and type(row["l"]) is int for row in rows)
