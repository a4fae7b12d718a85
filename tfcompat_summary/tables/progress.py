"""Any progress table or monitor file, as rows of values."""

import json
import re
from typing import Any, Dict, List, NamedTuple, Optional

from ..errors import WarnOnce
from . import cells, delimited, json_lines, numbers
from .text_files import read_text

_NEARLY_A_NUMBER = re.compile(r"\D{0,8}\d[\d.,]*\D{0,8}|#.*")  # such as $5 or 3 ms


class Row(NamedTuple):
    line: int
    values: Dict[str, Any]
    """Without the gaps."""
    wall_time: Optional[float] = None


def read_rows(path: str, decimal: Optional[str] = None) -> List[Row]:
    """The rows that hold anything. `decimal` settles how to read a number like 1,234."""
    text = read_text(path).lstrip()
    if "\0\0" in text[:1000]:
        raise ValueError(f"{path} is not a table, nor an event file with tfevents in its name")
    if text.startswith(("{", "[")):
        rows = [Row(line, _without_gaps(row)) for line, row in json_lines.read(path)]
        start = rows.pop(0).values["t_start"] if rows and "t_start" in rows[0].values else None
    else:
        rows = _delimited_rows(path, decimal)
        match = re.match(r'"?#.*?t_start"+: *(\d+\.?\d*)', text)  # the first line of a monitor file
        start = match and float(match.group(1))
    if isinstance(start, (int, float)):
        rows = [_timed(row, start) for row in rows]
    return [row for row in rows if row.values]


def _without_gaps(row: Dict[str, Any]) -> Dict[str, Any]:
    return {key: value for key, value in row.items() if value is not None}


def _timed(row: Row, start: float) -> Row:
    elapsed = row.values.get("t")
    return row._replace(wall_time=start + elapsed) if isinstance(elapsed, (int, float)) else row


def _delimited_rows(path: str, decimal: Optional[str]) -> List[Row]:
    grid = delimited.read(path)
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
    if cell.startswith(("[", "{")):  # as the logger writes arrays and dicts
        try:
            return json.loads(cell)
        except (ValueError, RecursionError):
            pass
    return cells.decode_text(cell)


def _check_text_among_numbers(path: str, rows: List[Row]) -> None:
    numeric = {key for row in rows for key, x in row.values.items() if isinstance(x, (int, float))}
    warn = WarnOnce()
    for row in rows:
        for key, value in row.values.items():
            if isinstance(value, str) and (key in numeric or _NEARLY_A_NUMBER.fullmatch(value)):
                problem = f"{path}, line {row.line}: {value!r} in {key!r} is not a number"
                if row is rows[-1] and key in numeric:
                    raise ValueError(f"{problem}; if that line is a total or a note, remove it")
                warn(f"{problem}, so it is kept as text", key)
