"""The scalars of many runs. Small ones are read together, as one block for the bulk reader.

That reader's cost for each block would otherwise be most of the time that a sweep takes.
"""

import io
from typing import Callable, Dict, Iterator, List, Mapping, NamedTuple, Optional, Tuple

import numpy as np

from ..values import Array
from ..wire import proto
from .damage import ReadWatcher
from .event_index import VALUE_KINDS
from .fast.blocks import Block, decode, reuse_memory
from .fast.columns import groups
from .fast.entries import EntryReader
from .fast.record_scanner import whole_stretch
from .runs import Run
from .series import CurveNumbers, Scalars, cut, read_series

_MAX_SMALL_RUN = 2**18
_BLOCK_SIZE = 2**21


class RunData(NamedTuple):
    scalars: Dict[str, Scalars]
    hparams: Optional[List[bytes]]
    """The events that hold hyperparameters, or None if this read did not collect them."""


def read_many(
    runs: Mapping[str, Run],
    wanted: Callable[[str], bool],
    watcher: ReadWatcher,
    include_purged: bool,
) -> Iterator[Tuple[str, RunData]]:
    """Each run in order, with the same scalars as `read_series` gives."""
    reuse_memory()
    for batch in _batches(runs):
        together = _read_together(list(batch.values()), wanted) if len(batch) > 1 else {}
        for index, name in enumerate(batch):
            if index not in together:
                by_key = read_series(runs[name], wanted, watcher, include_purged)
                together[index] = RunData(
                    scalars={tag: series for (tag, _), series in by_key.items()}, hparams=None
                )
            yield name, together[index]


def _batches(runs: Mapping[str, Run]) -> Iterator[Dict[str, List[bytes]]]:
    """The contents of the runs' files, by run. A large or remote run gets an empty list."""
    batch: Dict[str, List[bytes]] = {}
    size = 0
    for name, run in runs.items():
        batch[name] = _contents_if_small(run) if run.folder.is_local and len(runs) > 1 else []
        size += sum(map(len, batch[name]))
        if size >= _BLOCK_SIZE:
            yield batch
            batch = {}
            size = 0
    yield batch


def _contents_if_small(run: Run) -> List[bytes]:
    contents = []
    room = _MAX_SMALL_RUN
    for name in run.names:
        with io.FileIO(run.folder.join(name)) as file:
            room -= file.seek(0, io.SEEK_END)
            if room < 0:
                return []
            file.seek(0)
            contents.append(file.readall())
    return contents


def _read_together(
    contents: List[List[bytes]], wanted: Callable[[str], bool]
) -> Dict[int, RunData]:
    """The runs by their index. Those with damage or a restart are left for `read_series`."""
    stretch = whole_stretch([file for run in contents for file in run])
    reader = EntryReader()
    if stretch is None:
        return {}
    try:
        block = decode(stretch, reader)
    except proto.DecodeError:
        return {}
    row_ends = block.offsets.searchsorted(np.cumsum([sum(map(len, run)) for run in contents]))

    def owners(rows: Array) -> List[int]:
        return list(row_ends.searchsorted(rows, side="right").tolist())

    scalars = _scalars_by_run(block, CurveNumbers(reader, wanted, only_scalars=True), row_ends)
    hparams: List[List[bytes]] = [[] for _ in contents]
    is_hparams = reader.kinds(block.entries.forms) == VALUE_KINDS.index("hparams")
    rows = np.unique(block.entries.records[is_hparams])
    for owner, start, stop in zip(owners(rows), block.starts[rows], block.stops[rows]):
        hparams[owner].append(block.data[start:stop])
    restarted = owners([row for row, event in block.unusual.items() if event.restarts])
    return {
        index: RunData(scalars[index], hparams[index])
        for index, files in enumerate(contents)
        if files and index not in restarted
    }


def _scalars_by_run(
    block: Block, curves: CurveNumbers, row_ends: Array
) -> List[Dict[str, Scalars]]:
    """Each run's scalars, with its tags in the order of their first values."""
    numbers = curves.of(block.entries)
    order = groups(numbers + 1)[0][np.count_nonzero(numbers < 0) :]
    numbers = numbers.take(order)
    rows = block.entries.records.take(order)
    values = block.entries.numbers.take(order)
    columns = Scalars(block.steps.take(rows), values, block.wall_times.take(rows))

    # Sorted by curve, a run's points end where the curve or the run changes.
    owners = np.arange(len(row_ends)).repeat(np.diff(np.append(0, row_ends))).take(rows)
    changes = (numbers[1:] != numbers[:-1]) | (owners[1:] != owners[:-1])
    starts = np.flatnonzero(np.append(len(rows) > 0, changes))
    by_position = order[starts].argsort()
    stops = np.append(starts[1:], len(rows))[by_position]
    starts = starts[by_position]
    by_run: List[Dict[str, Scalars]] = [{} for _ in row_ends]
    pieces = cut(columns, starts.tolist(), stops.tolist())
    for owner, number, series in zip(owners[starts].tolist(), numbers[starts].tolist(), pieces):
        by_run[owner][curves.keys[number][0]] = series
    return by_run
