"""Tables that were exported from event files: by our `export`, or by a link in TensorBoard."""

import re
from typing import Any, List, Optional

from ...errors import warn
from .table import Table, TableRow, find_column, normalised, under_prefix

HPARAM_PREFIX = "hparams/"  # It marks the hyperparameters' columns in `export`'s tables.

_WIDE_COLUMNS = ["run", "step", "wall_time"]
_LONG_COLUMNS = {"run", "tag", "step", "wall_time", "value"}
# In a wide table, a tag that is named like one of the fixed columns gets an apostrophe after it.
_RESERVED = re.compile(rf"(?s)(run|step|wall_time|{HPARAM_PREFIX}.*?)'*")


def wide_column(tag: str) -> str:
    """The name of a tag's column in a wide table."""
    return f"{tag}'" if _RESERVED.fullmatch(tag) else tag


def is_wide(columns: List[str]) -> bool:
    names = list(map(normalised, columns))
    return names[:3] == _WIDE_COLUMNS or (set(_WIDE_COLUMNS) <= set(names) and not is_long(columns))


def is_long(columns: List[str]) -> bool:
    own = {normalised(name) for name in columns if not name.startswith(HPARAM_PREFIX)}
    return {"tag", "step", "value"} <= own and (own <= _LONG_COLUMNS or own > _LONG_COLUMNS)


def read_long(table: Table, columns: List[str]) -> Table:
    """Read a table with a row for each scalar: run, tag, step, wall_time, value."""
    for name in columns:
        if normalised(name) not in _LONG_COLUMNS and not name.startswith(HPARAM_PREFIX):
            warn(f"{table.path} has a scalar in each row, so its column {name!r} is left out")
    rows = []
    hparams = {}
    for row in table.rows:
        cell = {normalised(name): value for name, value in row.values.items()}
        if "value" not in cell:
            continue
        if "tag" not in cell:
            raise ValueError(f"{table.path}, line {row.line}: the tag is missing")
        values = {str(cell["tag"]): _with_non_finite(cell["value"])}
        run = str(cell.get("run", "."))
        rows.append(TableRow(row.line, values, cell.get("step"), cell.get("wall_time"), run))
        if run not in hparams:
            hparams[run] = under_prefix(row.values, HPARAM_PREFIX)
    return Table(table.path, rows, "step", hparams)


def read_wide(table: Table, columns: List[str]) -> Table:
    """Read a table with a row for each step: run, step, wall_time, and a column for each tag."""
    own = [find_column(columns, name) or name for name in _WIDE_COLUMNS]
    tags = {name: name for name in columns if name not in own and not _RESERVED.fullmatch(name)}
    tags.update({name: name[:-1] for name in columns if name not in tags and name.endswith("'")})
    rows = []
    hparams = {}
    for line, cell, *_ in table.rows:
        run, step, wall_time = map(cell.get, own)
        run = "." if run is None else str(run)
        values = {
            tags[name]: _with_non_finite(value) for name, value in cell.items() if name in tags
        }
        rows.append(TableRow(line, values, step, wall_time, run))
        if run not in hparams:
            hparams[run] = under_prefix({k: cell[k] for k in cell if k not in tags}, HPARAM_PREFIX)
    return Table(table.path, rows, "step", hparams)


def read_download(table: Table, columns: List[str]) -> Optional[Table]:
    """One curve, from the link below a chart in TensorBoard. The file does not hold its tag."""
    step, value, wall_time = (find_column(columns, name) for name in ("step", "value", "wall_time"))
    if not (step and value and wall_time) or (len(columns) > 3 and " " not in wall_time):
        return None
    rows = []
    for row in table.with_steps(step, wall_time).rows:
        values = {
            key: _with_non_finite(x)
            for key, x in row.values.items()
            if key not in (step, wall_time)
        }
        rows += [row._replace(values=values)] if values else []
    return table._replace(rows=rows, step_key=step)


def _with_non_finite(value: Any) -> Any:
    """JSON has no NaN or infinity, so `export` and TensorBoard write them as strings."""
    return float(value) if value in ("NaN", "Infinity", "-Infinity") else value
