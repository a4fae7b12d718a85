"""The public readers of scalars."""

from typing import Any, Dict

import numpy as np

from ..environment.optional import require
from ..system.paths import PathLike
from . import runs
from .damage import ReadWatcher
from .many_runs import read_many
from .selection import Names, TagFilter
from .series import Scalars

DataFrame = Any  # pandas is too slow to import just for a type.


def read_scalars(
    path: PathLike, tags: Names = None, *, strict: bool = False, include_purged: bool = False
) -> Dict[str, Scalars]:
    """Every scalar of one run, by tag.

    Args:
        path: A run's folder, a folder above the only run, or one event file.
        tags: The tags to keep, as names or patterns like "train/*"; by default all.
            Large values of others are not read.
        strict: Raise DamagedFileError at damage, instead of warning and reading on.
        include_purged: Also give the points that a restart has made obsolete.
    """
    return _read({".": runs.only_run(path)}, tags, strict, include_purged)["."]


def read_runs(
    path: PathLike, tags: Names = None, *, strict: bool = False, include_purged: bool = False
) -> Dict[str, Dict[str, Scalars]]:
    """`read_scalars` for each run at or below `path`, by the name that TensorBoard shows."""
    return _read(runs.all_runs(path), tags, strict, include_purged)


def read_dataframe(
    path: PathLike, tags: Names = None, *, strict: bool = False, include_purged: bool = False
) -> DataFrame:
    """`read_runs` as a pandas DataFrame with the columns run, tag, step, wall_time and value."""
    pandas = require("pandas")
    by_run = read_runs(path, tags, strict=strict, include_purged=include_purged)
    curves = [(run, tag, series) for run in by_run for tag, series in by_run[run].items()]
    sizes = np.array([len(series.steps) for _, _, series in curves], int)

    def joined(field: str, dtype: Any) -> Any:
        return np.concatenate([np.zeros(0, dtype), *(getattr(s, field) for _, _, s in curves)])

    return pandas.DataFrame(
        {
            "run": np.array([run for run, _, _ in curves], object).repeat(sizes),
            "tag": np.array([tag for _, tag, _ in curves], object).repeat(sizes),
            "step": joined("steps", np.int64),
            "wall_time": joined("wall_times", np.float64),
            "value": joined("values", np.float64),
        }
    )


def _read(
    by_name: Dict[str, runs.Run], tags: Names, strict: bool, include_purged: bool
) -> Dict[str, Dict[str, Scalars]]:
    wanted = TagFilter(tags)
    by_run = {}
    for name, (by_tag, _) in read_many(by_name, wanted, ReadWatcher(strict), include_purged):
        by_run[name] = by_tag if tags is None else {t: by_tag[t] for t in filter(wanted, by_tag)}
    wanted.report_unused()
    return by_run
