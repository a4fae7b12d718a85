"""The tables of known tools, each with a small reader that knows its steps and times.

`recognise` tries them in turn. A reader returns None for a table that is not its tool's.
"""

import itertools
import os
import re
from typing import Any, Dict, List, NamedTuple, Optional

from ..errors import warn
from .rows import joined, leaves

HPARAM_PREFIX = "hparams/"  # It marks the hyperparameters' columns in `export`'s tables.
MONITOR_STEPS = "timesteps"

_WIDE_COLUMNS = ["run", "step", "wall_time"]
_LONG_COLUMNS = {"run", "tag", "step", "wall_time", "value"}
# In a wide table, a tag that would pass for one of its own columns gets an apostrophe after it.
_RESERVED = re.compile(rf"(?s)(run|step|wall_time|{HPARAM_PREFIX}.*?)'*")


class Row(NamedTuple):
    line: int
    values: Dict[str, Any]
    """Empty cells are left out."""
    step: Any = None
    wall_time: Any = None
    run: str = "."


class Table(NamedTuple):
    path: str
    rows: List[Row]
    step_key: Optional[str] = None
    """The column that the rows' steps come from, unless they are counted."""
    hparams: Dict[str, Dict[str, Any]] = {}  # noqa: RUF012
    """By run."""

    @property
    def columns(self) -> List[str]:
        return list(dict.fromkeys(key for row in self.rows for key in row.values))


def has_logger_name(path: str) -> bool:
    """Whether it has a name that the logger, baselines or Spinning Up gives to its table."""
    return _is_named(path, r"progress.*\.(csv|json|txt)")


def is_export(columns: List[str], path: str) -> bool:
    if has_logger_name(path) and columns[:5] == sorted(columns[:5]):  # The logger sorts its keys.
        return False
    return is_wide(columns) or _is_long(columns)


def is_wide(columns: List[str]) -> bool:
    names = list(map(_plain, columns))
    return names[:3] == _WIDE_COLUMNS or (
        set(_WIDE_COLUMNS) <= set(names) and not _is_long(columns)
    )


def wide_column(tag: str) -> str:
    return f"{tag}'" if _RESERVED.fullmatch(tag) else tag


def recognise(table: Table) -> Table:
    """The table with the steps, times and runs that its layout gives it, if that is known."""
    columns = table.columns
    if is_export(columns, table.path):
        return (_wide_export if is_wide(columns) else _long_export)(table, columns)
    readers = [_ray] if has_logger_name(table.path) else [_ray, _download, _lightning, _keras]
    return next(filter(None, (reader(table, columns) for reader in readers)), table)


def with_steps(table: Table, step_key: str, time_key: Optional[str] = None) -> Table:
    rows = [
        row._replace(
            step=row.values.get(step_key),
            wall_time=row.values.get(time_key) if time_key else row.wall_time,
        )
        for row in table.rows
    ]
    return table._replace(rows=rows, step_key=step_key)


def monitor(table: Table, start: Any) -> Table:
    """Gym's and baselines' episodes: reward `r`, length `l`, and `t` seconds since `start`."""
    key, rows = _find(table.columns, "t") or "t", []
    for row in table.rows:
        is_timed = isinstance(start, (int, float)) and isinstance(row.values.get(key), (int, float))
        rows.append(row._replace(wall_time=start + row.values[key]) if is_timed else row)
    return table._replace(rows=rows)


def with_monitor_steps(table: Table) -> Table:
    """Episodes, each at the sum of the lengths so far."""
    totals = itertools.accumulate(row.values["l"] for row in table.rows)
    rows = [row._replace(step=total) for row, total in zip(table.rows, totals)]
    return table._replace(rows=rows, step_key=MONITOR_STEPS)


def has_episodes(table: Table) -> bool:
    return all("r" in row.values and type(row.values.get("l")) is int for row in table.rows)


def _is_named(path: str, pattern: str) -> bool:
    return re.fullmatch(pattern, os.path.basename(path).lower()) is not None


def _plain(column: str) -> str:
    return column.lower().replace(" ", "_")


def _find(columns: List[str], name: str) -> Optional[str]:
    """The column of that name, however a person has spelled it."""
    return next((column for column in columns if _plain(column) == name), None)


def _is_long(columns: List[str]) -> bool:
    own = {_plain(name) for name in columns if not name.startswith(HPARAM_PREFIX)}
    return {"tag", "step", "value"} <= own and (own <= _LONG_COLUMNS or own > _LONG_COLUMNS)


def _long_export(table: Table, columns: List[str]) -> Table:
    """One scalar a row: run, tag, step, wall_time, value."""
    for name in columns:
        if _plain(name) not in _LONG_COLUMNS and not name.startswith(HPARAM_PREFIX):
            warn(f"{table.path} has a scalar in each row, so its column {name!r} is left out")
    rows, hparams = [], {}
    for row in table.rows:
        cell = {_plain(name): value for name, value in row.values.items()}
        if "value" not in cell:
            continue
        if "tag" not in cell:
            raise ValueError(f"{table.path}, line {row.line}: the tag is missing")
        values, run = {str(cell["tag"]): _number(cell["value"])}, str(cell.get("run", "."))
        rows.append(Row(row.line, values, cell.get("step"), cell.get("wall_time"), run))
        if run not in hparams:
            hparams[run] = _prefixed(row.values, HPARAM_PREFIX)
    return Table(table.path, rows, "step", hparams)


def _wide_export(table: Table, columns: List[str]) -> Table:
    """One step a row: run, step, wall_time, and a column for each tag."""
    own = [_find(columns, name) or name for name in _WIDE_COLUMNS]
    tags = {name: name for name in columns if name not in own and not _RESERVED.fullmatch(name)}
    tags.update({name: name[:-1] for name in columns if name not in tags and name.endswith("'")})
    rows, hparams = [], {}
    for line, cell, *_ in table.rows:
        run, step, wall_time = map(cell.get, own)
        run = "." if run is None else str(run)
        values = {tags[name]: _number(value) for name, value in cell.items() if name in tags}
        rows.append(Row(line, values, step, wall_time, run))
        if run not in hparams:
            hparams[run] = _prefixed({k: cell[k] for k in cell if k not in tags}, HPARAM_PREFIX)
    return Table(table.path, rows, "step", hparams)


def _download(table: Table, columns: List[str]) -> Optional[Table]:
    """One curve, from the link below a chart in TensorBoard. The file does not hold its tag."""
    step, value, wall_time = (_find(columns, name) for name in ("step", "value", "wall_time"))
    if not (step and value and wall_time) or (len(columns) > 3 and " " not in wall_time):
        return None
    rows = []
    for row in with_steps(table, step, wall_time).rows:
        values = {key: _number(x) for key, x in row.values.items() if key not in (step, wall_time)}
        rows += [row._replace(values=values)] if values else []
    return table._replace(rows=rows, step_key=step)


def _ray(table: Table, columns: List[str]) -> Optional[Table]:
    """Ray Tune's progress.csv and result.json, at the steps of its own TensorBoard logger."""
    iteration, timesteps, timestamp, seconds = (
        _find(columns, name)
        for name in ("training_iteration", "timesteps_total", "timestamp", "time_total_s")
    )
    if not (iteration and timestamp and seconds):
        return None
    has_timesteps = timesteps and all(row.values.get(timesteps) for row in table.rows)
    first = {joined(path): value for path, value in leaves(table.rows[0].values)}
    table = with_steps(table, timesteps if timesteps and has_timesteps else iteration, timestamp)
    return table._replace(hparams={".": _prefixed(first, "config/")})


def _lightning(table: Table, columns: List[str]) -> Optional[Table]:
    """The metrics.csv of Lightning's CSVLogger, whose training and validation rows share steps."""
    step = _find(columns, "step")
    return with_steps(table, step) if step and _is_named(table.path, r"metrics.*\.csv") else None


def _keras(table: Table, columns: List[str]) -> Optional[Table]:
    """One epoch a row, from Keras's CSVLogger or in the results.csv of Ultralytics."""
    epoch = _find(columns, "epoch")
    has_usual_name = _is_named(table.path, r"(history|results|training)\.(csv|log)")
    if not epoch or not (has_usual_name or (epoch == columns[0] and _find(columns, "loss"))):
        return None
    epochs: List[Any] = [row.values.get(epoch) for row in table.rows]
    if not all(isinstance(number, (int, float)) for number in epochs):
        return None
    # A second `fit` may append to the file, and start again from an earlier epoch.
    is_one_a_row = all(b == a + 1 or b < a for a, b in zip(epochs, epochs[1:]))
    return with_steps(table, epoch) if is_one_a_row else None


def _prefixed(values: Dict[str, Any], prefix: str) -> Dict[str, Any]:
    return {key[len(prefix) :]: value for key, value in values.items() if key.startswith(prefix)}


def _number(value: Any) -> Any:
    """JSON has no NaN or infinity, so `export` and TensorBoard write them as strings."""
    return float(value) if value in ("NaN", "Infinity", "-Infinity") else value
