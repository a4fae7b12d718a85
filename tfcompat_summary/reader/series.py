"""All points of a run, gathered by tag."""

from typing import Callable, Dict, List, NamedTuple, Optional, Tuple

import numpy as np

from ..values import MAX_STEP, MIN_STEP, Array
from ..wire.records import OVERHEAD
from .damage import Watcher
from .event_index import SCALAR, EventIndex
from .fast import bulk
from .fast.record_scanner import scan
from .records import RecordFile
from .restarts import Restart, purge_limits, split_first
from .runs import Run

_BLOCK_SIZE = 2**20

Key = Tuple[str, str]  # a tag and a kind


class Scalars(NamedTuple):
    """One tag's points, file by file, in the order in which each file got them."""

    steps: Array
    """int64"""
    values: Array
    """float64"""
    wall_times: Array
    """float64, in seconds since 1970"""

    def __repr__(self) -> str:
        if not len(self.steps):
            return "<Scalars: no points>"
        steps = f"steps {self.steps[0]} to {self.steps[-1]}"
        return f"<Scalars: {len(self.steps)} points, {steps}, last value {self.values[-1]:.6g}>"


def read_series(
    run: Run,
    wanted: Callable[[str], bool],
    watcher: Watcher,
    include_purged: bool = False,
    only_scalars: bool = True,
) -> Dict[Key, Scalars]:
    """The points of each wanted tag, by kind. Kinds other than scalars have NaN for values."""
    # glibc keeps freed memory for reuse up to twice the largest block that it has seen freed.
    # This block, which is never touched, spares each stretch the page faults of fresh memory.
    np.empty(8 * _BLOCK_SIZE, np.uint8)
    collector = _PointCollector(wanted, only_scalars)
    for file in run.files(watcher):
        collector.read(file)
    return collector.finish(run, [] if include_purged else collector.restarts)


class _PointCollector:
    """Points come in any order, each with its position in the run's files laid end to end."""

    def __init__(self, wanted: Callable[[str], bool], only_scalars: bool) -> None:
        self._wanted, self._only_scalars = wanted, only_scalars
        self._pieces: Dict[Key, Optional[List[Tuple[Array, ...]]]] = {}
        self._singles: Dict[Key, List[Tuple[int, int, float, float]]] = {}
        self.restarts: List[Restart] = []
        self._bases = [0]  # the position at which each file starts

    def read(self, file: RecordFile) -> None:
        while file.offset < file.size:
            start = file.offset
            if not self._read_stretch(file):  # Only the plain path can skip damage.
                stop, file.offset = max(file.offset, start + _BLOCK_SIZE), start
                for offset, payload in file.records(stop):
                    self._add_record(file, self._bases[-1] + offset, payload)
            if sum(map(len, self._singles.values())) > 50_000:
                self._pack_singles()
            file.watcher.reached(file.path, file.offset, file.size)
        self._bases.append(self._bases[-1] + file.size + OVERHEAD)

    def _read_stretch(self, file: RecordFile) -> bool:
        """The fast path. If it meets damage, it adds nothing and returns False."""
        base, start = self._bases[-1], file.offset
        stretch = scan(file, _BLOCK_SIZE, self._wanted, self._only_scalars)
        block = bulk.read_block(stretch, base) if file.offset > start else None
        if block is None:
            return False
        for tag, kind, *columns in block.pieces:
            self._add_piece((tag, kind), tuple(columns))
        for position, payload in block.others:
            self._add_record(file, position, payload)
        for offset, event in stretch.large:
            self._add_event(base + offset, event)
        return True

    def _pieces_of(self, key: Key) -> Optional[List[Tuple[Array, ...]]]:
        if key not in self._pieces:
            tag, kind = key
            is_wanted = self._wanted(tag) and (kind == SCALAR or not self._only_scalars)
            self._pieces[key] = [] if is_wanted else None
        return self._pieces[key]

    def _add_piece(self, key: Key, columns: Tuple[Array, ...]) -> None:
        pieces = self._pieces_of(key)
        if pieces is not None:
            pieces.append(columns)

    def _add_record(self, file: RecordFile, position: int, payload: bytes) -> None:
        event = file.index(position - self._bases[-1], payload)
        if event is not None:
            self._add_event(position, event)

    def _add_event(self, position: int, event: EventIndex) -> None:
        if event.restarts:
            offset = position - self._bases[-1]
            self.restarts.append(Restart(len(self._bases) - 1, offset, event.step, event.wall_time))
        for entry in event.entries:
            key = entry.tag, entry.kind
            if self._pieces_of(key) is not None:
                point = position + entry.at.start, event.step, entry.number, event.wall_time
                self._singles.setdefault(key, []).append(point)

    def _pack_singles(self) -> None:
        types = np.int64, np.int64, np.float64, np.float64
        for key, points in self._singles.items():
            points.sort()  # Large records come after the small ones of their stretch.
            self._add_piece(key, tuple(map(np.array, zip(*points), types)))
        self._singles.clear()

    def _join_bare_tensors(self) -> None:
        """TensorFlow 1's writer tells a tag's kind only on its first value."""
        for (tag, kind), pieces in list(self._pieces.items()):
            if pieces and kind not in ("tensor", SCALAR):
                pieces += self._pieces.pop((tag, "tensor"), None) or []

    def _purge_test(self, run: Run, restarts: List[Restart]) -> Callable[[Array, Array], Array]:
        """A function that tells which points, by position and step, lie under these restarts."""
        stretches = purge_limits(run, restarts)
        ends = [min(self._bases[file] + end, self._bases[file + 1]) for file, end, _ in stretches]
        last_kept = [max(MIN_STEP, min(limit - 1, MAX_STEP)) for _, _, limit in stretches]
        highest = np.array(last_kept, np.int64)
        return lambda positions, steps: steps > highest[np.searchsorted(ends, positions)]

    def finish(self, run: Run, restarts: List[Restart]) -> Dict[Key, Scalars]:
        self._pack_singles()
        self._join_bare_tensors()
        first, others = split_first(restarts)
        under_first = self._purge_test(run, [first] if first else [])
        under_others = self._purge_test(run, others)
        kept = []
        while self._pieces:
            key, pieces = self._pieces.popitem()
            if pieces:
                positions, *columns = _merged(pieces)
                series = Scalars(*columns)
                if restarts:
                    steps = series.steps
                    purged = under_others(positions, steps)
                    if first:
                        again = steps[positions > self._bases[first.file] + first.offset]
                        if again.size:
                            purged |= under_first(positions, steps) & (steps >= again.min())
                    series = Scalars(*(column[~purged] for column in columns))
                if series.steps.size:
                    kept.append((positions[0], key, series))
        return {key: series for _, key, series in sorted(kept, key=lambda item: item[0])}


def _merged(pieces: List[Tuple[Array, ...]]) -> List[Array]:
    pieces.sort(key=lambda piece: piece[0][0])
    columns = [np.concatenate(parts) for parts in zip(*pieces)]
    if any(a[0][-1] > b[0][0] for a, b in zip(pieces, pieces[1:])):
        order = np.argsort(columns[0], kind="mergesort")
        columns = [column[order] for column in columns]
    return columns
