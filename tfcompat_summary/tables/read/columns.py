"""The cells of a delimited table as values, column by column."""

import contextlib
import functools
import json
import re
from typing import Any, Callable, Container, Dict, List, Optional, Tuple

from ...errors import warn
from .. import cells
from . import numbers
from .delimited import Grid

NumberedRow = Tuple[int, Dict[str, Any]]  # A line number, and the values that are not gaps.

_NEARLY_A_NUMBER = re.compile(r"\D{0,8}\d[\d.,]*\D{0,8}|#.*")  # Examples are $5 and 3 ms.
_ADDRESS = re.compile(r"\d{1,3}(\.\d{1,3}){3}")  # Ray logs its machine's in every row.
_NEVER_REFORMATTED = re.compile(r"0\d.*|.*%|[A-Za-z]+")


def to_values(
    grid: Grid, path: str, decimal: Optional[str], as_logged: Container[str], names: Container[str]
) -> List[NumberedRow]:
    """The values of each row that is not empty.

    Args:
        decimal: The decimal mark, if the user has named it.
        as_logged: The columns that are as we wrote them, so that `none`, `007` and `5%` are text.
        names: The columns that never hold numbers.
    """
    columns = {key: [row[at] for _, row in grid.rows] for at, key in enumerate(grid.columns)}
    plain = {key for key in columns if key not in names and numbers.are_plain(columns[key])}
    may_be_numbers = {key: column for key, column in columns.items() if key not in names}
    others = [column for key, column in may_be_numbers.items() if key not in plain]
    mark = decimal or "."
    in_doubt = ""
    own_marks = {}
    if not decimal and (grid.delimiter == ";" or any(map(numbers.may_need_comma, others))):
        mark, in_doubt = numbers.decimal_mark(list(may_be_numbers.values()), grid.delimiter)
        own_marks = {key: numbers.own_mark(column) for key, column in may_be_numbers.items()}
    if {".", ","} <= set(own_marks.values()):
        in_doubt = ".,"
    elif decimal or (mark == "," and "," in own_marks.values() and not in_doubt):
        as_logged = ()  # A spreadsheet has saved it with decimal commas.
    if mark != "." or in_doubt:
        plain = set()

    rows: List[NumberedRow] = [(line, {}) for line, _ in grid.rows]
    for key, column in columns.items():
        if key in names:
            read: Callable[[str], Any] = cells.decode_text
        elif key in plain:
            read = numbers.read_plain
        elif key in as_logged:
            read = functools.partial(_logged_value, any(map(cells.spells_number, column)))
        else:
            own_mark = own_marks.get(key)
            marks = (own_mark, "") if own_mark else (mark, in_doubt)
            read = functools.partial(_typed_value, *marks, _is_text(column))
        for (line, values), cell in zip(rows, column):
            try:
                value = read(cell) if cell.strip() else None
            except ValueError as error:
                raise ValueError(f"{path}, line {line}: {error}") from None
            if value is not None:
                values[key] = value
    rows = [row for row in rows if row[1]]
    for key in columns:
        if key not in names and key not in plain:
            _check_text_among_numbers(path, rows, key, key in as_logged)
    return rows


def _logged_value(is_among_numbers: bool, cell: str) -> Any:
    """The value of a cell that the logger or `export` wrote."""
    value = cells.decode(cell)
    if not isinstance(value, str):
        return value
    # A spreadsheet may have given the numbers another form, such as 1,234.5.
    may_be_number = (is_among_numbers or "." in cell) and not _NEVER_REFORMATTED.fullmatch(cell)
    number = numbers.parse(cell, ".") if may_be_number else None
    return _not_a_number(cell) if number is None else number


def _typed_value(mark: str, in_doubt: str, is_among_text: bool, cell: str) -> Any:
    """The value of a cell that a person or another program wrote."""
    if numbers.is_gap(cell) and not is_among_text:
        return None
    number = numbers.read(cell, mark, in_doubt)
    return _not_a_number(cell) if number is None else number


def _is_text(column: List[str]) -> bool:
    """Whether words such as `none` are values in it, and do not stand for missing numbers."""
    if any(map(numbers.is_number, column)):
        return False
    return any(cell.lower() == "none" or not numbers.is_gap(cell) for cell in column)


def _not_a_number(cell: str) -> Any:
    if cell.startswith(("[", "{")):  # The logger writes arrays and dicts as JSON.
        with contextlib.suppress(ValueError, RecursionError):
            return json.loads(cell)
    return cells.decode_text(cell)


def _check_text_among_numbers(
    path: str, rows: List[NumberedRow], name: str, is_as_logged: bool
) -> None:
    """Warn of text where numbers are expected, and refuse a last line that looks like a total."""
    texts = [(line, row[name]) for line, row in rows if isinstance(row.get(name), str)]
    if not texts:
        return
    has_numbers = any(isinstance(row.get(name), (int, float)) for _, row in rows)
    problem = "{}, line {}: {!r} in {!r} is not a number".format
    is_first_column = name == next(iter(rows[0][1]))
    if has_numbers and is_first_column and texts[-1][0] == rows[-1][0] and not is_as_logged:
        advice = "if that line is a total or a note, remove it"
        raise ValueError(f"{problem(path, *texts[-1], name)}; {advice}")
    if is_as_logged and not has_numbers and len({text for _, text in texts}) == 1:
        return  # It is a setting, such as gpus="0,1".
    for line, text in texts:
        if has_numbers or (_NEARLY_A_NUMBER.fullmatch(text) and not _ADDRESS.fullmatch(text)):
            warn(f"{problem(path, line, text, name)}, so it is kept as text")
            return
