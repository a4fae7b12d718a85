"""The logger's files as pandas DataFrames."""

from typing import Any

from .. import paths
from ..extras import require
from ..tables import cells, delimited, json_lines


def read_json(fname: paths.PathLike) -> Any:
    """A `progress.json`, with one row for each `dumpkvs`."""
    return require("pandas").DataFrame([row for _, row in json_lines.read(paths.resolve(fname))])


def read_csv(fname: paths.PathLike) -> Any:
    """A `progress.csv` or a monitor file, with text as it was logged and NaN for gaps."""
    pandas = require("pandas")
    grid = delimited.read(paths.resolve(fname))
    if not grid.columns:  # baselines' plotting catches this one by name.
        raise pandas.errors.EmptyDataError(f"{fname} holds no rows yet")

    def value(cell: str) -> Any:
        if grid.delimiter != "," and cells.spells_number(cell.replace(",", ".")):
            cell = cell.replace(",", ".")
        decoded = cells.decode(cell)
        return float("nan") if decoded is None else decoded

    return pandas.DataFrame([list(map(value, row)) for _, row in grid.rows], columns=grid.columns)
