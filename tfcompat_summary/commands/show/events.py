"""Sums up a run's event files, and keeps that up to date by reading only the new bytes."""

from typing import Dict, Iterator, List, Tuple

import numpy as np

from ...analysis.hparams import Hparams, recorded
from ...reader.damage import ReadWatcher
from ...reader.event_index import KindsByTag
from ...reader.records import RecordFile
from ...reader.runs import Run
from ...reader.selection import TagFilter
from ...reader.series import Key, read_series
from ...wire.records import HEADER_SIZE, OVERHEAD
from .trend import Overview, Trend

# The bulk reader is about 50 times as fast as the one that takes record after record.
_BULK_SPEEDUP = 50
_MIN_BYTES_FOR_BULK = 2**22


class EventFollower:
    """Sums up a run's event files.

    If the run is `live`, an unfinished last record is not damage, and is read at a later update.
    """

    def __init__(self, wanted: TagFilter, include_purged: bool, live: bool) -> None:
        self._wanted = wanted
        self._include_purged = include_purged
        self._live = live
        self._offsets: Dict[str, int] = {}  # How far each file has been read.
        self._trends: Dict[Key, Trend] = {}
        self._kinds = KindsByTag()
        self._hparams: Hparams = {}

    def overview(self) -> Overview:
        shown = (key for key in self._trends if key[1] != "hparams" and self._wanted(key[0]))
        return Overview({key: self._trends[key] for key in sorted(shown)}, self._hparams)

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
        self._hparams = recorded({".": run}).get(".", {})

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
