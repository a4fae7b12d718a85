"""An overview of each run and table, which an update brings up to date."""

import functools
import json
import os
from typing import Any, Callable, Dict, List, Sequence, Tuple

import numpy as np

from ...analysis.logs import Curves, LogReader
from ...reader.damage import ReadWatcher
from ...reader.event_index import SCALAR
from ...reader.selection import TagFilter
from ...reader.sources import Sources, TableFiles
from ...tables.read.table import TableOptions
from ..common.numbers import for_json, shortest
from .events import EventFollower
from .trend import Overview, Trend

_Versions = List[Tuple[str, int, float]]  # The path, size and modification time of some files.


class RunOverviews:
    """An overview of each run whose name matches. Runs may come and go."""

    def __init__(
        self,
        run_patterns: Sequence[str],
        wanted: TagFilter,
        table_options: TableOptions,
        include_purged: bool,
        live: bool,
    ) -> None:
        self._run_patterns = run_patterns
        self._wanted = wanted
        self._table_options = table_options
        self._new_follower = functools.partial(EventFollower, wanted, include_purged, live)
        self._followers: Dict[str, EventFollower] = {}
        self._tables: Dict[str, Tuple[_Versions, Dict[str, Overview]]] = {}
        self.by_run: Dict[str, Overview] = {}

    def update(self, found: Sources, new_watcher: Callable[[], ReadWatcher]) -> None:
        """Read what is new. Each run gets its own watcher, and so its own limit on warnings."""
        runs = found.runs_matching(self._run_patterns)
        self._followers = {name: self._followers.get(name) or self._new_follower() for name in runs}
        by_run = {}
        for name, follower in self._followers.items():
            follower.update(runs[name], new_watcher())
            by_run[name] = follower.overview()

        with_scalars = [name for name in runs if any(x == SCALAR for _, x in by_run[name].trends)]
        tables = found.tables_matching(self._run_patterns, apart_from=with_scalars)
        patterns = self._run_patterns
        reader = LogReader(found, patterns, self._wanted, self._table_options, new_watcher())
        self._tables = {name: self._read(reader, name, tables[name]) for name in tables}
        apart = found.tables_apart_from(found.runs)
        for table, (_, overviews) in self._tables.items():
            for name, overview in overviews.items():
                if overview.trends or table in apart:  # An empty one beside events is no news.
                    by_run[name] = by_run[name].joined(overview) if name in by_run else overview
        self.by_run = {name: by_run[name] for name in sorted(by_run, key=lambda x: x.split("/"))}

    def _read(
        self, reader: LogReader, name: str, tables: List[TableFiles]
    ) -> Tuple[_Versions, Dict[str, Overview]]:
        """Read a folder's tables, unless their files are as at the last update."""
        paths = [path for files in tables for path in files]
        versions = [(path, os.path.getsize(path), os.path.getmtime(path)) for path in paths]
        if name in self._tables and self._tables[name][0] == versions:
            return self._tables[name]
        by_run = reader.table(name, tables)
        hparams = reader.own_hparams([name])
        modified = max(time for _, _, time in versions)
        overviews = {run: _of_table(by_run[run], hparams.get(run, {}), modified) for run in by_run}
        return versions, overviews

    def as_json(self) -> str:
        return json.dumps({name: _json_object(run) for name, run in self.by_run.items()})


def _of_table(curves: Curves, hparams: Dict[str, Any], modified: float) -> Overview:
    trends = {(tag, SCALAR): Trend() for tag in sorted(curves)}
    for (tag, _), trend in trends.items():
        steps, values, wall_times = curves[tag]
        trend.add(steps, values, np.where(np.isnan(wall_times), modified, wall_times))
    return Overview(trends, hparams)


def _json_object(overview: Overview) -> Dict[str, Any]:
    tags = []
    for (tag, kind), trend in overview.trends.items():
        tags.append({"tag": tag, "kind": kind, "count": trend.count, "last_step": trend.last_step})
        if kind == SCALAR:
            numbers = shortest(np.array([trend.last_value, trend.min, trend.max])).tolist()
            tags[-1].update(zip(("last_value", "min", "max"), map(for_json, numbers)))
    return {
        "wall_time": for_json(overview.last_written) if tags else None,
        "hparams": {key: for_json(value) for key, value in overview.hparams.items()},
        "tags": tags,
    }
