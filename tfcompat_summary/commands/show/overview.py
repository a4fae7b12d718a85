"""Sums up each tag of a run, and keeps that up to date by reading only the new bytes."""

import functools
import json
import math
from typing import Any, Callable, Dict, Iterator, List, Optional, Sequence, Tuple

import numpy as np

from ...analysis.hparams import Hparams, recorded
from ...reader.damage import ReadWatcher
from ...reader.event_index import SCALAR, KindsByTag
from ...reader.records import RecordFile
from ...reader.runs import Run
from ...reader.selection import TagFilter, only_matching, runs_at
from ...reader.series import Key, read_series
from ...values import Array
from ...wire.records import HEADER_SIZE, OVERHEAD
from ..common.numbers import for_json, shortest

_MAX_BINS = 1024
_SCALE = 2.0**-64  # Sums are kept this much smaller, so that they cannot overflow.
# The bulk reader is about 50 times as fast as the one that takes record after record.
_BULK_SPEEDUP = 50
_MIN_BYTES_FOR_BULK = 2**22


class Trend:
    """The count, ends and rough shape of one tag's points, in constant memory."""

    def __init__(self) -> None:
        self.count = 0
        self.last_step = 0
        self.last_value = math.nan
        self.min = math.nan
        self.max = math.nan
        self.wall_time = -math.inf
        self._bin_size = 1
        self._bins = np.zeros((2, _MAX_BINS))  # The sum and the number of finite values in each.

    def add(self, steps: Array, values: Array, wall_times: Array) -> None:
        finite = np.flatnonzero(np.isfinite(values))
        while self.count + len(values) > self._bin_size * _MAX_BINS:
            joined = self._bins[:, ::2] + self._bins[:, 1::2]
            self._bins = np.hstack([joined, 0 * joined])
            self._bin_size *= 2
        if finite.size:
            bins = (self.count + finite) // self._bin_size
            self._bins[0] += np.bincount(bins, values[finite] * _SCALE, _MAX_BINS)
            self._bins[1] += np.bincount(bins, minlength=_MAX_BINS)
            self.min = float(np.fmin(self.min, values[finite].min()))
            self.max = float(np.fmax(self.max, values[finite].max()))
        self.count += len(values)
        self.last_step = int(steps[-1])
        self.last_value = float(values[-1])
        self.wall_time = float(np.fmax.reduce(wall_times, initial=self.wall_time))

    def levels(self, width: int) -> List[Optional[float]]:
        """Return the means of `width` stretches, scaled to 0..1; None if one has no number."""
        used = self._bins[:, : -(-self.count // self._bin_size)]
        stretches = [
            part.sum(axis=1) for part in np.array_split(used, min(used.shape[1], width), 1)
        ]
        means = [float(total / count) if count else None for total, count in stretches]
        known = [mean for mean in means if mean is not None] or [0.0]
        low = min(known)
        span = max(known) - low
        if span <= 1e-12 * abs(low):  # A flat curve must not show its rounding errors.
            span = math.inf
        return [None if mean is None else (mean - low) / span for mean in means]


class Overview:
    """One run's trends, by tag and kind.

    If the run is `live`, an unfinished last record is not damage, and is read at a later update.
    """

    def __init__(self, wanted: TagFilter, include_purged: bool, live: bool) -> None:
        self._wanted = wanted
        self._include_purged = include_purged
        self._live = live
        self._offsets: Dict[str, int] = {}  # How far each file has been read.
        self._trends: Dict[Key, Trend] = {}
        self._kinds = KindsByTag()
        self.hparams: Hparams = {}

    @property
    def trends(self) -> Dict[Key, Trend]:
        shown = (key for key in self._trends if key[1] != "hparams" and self._wanted(key[0]))
        return {key: self._trends[key] for key in sorted(shown)}

    @property
    def last_written(self) -> float:
        return max((trend.wall_time for trend in self.trends.values()), default=-math.inf)

    def update(self, run: Run, watcher: ReadWatcher) -> None:
        if not (self._offsets and self._read_new_records(run, watcher)):
            self._read_all(run, watcher)

    def _read_all(self, run: Run, watcher: ReadWatcher) -> None:
        offsets: Dict[str, int] = {}

        class WholeRecords(Run):
            def files(self, watcher: ReadWatcher) -> Iterator[RecordFile]:
                for name, file in zip(self.names, run.files(watcher)):
                    file.size = offsets.setdefault(name, _end_of_whole_records(file))
                    yield file

        source = WholeRecords(*run) if self._live else run
        by_key = read_series(
            source, self._wanted, watcher, self._include_purged, only_scalars=False
        )
        self._offsets = offsets
        self._trends = {key: Trend() for key in by_key}
        self._kinds = KindsByTag(by_key)
        for key, series in by_key.items():
            self._trends[key].add(*series)
        self.hparams = recorded({".": run}).get(".", {})

    def _read_new_records(self, run: Run, watcher: ReadWatcher) -> bool:
        """Add what is new. Return False if the run must be read afresh, as after a restart."""
        if not self._offsets.keys() <= set(run.names):
            return False
        points: Dict[Key, List[Tuple[int, float, float]]] = {}
        for name, file in zip(run.names, run.files(watcher)):
            file.offset = self._offsets.get(name, 0)
            max_new_bytes = max(_MIN_BYTES_FOR_BULK, sum(self._offsets.values()) // _BULK_SPEEDUP)
            if not 0 <= file.size - file.offset <= max_new_bytes:
                return False
            file.size = self._offsets[name] = _end_of_whole_records(file)
            for event in filter(None, (file.index(*record) for record in file.records())):
                if event.restarts or any(entry.kind == "hparams" for entry in event.entries):
                    return False
                for entry in event.entries:
                    point = event.step, entry.number, event.wall_time
                    kind = self._kinds.of(entry.tag, entry.kind)
                    points.setdefault((entry.tag, kind), []).append(point)
        for (tag, kind), new in points.items():
            if self._wanted(tag):
                self._trends.setdefault((tag, kind), Trend()).add(*map(np.array, zip(*new)))
        return True


class RunOverviews:
    """An overview of each run below `paths` whose name matches. Runs may come and go."""

    def __init__(
        self,
        paths: Sequence[str],
        run_patterns: Sequence[str],
        wanted: TagFilter,
        include_purged: bool,
        live: bool,
    ) -> None:
        self._paths = paths
        self._run_patterns = run_patterns
        self._new_overview = functools.partial(Overview, wanted, include_purged, live)
        self.by_run: Dict[str, Overview] = {}

    def update(self, new_watcher: Callable[[], ReadWatcher]) -> None:
        """Read what is new. Each run gets its own watcher, and so its own limit on warnings."""
        runs = only_matching(runs_at(self._paths), self._run_patterns)
        self.by_run = {
            name: self.by_run.get(name) or self._new_overview()
            for name in sorted(runs, key=lambda name: name.split("/"))
        }
        for name, overview in self.by_run.items():
            overview.update(runs[name], new_watcher())

    def as_json(self) -> str:
        return json.dumps({name: _json_object(run) for name, run in self.by_run.items()})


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


def _end_of_whole_records(file: RecordFile) -> int:
    """Return the start of a record that is still being written, or else the file's size."""
    offset = None
    window = 4096
    while offset is None:
        start = file.size - window
        offset = file.offset if start <= file.offset else file.next_record(start, file.size)
        window *= 4
    while offset + HEADER_SIZE <= file.size:
        length = file.length_at(offset)
        if length is None:  # It is damage, which the reader will report and skip.
            return file.size
        if offset + length + OVERHEAD > file.size:
            break
        offset += length + OVERHEAD
    return offset
