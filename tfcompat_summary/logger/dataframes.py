"""The logger's files as pandas DataFrames. Readers are imported late, so programs start quickly."""

from typing import Any

from ..environment.optional import require
from ..errors import warn
from ..system import paths
from ..tables import cells, json_lines
from ..tables.text_files import read_text

_MAX_CELLS = 10**9


def read_json(fname: paths.PathLike) -> Any:
    """A `progress.json`, with one row for each `dumpkvs`."""
    return require("pandas").DataFrame([row for _, row in json_lines.read(paths.resolve(fname))])


def read_csv(fname: paths.PathLike) -> Any:
    """A `progress.csv` or a monitor file, with text as it was logged and NaN for gaps."""
    from ..tables.read import delimited

    pandas = require("pandas")
    path = paths.resolve(fname)
    grid = delimited.parse(read_text(path), path)
    if not grid.columns:  # baselines' plotting catches this one by name.
        raise pandas.errors.EmptyDataError(f"{fname} holds no rows yet")

    def value(cell: str) -> Any:
        if grid.delimiter != "," and cells.spells_number(cell.replace(",", ".")):
            cell = cell.replace(",", ".")
        decoded = cells.decode(cell)
        return float("nan") if decoded is None else decoded

    return pandas.DataFrame([list(map(value, row)) for _, row in grid.rows], columns=grid.columns)


def read_tb(path: paths.PathLike) -> Any:
    """A run's scalars, with one column for each tag and one row for each step from 1."""
    import numpy as np

    from ..reader.scalars import read_scalars

    pandas = require("pandas")
    by_tag = read_scalars(path)
    if any(series.steps.min() < 1 for series in by_tag.values()):
        warn(f"read_tb leaves out the points of {path} before step 1; read_scalars has them")
    tags = sorted(tag for tag, series in by_tag.items() if series.steps.max() >= 1)
    rows = max((int(by_tag[tag].steps.max()) for tag in tags), default=0)
    if rows * len(tags) > _MAX_CELLS:
        raise ValueError(
            f"{path} goes up to step {rows}, too far for a row each; use read_dataframe"
        )
    table = np.full((rows, len(tags)), np.nan)
    for column, tag in enumerate(tags):
        steps, values, _ = by_tag[tag]
        table[steps[steps >= 1] - 1, column] = values[steps >= 1]
    return pandas.DataFrame(table, columns=tags)
