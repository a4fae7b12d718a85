"""A run as a series of tables, each of about a megabyte of its files."""

import contextlib
import functools
from typing import Callable, Dict, Iterator, List, NamedTuple, Tuple, TypeVar

import numpy as np

from ...values import Array
from ...wire import proto
from ..damage import DamageCollector, ReadWatcher
from ..event_index import EventIndex
from ..records import RecordFile
from ..restarts import Restart
from ..runs import Run
from .entries import Entries, EntryReader
from .heads import read_heads
from .record_scanner import Stretch, scan, scan_past_damage

BLOCK_SIZE = 2**20

T = TypeVar("T")


class Block(NamedTuple):
    """Some records of one file. Only the first can be a restart."""

    offsets: Array
    steps: Array
    wall_times: Array
    starts: Array
    stops: Array
    """These five have a row for each record. If `data` lacks a payload, its span is empty."""
    data: bytes
    unusual: Dict[int, EventIndex]
    """The events that were read by the plain path, by their row."""
    entries: Entries

    def payload(self, row: int, file: RecordFile) -> bytes:
        """A record's payload. One that is not held is read again."""
        offset = int(self.offsets[row])
        held = self.data[self.starts[row] : self.stops[row]]
        payload = held or file.payload_at(offset, file.length_at(offset) or 0)
        if payload is None:
            raise OSError(f"{file.path} has changed while it was read")
        return payload

    def restart(self, file_index: int) -> List[Restart]:
        """A list of the restart with which the block begins, or an empty list."""
        first = {0: self.unusual[0]} if 0 in self.unusual else {}
        return _restarts_in(file_index, self.offsets, first)


def decode(stretch: Stretch, reader: EntryReader) -> Block:
    """The stretch as one block, not yet cut at restarts. Raises DecodeError if it is unusual."""
    heads = read_heads(stretch)
    columns = stretch.offsets, heads.steps, heads.wall_times, stretch.starts, stretch.stops
    return Block(*columns, stretch.data, heads.indexed, reader.read(stretch.data, heads))


def read_blocks(
    run: Run,
    reader: EntryReader,
    watcher: ReadWatcher,
    wanted: Callable[[str], bool] = lambda _: True,
    only_scalars: bool = False,
) -> Iterator[Tuple[int, RecordFile, Block]]:
    """Each block, after its file's index and its file. Large unwanted values may be skipped."""
    reuse_memory()
    read = functools.partial(decode, reader=reader)
    for index, file in enumerate(run.files(watcher)):
        for block in _stretches(file, read, wanted, only_scalars):
            yield from ((index, file, part) for part in _cut_at_restarts(block))


def find_restarts(run: Run) -> List[Restart]:
    """The run's restarts, found in a quick pass that reads no values."""

    def unusual(stretch: Stretch) -> Tuple[Array, Dict[int, EventIndex]]:
        return stretch.offsets, read_heads(stretch).indexed

    reuse_memory()
    return [
        restart
        for index, file in enumerate(run.files(DamageCollector()))
        for offsets, events in _stretches(file, unusual, lambda _: False, only_scalars=True)
        for restart in _restarts_in(index, offsets, events)
    ]


def reuse_memory() -> None:
    """Spare each stretch the page faults of fresh memory.

    glibc keeps freed memory for reuse up to twice the largest block that it has seen freed.
    So a large block is allocated and freed here. Its pages are never touched, and cost nothing.
    """
    np.empty(16 * 2**20, np.uint8)


def _stretches(
    file: RecordFile,
    read: Callable[[Stretch], T],
    wanted: Callable[[str], bool],
    only_scalars: bool,
) -> Iterator[T]:
    """The result of `read` for each stretch. One that fails is read again by the plain path."""
    while file.offset < file.size:
        start = file.offset
        result = None
        stretch = scan(file, BLOCK_SIZE, wanted, only_scalars)
        with contextlib.suppress(proto.DecodeError):
            result = None if stretch is None else read(stretch)
        if result is None:
            stop = max(file.offset, start + BLOCK_SIZE)
            file.offset = start
            result = read(scan_past_damage(file, stop))
        yield result
        file.watcher.reached(file.path, file.offset, file.size)


def _restarts_in(file_index: int, offsets: Array, events: Dict[int, EventIndex]) -> List[Restart]:
    return [
        Restart(file_index, int(offsets[row]), event.step, event.wall_time)
        for row, event in events.items()
        if event.restarts
    ]


def _cut_at_restarts(block: Block) -> Iterator[Block]:
    """Split a block before each restart, so that one limit says which of its steps are purged."""
    unusual: Dict[int, Dict[int, EventIndex]] = {0: {}}  # Keyed by each part's first row.
    first = 0
    for row, event in block.unusual.items():
        first = row if event.restarts else first
        unusual.setdefault(first, {})[row - first] = event
    for start, stop in zip(unusual, [*list(unusual)[1:], len(block.offsets)]):
        own = slice(*block.entries.records.searchsorted([start, stop]))
        records, *others = (column[own] for column in block.entries)
        entries = Entries(records - start if start else records, *others)
        offsets, steps, times, starts, stops = (column[start:stop] for column in block[:5])
        if start < stop:
            yield Block(offsets, steps, times, starts, stops, block.data, unusual[start], entries)
