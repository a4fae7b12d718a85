"""A table in memory, whatever its file's format."""

import itertools
from typing import Any, Dict, List, Mapping, NamedTuple, Optional


class TableOptions(NamedTuple):
    """What the user has said about how to read a table."""

    step_key: Optional[str] = None
    decimal: Optional[str] = None
    """The decimal mark, which settles how to read a number like 1,234."""
    encoding: Optional[str] = None


class TableRow(NamedTuple):
    line: int
    values: Dict[str, Any]
    """Empty cells are left out."""
    step: Any = None
    wall_time: Any = None
    run: str = "."


class Table(NamedTuple):
    path: str
    rows: List[TableRow]
    step_key: Optional[str] = None
    """The column that the rows' steps come from, or None if the rows are counted."""
    hparams: Dict[str, Dict[str, Any]] = {}  # noqa: RUF012
    """The hyperparameters of each run that has any."""

    @property
    def columns(self) -> List[str]:
        return list(dict.fromkeys(itertools.chain.from_iterable(row.values for row in self.rows)))

    def with_steps(self, step_key: str, time_key: Optional[str] = None) -> "Table":
        """The table with its steps, and perhaps its wall times, taken from these columns."""
        rows = [
            row._replace(
                step=row.values.get(step_key),
                wall_time=row.values.get(time_key) if time_key else row.wall_time,
            )
            for row in self.rows
        ]
        return self._replace(rows=rows, step_key=step_key)

    def with_times_since(self, start: Any) -> "Table":
        """A monitor's table with wall times. Its column `t` has the seconds since `start`."""
        if not isinstance(start, (int, float)):
            return self
        key = find_column(self.columns, "t") or "t"
        rows = []
        for row in self.rows:
            seconds = row.values.get(key)
            is_timed = isinstance(seconds, (int, float))
            rows.append(row._replace(wall_time=start + row.values[key]) if is_timed else row)
        return self._replace(rows=rows)


def normalised(column: str) -> str:
    """A column's name in the form in which names are compared: `Wall time` is `wall_time`."""
    return column.lower().replace(" ", "_")


def find_column(columns: List[str], name: str) -> Optional[str]:
    """The column of that name, however a person has spelled it."""
    wanted = normalised(name)
    return next((column for column in columns if normalised(column) == wanted), None)


def under_prefix(values: Mapping[str, Any], prefix: str) -> Dict[str, Any]:
    """The values whose keys start with `prefix`, under the rest of their keys."""
    return {key[len(prefix) :]: value for key, value in values.items() if key.startswith(prefix)}
