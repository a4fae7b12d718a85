"""Lays a run's curves out as a table, with a row for each step and a column for each curve."""

from typing import Mapping, NamedTuple

import numpy as np

from ..values import Array
from .series import Scalars


class WideTable(NamedTuple):
    """Only the filled cells are held, since most may be empty."""

    steps: Array
    wall_times: Array
    """These two have an item for each row. A row's time is that of its leftmost cell."""
    rows: Array
    columns: Array
    values: Array
    """These three have an item for each cell, row by row."""


def side_by_side(curves: Mapping[int, Scalars]) -> WideTable:
    """Join one or more curves, given by column. A step that a curve repeats gets another row."""
    steps, values, wall_times = map(np.concatenate, zip(*curves.values()))
    columns = np.repeat(list(curves), [len(curve.steps) for curve in curves.values()])

    # Sorting is stable, so the points that a curve has at one step stay in their order.
    order = np.lexsort((columns, steps))
    places = np.arange(len(order))
    is_first = _changes(steps[order]) | _changes(columns[order])
    repeats = places - np.maximum.accumulate(places * is_first)
    by_row = np.lexsort((repeats, steps[order]))
    order = order[by_row]

    starts_row = _changes(steps[order]) | _changes(repeats[by_row])
    firsts = order[starts_row]
    rows = starts_row.cumsum() - 1
    return WideTable(steps[firsts], wall_times[firsts], rows, columns[order], values[order])


def _changes(items: Array) -> Array:
    """Whether each item is the first, or differs from the one before."""
    return np.append(True, items[1:] != items[:-1])
