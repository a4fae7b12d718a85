"""All points of a run, gathered by tag."""

import itertools
from typing import Callable, Dict, Iterator, List, NamedTuple, Tuple

import numpy as np

from ..pickles import pickled_as
from ..values import Array
from .damage import ReadWatcher
from .event_index import SCALAR, VALUE_KINDS, KindsByTag
from .fast.blocks import Block, read_blocks
from .fast.columns import first_of_each, groups, grown, narrowed
from .fast.entries import Entries, EntryReader
from .fast.purging import BlockPurge
from .restarts import Place, Restart
from .runs import Run

_UNWANTED = -1
_UNSEEN = -2

Key = Tuple[str, str]  # A tag and a kind.


@pickled_as()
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


class CurveNumbers:
    """Numbers the wanted pairs of a tag and a kind, in the order in which they turn up."""

    def __init__(
        self, reader: EntryReader, wanted: Callable[[str], bool], only_scalars: bool
    ) -> None:
        self._reader = reader
        self._wanted = wanted
        self._only_scalars = only_scalars
        self._numbers = np.zeros(0, np.int32)
        self.keys: List[Key] = []

    def of(self, entries: Entries) -> Array:
        """The number of each value's curve, which is negative if that is not wanted."""
        pairs = entries.tags * len(VALUE_KINDS) + self._reader.kinds(entries.forms)
        self._numbers = grown(self._numbers, len(self._reader.tags) * len(VALUE_KINDS), _UNSEEN)
        numbers = self._numbers.take(pairs)
        if numbers.min(initial=0) != _UNSEEN:
            return numbers
        present = pairs[first_of_each(pairs)]
        new = present[self._numbers[present] == _UNSEEN]
        self._numbers[new] = self._add(new)
        return self._numbers.take(pairs)

    def _add(self, pairs: Array) -> Array:
        tag_numbers, kinds = np.divmod(pairs, len(VALUE_KINDS))
        tags = list(map(self._reader.tags.__getitem__, tag_numbers.tolist()))
        is_wanted = np.fromiter(map(self._wanted, tags), bool)
        if self._only_scalars:
            is_wanted &= kinds == VALUE_KINDS.index(SCALAR)
        numbers = np.where(is_wanted, len(self.keys) + is_wanted.cumsum() - 1, _UNWANTED)
        keys = zip(tags, map(VALUE_KINDS.__getitem__, kinds.tolist()))
        self.keys += itertools.compress(keys, is_wanted.tolist())
        return numbers


class _Chunk(NamedTuple):
    """The points of one block, in little memory."""

    curves: Array
    values: Array
    rows: Array
    """These three have an item for each point. A row indexes `steps` and `wall_times`."""
    steps: Array
    wall_times: Array

    @classmethod
    def of(cls, block: Block, curves: Array) -> "_Chunk":
        is_wanted = curves >= 0
        entries = block.entries.only(is_wanted)
        curves = curves if entries is block.entries else curves[is_wanted]
        values = entries.numbers
        rows = entries.records
        stamps = [block.steps, block.wall_times]
        if len(rows) < len(block.steps):
            stamps = [column.take(rows) for column in stamps]
            rows = np.arange(len(rows))
        with np.errstate(all="ignore"):
            singles = values.astype(np.float32)
        values = singles if (singles == values).all() else values
        return cls(narrowed(curves), values, narrowed(rows), *stamps)

    def points(self, order: Array) -> Scalars:
        rows = self.rows.take(order).astype(np.intp)
        values = self.values.take(order).astype(np.float64, copy=False)
        return Scalars(self.steps.take(rows), values, self.wall_times.take(rows))


def read_series(
    run: Run,
    wanted: Callable[[str], bool],
    watcher: ReadWatcher,
    include_purged: bool = False,
    only_scalars: bool = True,
) -> Dict[Key, Scalars]:
    """The points of each wanted tag, by kind. Kinds other than scalars have NaN for values."""
    reader = EntryReader()
    curves = CurveNumbers(reader, wanted, only_scalars)
    chunks: Dict[Place, _Chunk] = {}
    restarts: List[Restart] = []
    for index, _, block in read_blocks(run, reader, watcher, wanted, only_scalars):
        chunks[index, int(block.offsets[0])] = _Chunk.of(block, curves.of(block.entries))
        restarts += block.restart(index)

    keys = curves.keys if only_scalars else _join_bare_tensors(curves.keys, chunks)
    if restarts and not include_purged:
        _purge(run, restarts, chunks)
    in_order = [chunks.pop(place) for place in list(chunks)]
    sizes, columns = _sorted_by_curve(in_order, len(keys))
    cuts = np.append(0, sizes[sizes > 0].cumsum()).tolist()
    return dict(zip(itertools.compress(keys, sizes.tolist()), cut(columns, cuts, cuts[1:])))


def cut(columns: Scalars, starts: List[int], stops: List[int]) -> Iterator[Scalars]:
    """Views of some stretches of the columns."""
    steps, values, wall_times = columns
    return (Scalars(steps[a:b], values[a:b], wall_times[a:b]) for a, b in zip(starts, stops))


def _sorted_by_curve(chunks: List[_Chunk], count: int) -> Tuple[Array, Scalars]:
    """The sizes of `count` curves, and all points. The list is emptied, to free memory."""
    sizes = np.zeros(count, np.intp)
    for chunk in chunks:
        chunk_sizes = np.bincount(chunk.curves)
        sizes[: len(chunk_sizes)] += chunk_sizes
    ends = sizes.cumsum() - sizes  # Each moves up as its curve is filled.
    columns = [np.empty(sizes.sum(), dtype) for dtype in (np.int64, np.float64, np.float64)]
    while chunks:  # Sorting chunk by chunk stays within the processor's cache.
        chunk = chunks.pop(0)
        order, starts, present = groups(chunk.curves)
        counts = np.diff(np.append(starts, len(order)))
        targets = (ends[present] - starts).repeat(counts) + np.arange(len(order))
        ends[present] += counts
        for column, part in zip(columns, chunk.points(order)):
            column[targets] = part
    return sizes, Scalars(*columns)


def _join_bare_tensors(keys: List[Key], chunks: Dict[Place, _Chunk]) -> List[Key]:
    """Merge each tag's tensors that lack metadata into its other curve. Return the keys left."""
    kinds = KindsByTag(reversed(keys))
    joined: Dict[Key, int] = {}
    full_keys = ((tag, kinds.of(tag, kind)) for tag, kind in keys)
    numbers = np.array([joined.setdefault(key, len(joined)) for key in full_keys], np.int32)
    for chunk in chunks.values() if len(joined) < len(keys) else ():
        chunk.curves[:] = numbers.take(chunk.curves)
    return list(joined)


def _purge(run: Run, restarts: List[Restart], chunks: Dict[Place, _Chunk]) -> None:
    def points(place: Place) -> Tuple[Place, Array, Array]:
        return place, chunks[place].curves, chunks[place].steps.take(chunks[place].rows)

    purge = BlockPurge(run, restarts, lambda: map(points, chunks))
    for place, purged in [(place, purge.hides(*points(place))) for place in chunks]:
        if purged.any():
            curves, values, rows, *stamps = chunks[place]
            chunks[place] = _Chunk(curves[~purged], values[~purged], rows[~purged], *stamps)
