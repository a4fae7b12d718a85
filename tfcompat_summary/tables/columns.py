"""The cells of a delimited table as values, column by column."""

import contextlib
import json
import re
from typing import Any, Container, Dict, List, Optional, Tuple

from ..errors import warn
from . import cells, numbers
from .delimited import Grid

NumberedRow = Tuple[int, Dict[str, Any]]  # A line number, and the values that are not gaps.

_NEARLY_A_NUMBER = re.compile(r"\D{0,8}\d[\d.,]*\D{0,8}|#.*")  # such as $5 or 3 ms


def to_values(
    grid: Grid, path: str, decimal: Optional[str], verbatim: bool, of_text: Container[str]
) -> List[NumberedRow]:
    """The rows that hold anything. The columns in `of_text` hold names, never numbers.

    A `verbatim` table is as a program wrote it, so `none`, `007` and `5%` in it are text.
    """
    columns = {
        name: [row[index] for _, row in grid.rows] for index, name in enumerate(grid.columns)
    }
    of_numbers = [column for name, column in columns.items() if name not in of_text]
    verbatim = verbatim and decimal is None and not numbers.has_only_decimal_commas(of_numbers)
    mark, in_doubt = decimal or ".", ""
    if not (verbatim or decimal):
        mark, in_doubt = numbers.decimal_mark(of_numbers, grid.delimiter)

    rows: List[NumberedRow] = [(line, {}) for line, _ in grid.rows]
    for name, column in columns.items():
        keeps_words = verbatim or name in of_text or _is_text(column)
        for (line, values), cell in zip(rows, column):
            if not cell.strip() or (not keeps_words and numbers.is_gap(cell)):
                continue
            if name in of_text:
                values[name] = cells.decode_text(cell)
                continue
            try:
                number = _as_logged(cell) if verbatim else numbers.read(cell, mark, in_doubt)
            except ValueError as error:
                raise ValueError(f"{path}, line {line}: {error}") from None
            values[name] = _not_a_number(cell) if number is None else number
    rows = [row for row in rows if row[1]]
    for name in columns:
        if name not in of_text:
            _check_text_among_numbers(path, rows, name, verbatim)
    return rows


def _is_text(column: List[str]) -> bool:
    """Whether words such as `none` are values in it, and do not stand for missing numbers."""
    if any(map(numbers.is_number, column)):
        return False
    return any(cell.lower() == "none" or not numbers.is_gap(cell) for cell in column)


def _as_logged(cell: str) -> Optional[numbers.Number]:
    value = cells.decode(cell)
    return None if isinstance(value, str) else value


def _not_a_number(cell: str) -> Any:
    if cell.startswith(("[", "{")):  # The logger writes arrays and dicts as JSON.
        with contextlib.suppress(ValueError, RecursionError):
            return json.loads(cell)
    return cells.decode_text(cell)


def _check_text_among_numbers(
    path: str, rows: List[NumberedRow], name: str, verbatim: bool
) -> None:
    texts = [(line, row[name]) for line, row in rows if isinstance(row.get(name), str)]
    if not texts:
        return
    has_numbers = any(isinstance(row.get(name), (int, float)) for _, row in rows)
    problem = "{}, line {}: {!r} in {!r} is not a number".format
    is_first_column = name == next(iter(rows[0][1]))
    if has_numbers and is_first_column and texts[-1][0] == rows[-1][0] and not verbatim:
        advice = "if that line is a total or a note, remove it"
        raise ValueError(f"{problem(path, *texts[-1], name)}; {advice}")
    if verbatim and not has_numbers and len({text for _, text in texts}) == 1:
        return  # It is a setting, such as gpus="0,1".
    for line, text in texts:
        if has_numbers or _NEARLY_A_NUMBER.fullmatch(text):
            warn(f"{problem(path, line, text, name)}, so it is kept as text")
            return
