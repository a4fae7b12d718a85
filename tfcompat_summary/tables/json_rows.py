"""The rows of any JSON file: one object a line, an array, or a list inside one object."""

import itertools
from typing import Any, Dict, List

from . import json_lines, layouts
from .layouts import Row, Table
from .rows import joined, leaves

_DOWNLOAD_COLUMNS = ("Wall time", "Step", "Value")


def parse(text: str, path: str) -> Table:
    documents = list(json_lines.documents(text, path))
    if (
        len(documents) == 1
        and isinstance(documents[0][1], dict)
        and not layouts.has_logger_name(path)
    ):
        line, whole = documents[0]
        if isinstance(whole.get("log_history"), list):  # Hugging Face's trainer_state.json
            return layouts.with_steps(_table(path, [(line, whole["log_history"])]), "step")
        documents = [(line, _rows_within(whole, path))]
    table = _table(path, documents)
    first, second, *_ = [row.values for row in table.rows[:2]] + [{}, {}]
    if "t_start" in first and "t" not in first and "t" in second:
        return layouts.monitor(Table(path, table.rows[1:]), first["t_start"])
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
                rows.append(Row(line, values))
    return Table(path, rows)


def _is_wall_time(value: Any) -> bool:
    """Whether it could be seconds since 1970, rather than a step or a measurement."""
    return isinstance(value, (int, float)) and value > 10**9


def _rows_within(whole: Dict[str, Any], path: str) -> List[Any]:
    """The rows of a file that is a single object. With no list of them, it is the only row."""
    lists = {joined(keys): value for keys, value in leaves(whole) if isinstance(value, list)}
    of_rows = [key for key, items in lists.items() if items and isinstance(items[0], (dict, list))]
    if len(of_rows) > 1:
        raise ValueError(f"{path} holds several lists of rows, {of_rows}; save one of them alone")
    if of_rows:
        return lists[of_rows[0]]
    # Keras's `History.history` has a list for each column, and pandas a mapping from row numbers.
    columns = [
        list(column.values()) if isinstance(column, dict) and "0" in column else column
        for column in whole.values()
    ]
    if all(isinstance(column, list) for column in columns):
        return [dict(zip(whole, row)) for row in itertools.zip_longest(*columns)]
    return [whole]
