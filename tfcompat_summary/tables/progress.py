"""Any progress table or monitor file, as rows of values."""

import contextlib
import itertools
import json
import os
import re
from typing import Any, Dict, List, NamedTuple, Optional

from ..errors import WarnOnce, warn
from . import cells, delimited, json_lines, numbers
from .text_files import NOT_A_TABLE, read_text

_TABLE_NAMES = ("progress.csv", "progress.json", "progress.txt")

_NEARLY_A_NUMBER = re.compile(r"\D{0,8}\d[\d.,]*\D{0,8}|#.*")  # such as $5 or 3 ms


class Row(NamedTuple):
    line: int
    values: Dict[str, Any]
    """Empty cells are left out."""
    wall_time: Optional[float] = None


def tables_among(paths: List[str]) -> List[str]:
    """The one progress table to prefer, or else all monitor files."""
    tables = [path for name in _TABLE_NAMES for path in paths if os.path.basename(path) == name]
    return tables[:1] or [path for path in paths if path.endswith(("monitor.csv", "monitor.json"))]


def read_rows(
    path: str, decimal: Optional[str] = None, encoding: Optional[str] = None
) -> List[Row]:
    """The rows that hold anything. `decimal` settles how to read a number like 1,234."""
    text = read_text(path, encoding)
    if "\0\0" in text[:1000]:
        raise ValueError(NOT_A_TABLE.format(path))
    if re.match(r"\s*(\[\s*)?[{\]]", text):
        parsed = json_lines.parse(text, path)
        rows = [Row(n, {key: x for key, x in row.items() if x is not None}) for n, row in parsed]
        is_monitor = len(rows) > 1 and "t_start" in rows[0].values and "t" in rows[1].values
        is_monitor = is_monitor and "t" not in rows[0].values
        start = rows.pop(0).values["t_start"] if is_monitor else None
    else:
        rows = _delimited_rows(delimited.parse(text, path), path, decimal)
        match = re.match(r'\s*"?#.*?t_start"+: *(\d+\.?\d*)', text)  # A monitor file's first line.
        start = match and float(match.group(1))
    for index, (line, values, _) in enumerate(rows):
        if isinstance(start, (int, float)) and isinstance(values.get("t"), (int, float)):
            rows[index] = Row(line, values, start + values["t"])
    return [row for row in rows if row.values]


def _delimited_rows(grid: delimited.Grid, path: str, decimal: Optional[str]) -> List[Row]:
    if grid.columns and all(map(cells.spells_number, grid.columns)):
        warn(f"{path} seems to have no header; its first row is taken for the names")
    lone_cell = grid.rows[0][1][0] if len(grid.columns) == 1 and grid.rows else ""
    words = lone_cell.split()
    if len(words) > 1 and all(map(_is_number, words)) and not _is_number(lone_cell):
        raise ValueError(f"{path} has spaces between its columns; save it with tabs or commas")
    header = _header_in_first_row(grid)
    if header:
        delimited.warn_of_title(path, grid.rows[0][0])
        rows_below = [(line, row[: len(header)]) for line, row in grid.rows[1:]]
        grid = grid._replace(columns=header, rows=rows_below)
    names = [name.strip() or name for name in grid.columns]
    names = names if len(set(names)) == len(names) else grid.columns
    # Files that were joined end to end repeat their header.
    records = [(n, row) for n, row in grid.rows if list(map(str.strip, row)) != names]
    decimal = decimal or numbers.decimal_mark(cell for _, row in records for cell in row)

    rows = []
    for line, record in records:
        values = {}
        for name, cell in zip(names, record):
            if not numbers.is_gap(cell):
                values[name] = _value(cell, decimal, grid.delimiter, f"{path}, line {line}")
        rows.append(Row(line, values))
    _check_text_among_numbers(path, [row for row in rows if row.values])
    return rows


def _is_number(cell: str) -> bool:
    return any(numbers.parse(cell, mark) is not None for mark in ".,")


def _header_in_first_row(grid: delimited.Grid) -> List[str]:
    """The first row's cells, if they name columns of numbers. The header was then a title."""
    if len(grid.rows) < 2:
        return []
    (_, first), (_, second) = grid.rows[:2]
    names = list(itertools.takewhile(lambda cell: not numbers.is_gap(cell), first))
    below = [cell for cell in second if not numbers.is_gap(cell)]
    are_names = len(set(names)) == len(names) and not any(map(_is_number, names))
    cover_all = not any(cell.strip() for _, row in grid.rows for cell in row[len(names) :])
    return names if are_names and cover_all and below and all(map(_is_number, below)) else []


def _value(cell: str, decimal: Optional[str], delimiter: str, place: str) -> Any:
    number = numbers.parse(cell, decimal or ".")
    if decimal is None and ("," in cell or (delimiter == ";" and "." in cell)):
        other = numbers.parse(cell, ",")
        if None not in (number, other) and number != other:
            raise ValueError(
                f"{place}: {cell.strip()!r} may be {number} or {other}; "
                "name the decimal mark with --decimal"
            )
    if number is not None:
        return number
    if cell.startswith(("[", "{")):  # The logger writes arrays and dicts as JSON.
        with contextlib.suppress(ValueError, RecursionError):
            return json.loads(cell)
    return cells.decode_text(cell)


def _check_text_among_numbers(path: str, rows: List[Row]) -> None:
    numeric = {key for row in rows for key, x in row.values.items() if isinstance(x, (int, float))}
    warn_once = WarnOnce()
    for row in rows:
        for key, value in row.values.items():
            if isinstance(value, str) and (key in numeric or _NEARLY_A_NUMBER.fullmatch(value)):
                problem = f"{path}, line {row.line}: {value!r} in {key!r} is not a number"
                if row is rows[-1] and key in numeric and key == next(iter(rows[0].values)):
                    raise ValueError(f"{problem}; if that line is a total or a note, remove it")
                warn_once(f"{problem}, so it is kept as text", key)
