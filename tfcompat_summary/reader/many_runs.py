"""The scalars of many runs. Small ones are read together, as one block for the bulk reader.

That reader's cost for each block would otherwise be most of the time that a sweep takes.
"""

from typing import Callable, Dict, Iterator, List, Mapping, NamedTuple, Optional, Tuple

import numpy as np

from ..wire import proto
from .damage import Watcher
from .event_index import VALUE_KINDS
from .fast.blocks import decode, reuse_memory
from .fast.columns import groups
from .fast.entries import EntryReader
from .fast.record_scanner import whole_stretch
from .runs import Run
from .series import Chunk, Curves, Scalars, cut, read_series

_MAX_SMALL_RUN, _BLOCK_SIZE = 2**18, 2**20


class RunData(NamedTuple):
    scalars: Dict[str, Scalars]
    hparams: Optional[List[bytes]]
    """The events that hold any, if they were met on the way; otherwise None."""


def read_many(
    runs: Mapping[str, Run], wanted: Callable[[str], bool], watcher: Watcher, include_purged: bool
) -> Iterator[Tuple[str, RunData]]:
    """Each run in order, with the same scalars as `read_series` gives."""
    reuse_memory()
    for batch in _batches(runs, watcher):
        together = _read_together(list(batch.values()), wanted) if len(batch) > 1 else {}
        for index, name in enumerate(batch):
            if index not in together:
                by_key = read_series(runs[name], wanted, watcher, include_purged)
                together[index] = RunData(
                    {tag: series for (tag, _), series in by_key.items()}, None
                )
            yield name, together[index]


def _batches(runs: Mapping[str, Run], watcher: Watcher) -> Iterator[Dict[str, List[bytes]]]:
    """The contents of the runs' files, by run. A run that is not small and local has none."""
    batch: Dict[str, List[bytes]] = {}
    size = 0
    for name, run in runs.items():
        batch[name], room = [], _MAX_SMALL_RUN
        for file in run.files(watcher) if run.folder.is_local and len(runs) > 1 else ():
            room -= file.size
            if room < 0:
                batch[name] = []
                break
            batch[name].append(file.read(0, file.size))
        size += sum(map(len, batch[name]))
        if size >= _BLOCK_SIZE:
            yield batch
            batch, size = {}, 0
    yield batch


def _read_together(
    contents: List[List[bytes]], wanted: Callable[[str], bool]
) -> Dict[int, RunData]:
    """The runs by their index, less those that need the full reader, as for damage or a restart."""
    stretch, reader = whole_stretch([file for run in contents for file in run]), EntryReader()
    if stretch is None:
        return {}
    try:
        block = decode(stretch, reader)
    except proto.DecodeError:
        return {}
    first_rows = block.offsets.searchsorted(
        np.cumsum([0, *(sum(map(len, run)) for run in contents)])
    )
    run_of_row = np.arange(len(contents)).repeat(np.diff(first_rows))
    hparams: List[List[bytes]] = [[] for _ in contents]
    by_index = {index: RunData({}, hparams[index]) for index, run in enumerate(contents) if run}

    curves = Curves(reader, wanted, only_scalars=True)
    numbers, entries = curves.of(block.entries)
    order, starts, _ = groups(numbers)
    columns = Chunk.of(block, numbers, entries).points(order)
    owners = run_of_row.take(entries.records.take(order))
    # Sorted by tag, a curve ends where its tag or its run does.
    starts = np.union1d(starts, np.flatnonzero(owners[1:] != owners[:-1]) + 1)
    stops, by_position = np.append(starts[1:], len(order)), order[starts].argsort()
    starts, stops = starts[by_position], stops[by_position]
    pieces = cut(columns, starts.tolist(), stops.tolist())
    for owner, curve, series in zip(
        owners[starts].tolist(), numbers[order[starts]].tolist(), pieces
    ):
        by_index[owner].scalars[curves.keys[curve][0]] = series

    is_hparams = reader.kinds(block.entries.forms) == VALUE_KINDS.index("hparams")
    for row in dict.fromkeys(block.entries.records[is_hparams].tolist()):
        hparams[run_of_row[row]].append(block.data[block.starts[row] : block.stops[row]])
    for row, event in block.unusual.items():
        if event.restarts:
            by_index.pop(run_of_row[row], None)
    return by_index
