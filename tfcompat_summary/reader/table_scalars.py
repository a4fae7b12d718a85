"""Chosen columns of a table, as the scalars of runs."""

import math
from typing import Any, Callable, Dict, List, NamedTuple, Optional, Sequence, Tuple

import numpy as np

from ..tables.cells import spells_number
from ..tables.read.files import read_table
from ..tables.read.steps import settle_steps, step_hint
from ..tables.read.table import Table, TableOptions, TableRow
from ..tables.rows import joined, leaves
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
    return _of_rows(read_table(files, options), wanted, options.step_key)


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
    numbers = {}
    for keys, value in leaves(row.values):
        if isinstance(value, (int, float)):
            numbers[joined(keys)] = value
        elif isinstance(value, str) and spells_number(value):
            numbers[joined(keys)] = float(value)
    return numbers
