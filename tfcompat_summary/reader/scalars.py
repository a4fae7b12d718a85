"""The public readers of scalars."""

from typing import Dict

from ..system.paths import PathLike
from . import runs
from .damage import ReadWatcher
from .many_runs import read_many
from .selection import Names, TagFilter
from .series import Scalars


def read_scalars(
    path: PathLike, tags: Names = None, *, strict: bool = False, include_purged: bool = False
) -> Dict[str, Scalars]:
    """Every scalar of one run, by tag.

    With `tags`, damage inside other tags' large values may go unnoticed, unless `strict` is set.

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


def _read(
    by_name: Dict[str, runs.Run], tags: Names, strict: bool, include_purged: bool
) -> Dict[str, Dict[str, Scalars]]:
    wanted = TagFilter(tags)
    by_run = {}
    for name, (by_tag, _) in read_many(by_name, wanted, ReadWatcher(strict), include_purged):
        by_run[name] = by_tag if tags is None else {t: by_tag[t] for t in filter(wanted, by_tag)}
    wanted.report_unused()
    return by_run
