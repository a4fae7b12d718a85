"""The rows of any JSON file: one object a line, an array, or a list inside one object."""

import itertools
from typing import Any, Dict, List

from ...errors import warn
from .. import json_lines
from ..rows import joined, leaves
from . import layouts
from .table import Table, TableRow

_DOWNLOAD_COLUMNS = ("Wall time", "Step", "Value")


def parse(text: str, path: str) -> Table:
    documents = list(json_lines.documents(text, path))
    is_one_object = len(documents) == 1 and isinstance(documents[0][1], dict)
    if is_one_object and not layouts.LOGGER.has_name_of(path):
        line, whole = documents[0]
        for layout in layouts.LAYOUTS:
            if layout.rows_key and isinstance(whole.get(layout.rows_key), list):
                table = _table(path, [(line, whole[layout.rows_key])])
                return table.with_steps(layout.step_column, layout.time_column)
        documents = [(line, _rows_within(whole, path))]
    table = _table(path, documents)
    first, second, *_ = [row.values for row in table.rows[:2]] + [{}, {}]
    if "t_start" in first and "t" not in first and "t" in second:  # A monitor's first line.
        return Table(path, table.rows[1:]).with_times_since(first["t_start"])
    return layouts.recognise(table)


def _table(path: str, documents: List[Any]) -> Table:
    rows = []
    for line, document in documents:
        for row in document if isinstance(document, list) else [document]:
            if isinstance(row, list) and len(row) == 3 and _is_wall_time(row[0]):
                row = dict(zip(_DOWNLOAD_COLUMNS, row))
            if not isinstance(row, dict):
                raise ValueError(f"{path}, line {line}: expected one JSON object for each row")
            values = {key: value for key, value in row.items() if value is not None}
            if values:
                rows.append(TableRow(line, values))
    return Table(path, rows)


def _is_wall_time(value: Any) -> bool:
    """Whether it could be seconds since 1970, rather than a step or a measurement."""
    return isinstance(value, (int, float)) and value > 10**9


def _rows_within(whole: Dict[str, Any], path: str) -> List[Any]:
    """The rows of a file that is a single object. If it holds no list, it is the only row."""
    lists = {joined(keys): value for keys, value in leaves(whole) if isinstance(value, list)}
    of_rows = [key for key, items in lists.items() if items and isinstance(items[0], (dict, list))]
    if len(of_rows) > 1:
        raise ValueError(f"{path} holds several lists of rows, {of_rows}; save one of them alone")
    if of_rows:
        rows = lists.pop(of_rows[0])
        others = [key for key, items in lists.items() if items]
        if others:
            warn(f"{path}: the rows are those of {of_rows[0]!r}, so {others} are left out")
        return rows
    if whole and all(key.isdecimal() and isinstance(row, dict) for key, row in whole.items()):
        return [{"index": int(key), **row} for key, row in whole.items()]
    # Keras's `History.history` has a list for each column, and pandas a mapping from row numbers.
    unnumbered = {
        key: list(column.values()) if isinstance(column, dict) and "0" in column else column
        for key, column in whole.items()
    }
    cells = {joined(keys): value for keys, value in leaves(unnumbered)}
    are_lists = [isinstance(value, list) for value in cells.values()]
    # In JSON Lines, an array beside single values is a cell of the first row.
    if not (all if path.lower().endswith(".jsonl") else any)(are_lists):
        return [whole]
    columns = (value if isinstance(value, list) else [value] for value in cells.values())
    return [dict(zip(cells, row)) for row in itertools.zip_longest(*columns)]
