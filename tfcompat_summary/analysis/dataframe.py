"""Scalars as a pandas DataFrame, with the columns that `export` writes."""

from typing import Any, Dict, Iterable, Optional, Tuple

import numpy as np

from ..environment.optional import require
from ..reader.damage import ReadWatcher
from ..reader.selection import Names, TagFilter
from ..reader.series import Scalars
from ..reader.sources import find
from ..reader.wide import side_by_side
from ..system.paths import PathLike
from ..tables.read.exports import HPARAM_PREFIX, wide_column
from ..tables.read.table import TableOptions
from ..values import Array
from .logs import Curves, LogReader

DataFrame = Any  # pandas is too slow to import just for a type.


def read_dataframe(
    path: PathLike,
    tags: Names = None,
    *,
    strict: bool = False,
    include_purged: bool = False,
    wide: bool = False,
    hparams: bool = False,
    mend: bool = False,
    step_key: Optional[str] = None,
) -> DataFrame:
    """The scalars of the runs and tables at or below `path`: run, tag, step, wall_time and value.

    Args:
        tags, strict, include_purged: As for `read_scalars`.
        wide: Give a row for each step: run, step, wall_time, and a column for each tag.
            A step that a tag repeats gets another row.
        hparams: Add a column `hparams/<name>` for each hyperparameter.
        mend: Where a tag's steps repeat or go back, keep the later points.
        step_key: The column that holds the steps, in tables.
    """
    pandas = require("pandas")
    wanted = TagFilter(tags)
    reader = LogReader(find([path]), (), wanted, TableOptions(step_key), ReadWatcher(strict))
    by_run = dict(reader.scalars(include_purged))
    wanted.report_unused()
    if mend:
        by_run = {run: {tag: _mended(x) for tag, x in by_run[run].items()} for run in by_run}
    columns, sizes = _wide(by_run) if wide else _long(by_run)
    columns = {"run": np.array(list(by_run), object).repeat(sizes), **columns}
    if hparams:
        sets = list(map(reader.owners().hparams, by_run))
        for key in sorted({key for values in sets for key in values}):
            one_for_each_run = pandas.Series([values.get(key) for values in sets])
            columns[HPARAM_PREFIX + key] = one_for_each_run.values.repeat(sizes)
    return pandas.DataFrame(columns)


def _mended(curve: Scalars) -> Scalars:
    lowest_from_here = np.minimum.accumulate(curve.steps[::-1])[::-1]
    kept = np.append(curve.steps[:-1] < lowest_from_here[1:], True)
    return Scalars(*(column[kept] for column in curve))


def _long(by_run: Dict[str, Curves]) -> Tuple[Dict[str, Array], Array]:
    """The columns, and the number of rows of each run."""
    tags = [tag for curves in by_run.values() for tag in curves]
    points = [curve for curves in by_run.values() for curve in curves.values()]
    columns = {
        "tag": np.array(tags, object).repeat(_counts(len(curve.steps) for curve in points)),
        "step": _joined((curve.steps for curve in points), np.int64),
        "wall_time": _joined((curve.wall_times for curve in points), np.float64),
        "value": _joined((curve.values for curve in points), np.float64),
    }
    return columns, _counts(sum(len(x.steps) for x in run.values()) for run in by_run.values())


def _wide(by_run: Dict[str, Curves]) -> Tuple[Dict[str, Array], Array]:
    """As `_long`. An empty cell is NaN."""
    tags = sorted({tag for curves in by_run.values() for tag in curves})
    numbers = {tag: number for number, tag in enumerate(tags)}
    tables = [side_by_side({numbers[tag]: run[tag] for tag in run}) for run in by_run.values()]
    sizes = _counts(len(table.steps) for table in tables)
    cells = np.full((len(tags), sizes.sum()), np.nan)
    for first_row, table in zip(sizes.cumsum() - sizes, tables):
        cells[table.columns, first_row + table.rows] = table.values
    columns = {
        "step": _joined((table.steps for table in tables), np.int64),
        "wall_time": _joined((table.wall_times for table in tables), np.float64),
    }
    return {**columns, **dict(zip(map(wide_column, tags), cells))}, sizes


def _counts(counts: Iterable[int]) -> Array:
    return np.fromiter(counts, np.intp)


def _joined(parts: Iterable[Array], dtype: Any) -> Array:
    return np.concatenate([np.zeros(0, dtype), *parts])
