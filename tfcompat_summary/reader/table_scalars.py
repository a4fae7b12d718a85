"""Chosen columns of a table, as the scalars of runs."""

import math
from typing import Any, Callable, Dict, List, NamedTuple, Optional, Sequence, Tuple

import numpy as np

from ..tables.cells import spells_number
from ..tables.read import layouts, numbers, regular
from ..tables.read.files import parse, read_table
from ..tables.read.steps import EPISODE_COLUMNS, column_hint, settle_steps, step_hint
from ..tables.read.table import Table, TableOptions, TableRow, find_column
from ..tables.rows import joined, leaves
from ..tables.text_files import read_text
from ..values import Array
from .series import Scalars


class TableScalars(NamedTuple):
    """What was read of one table. Its one run is named ".", unless `export` wrote it."""

    scalars: Dict[str, Dict[str, Scalars]]
    """The wanted columns of every run. Wall times that the table lacks are NaN."""
    hparams: Dict[str, Dict[str, Any]]
    """The hyperparameters of each run that has any."""
    hint: Optional[str] = None
    """Advice for the user, if the rows were counted though a column looks like the step."""


def read_columns(
    files: Sequence[str], wanted: Callable[[str], bool], options: TableOptions
) -> TableScalars:
    """The numbers in a table's wanted columns. `wanted` is asked about each column of numbers."""
    if len(files) > 1:
        return _of_rows(read_table(files, options), wanted, options.step_key)
    (path,) = files
    text = read_text(path, options.encoding)
    table = None if options.decimal else regular.parse(text, path)
    quickly_read = _of_regular(table, path, wanted, options.step_key) if table else None
    return quickly_read or _of_rows(parse(text, path, options), wanted, options.step_key)


def _of_regular(
    table: regular.RegularTable, path: str, wanted: Callable[[str], bool], step_key: Optional[str]
) -> Optional[TableScalars]:
    """What `_of_rows` would give, or None if the layout or a chosen cell needs that."""
    layout = next(layouts.candidates(path, table.columns), None)
    if (layout and (layout.read or layout.time_column)) or set(table.columns) >= EPISODE_COLUMNS:
        return None
    if layout and layout.step_column and step_key is None:
        step_key = find_column(table.columns, layout.step_column)
    chosen = {tag: table.cells(tag) for tag in filter(wanted, table.columns)}
    steps = _steps(table, step_key)
    if steps is None or not all(map(numbers.are_plain, chosen.values())):
        return None

    by_tag = {}
    for tag, cells in chosen.items():
        values = np.fromiter(map(float, filter(None, cells)), np.float64)
        own_steps = steps[np.fromiter(map(bool, cells), bool)] if "" in cells else steps.copy()
        if values.size:
            by_tag[tag] = Scalars(own_steps, values, np.full(values.size, math.nan))
    is_counted = bool(by_tag) and step_key is None
    hint = column_hint(path, table.columns, table.values) if is_counted else None
    return TableScalars({".": by_tag}, {}, hint)


def _steps(table: regular.RegularTable, key: Optional[str]) -> Optional[Array]:
    """The rows' steps, or None unless the column has a whole number in each row."""
    if key is None:
        return np.arange(1, len(table) + 1, dtype=np.int64)
    if (
        key not in table.columns
        or "" in table.cells(key)
        or not numbers.are_plain(table.cells(key))
    ):
        return None
    steps = np.fromiter(map(float, table.cells(key)), np.float64)
    are_exact = np.isfinite(steps).all() and (abs(steps) < 2**53).all() and not (steps % 1).any()
    return steps.astype(np.int64) if are_exact else None


def _of_rows(table: Table, wanted: Callable[[str], bool], step_key: Optional[str]) -> TableScalars:
    table = table._replace(rows=[row._replace(values=_numbers(row)) for row in table.rows])
    hparams = {run: values for run, values in table.hparams.items() if values}
    scalars: Dict[str, Dict[str, Scalars]] = {row.run: {} for row in table.rows} or {".": {}}
    tags = set(filter(wanted, table.columns))
    if not tags:  # The table need not have the column of steps, then.
        return TableScalars(scalars, hparams)

    table = settle_steps(table, step_key)
    points: Dict[Tuple[str, str], List[Tuple[int, float, float]]] = {}
    for row in table.rows:
        wall_time = math.nan if row.wall_time is None else row.wall_time
        for tag, value in row.values.items():
            if tag in tags:
                points.setdefault((row.run, tag), []).append((row.step, value, wall_time))
    for (run, tag), curve in points.items():
        scalars[run][tag] = Scalars(*map(np.array, zip(*curve), (np.int64, np.float64, np.float64)))
    return TableScalars(scalars, hparams, step_hint(table))


def _numbers(row: TableRow) -> Dict[str, float]:
    """The row's numbers. JSON may have them in quotes, and `convert` reads those too."""
    if {int, float}.issuperset(map(type, row.values.values())):
        return row.values
    by_tag = {}
    for keys, value in leaves(row.values):
        if isinstance(value, (int, float)):
            by_tag[joined(keys)] = value
        elif isinstance(value, str) and spells_number(value):
            by_tag[joined(keys)] = float(value)
    return by_tag
