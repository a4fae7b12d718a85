"""Exports scalars as a table, a few rows at a time."""

from typing import Any, Dict, Iterable, Iterator, Tuple

import numpy as np

from ...analysis.hparams import Owners
from ...analysis.logs import Curves, LogReader
from ...errors import warn
from ...reader.series import Scalars
from ...reader.wide import side_by_side
from ...tables.read.exports import HPARAM_PREFIX, wide_column
from ..common.numbers import shortest
from .formats import TableFormatter
from .selection import Selection

_ROWS_AT_ONCE = 10_000
_CELLS_AT_ONCE = 2**19

_Rows = Iterable[Tuple[Any, ...]]


def export(
    selection: Selection, form: str, wide: bool, with_hparams: bool, for_terminal: bool
) -> Iterator[bytes]:
    """Yield the table as pieces of UTF-8. `for_terminal` escapes control characters in names."""
    found, run_patterns, wanted, *_, table_options, watcher = selection
    reader = LogReader(found, run_patterns, wanted, table_options, watcher)
    by_run: Iterable[Tuple[str, Curves]] = _scalars(reader, selection)
    runs = list(found.runs_matching(run_patterns))
    if wide or (with_hparams and found.tables):  # The header needs what only reading tells.
        by_run = list(by_run)
        runs += [run for run, _ in by_run]
    owners = reader.owners() if with_hparams else Owners({})
    keys = sorted({key for run in runs for key in owners.hparams(run)})
    names = ["run", "tag", "step", "wall_time", "value"]
    if wide:
        tags = sorted({tag for _, curves in by_run for tag in curves})
        columns = {tag: column for column, tag in enumerate(tags)}
        names = ["run", "step", "wall_time", *map(wide_column, tags)]
    table = TableFormatter(form, [*names, *(HPARAM_PREFIX + key for key in keys)], for_terminal)

    yield table.start()
    for run, curves in by_run:
        hparams = owners.hparams(run)
        settings = [table.cell(hparams.get(key), quote_text=True) for key in keys]
        if wide:
            for rows in _wide_rows(curves, columns, table):
                yield table.rows([table.cell(run)], rows, settings)
            continue
        for done, (tag, curve) in enumerate(curves.items()):
            watcher.reached("the tags", done, len(curves))
            for rows in _long_rows(curve, table):
                yield table.rows([table.cell(run), table.cell(tag)], rows, settings)
    yield table.end()
    if not table.has_rows:
        warn("no scalar was found")


def _scalars(reader: LogReader, selection: Selection) -> Iterator[Tuple[str, Curves]]:
    """Each run that has points between the chosen steps."""
    for run, curves in reader.scalars(selection.include_purged):
        chosen = {}
        for tag, (steps, values, wall_times) in curves.items():
            kept = (selection.min_step <= steps) & (steps <= selection.max_step)
            if kept.any():
                chosen[tag] = Scalars(steps[kept], shortest(values[kept]), wall_times[kept])
        if chosen:
            yield run, chosen


def _long_rows(curve: Scalars, table: TableFormatter) -> Iterator[_Rows]:
    columns = curve.steps, curve.wall_times, curve.values
    for first in range(0, len(curve.steps), _ROWS_AT_ONCE):
        yield zip(*(table.numbers(column[first : first + _ROWS_AT_ONCE]) for column in columns))


def _wide_rows(curves: Curves, columns: Dict[str, int], table: TableFormatter) -> Iterator[_Rows]:
    """Each row's step, time and values."""
    wide = side_by_side({2 + columns[tag]: curve for tag, curve in curves.items()})
    width = 2 + len(columns)
    height = max(_CELLS_AT_ONCE // width, 1)
    for first in range(0, len(wide.steps), height):
        rows = slice(first, first + height)
        filled = slice(*wide.rows.searchsorted([first, first + height]))
        cells = np.empty((len(wide.steps[rows]), width), object)
        cells.fill(table.cell(None))
        cells[:, 0] = table.numbers(wide.steps[rows])
        cells[:, 1] = np.array(table.numbers(wide.wall_times[rows]), object)
        values = np.array(table.numbers(wide.values[filled]), object)
        cells[wide.rows[filled] - first, wide.columns[filled]] = values
        yield map(tuple, cells.tolist())
