"""The scalars of many runs. Small ones are read together, as one block for the bulk reader.

That reader's cost for each block would otherwise be most of the time that a sweep takes.
"""

import bisect
import collections
import itertools
from typing import Callable, Dict, Iterator, List, Mapping, NamedTuple, Optional, Tuple

import numpy as np

from ..values import Array
from ..wire import proto
from .damage import Watcher
from .event_index import SCALAR, index_event
from .fast import bulk
from .fast.record_scanner import whole_stretch
from .runs import Run
from .series import Scalars, read_series

_MAX_SMALL_RUN, _BLOCK_SIZE = 2**18, 2**20
_TYPES = np.int64, np.int64, np.float64, np.float64  # of positions, steps, values and wall times


class RunData(NamedTuple):
    scalars: Dict[str, Scalars]
    hparams: Optional[List[bytes]]
    """The Summary.Value messages of that kind, if they were met on the way; otherwise None."""


def read_many(
    runs: Mapping[str, Run], wanted: Callable[[str], bool], watcher: Watcher, include_purged: bool
) -> Iterator[Tuple[str, RunData]]:
    """Each run in order, with the same scalars as `read_series` gives."""
    np.empty(8 * _BLOCK_SIZE, np.uint8)  # This avoids page faults, as `read_series` explains.
    for batch in _batches(runs, watcher):
        together = _read_together(list(batch.values()), wanted) if len(batch) > 1 else {}
        for index, name in enumerate(batch):
            if index not in together:
                by_key = read_series(runs[name], wanted, watcher, include_purged)
                together[index] = RunData({tag: by_key[tag, kind] for tag, kind in by_key}, None)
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
    stretch = whole_stretch([file for run in contents for file in run])
    block = None if stretch is None else bulk.read_block(stretch, 0)
    if block is None:
        return {}
    bounds = [0, *itertools.accumulate(sum(map(len, run)) for run in contents)]
    pieces: Dict[str, List[List[Array]]] = collections.defaultdict(list)
    for tag, kind, *columns in block.pieces:
        if wanted(tag) and kind == SCALAR:
            pieces[tag].append(columns)

    singles, hparams, restarted = (
        collections.defaultdict(list),
        collections.defaultdict(list),
        set(),
    )
    for position, payload in block.others:
        index = bisect.bisect(bounds, position) - 1
        try:
            event = index_event(payload)
        except proto.DecodeError:
            return {}
        if event.restarts:
            restarted.add(index)
        for entry in event.entries:
            if wanted(entry.tag) and entry.kind == SCALAR:
                point = position + entry.at.start, event.step, entry.number, event.wall_time
                singles[entry.tag].append(point)
            elif entry.kind == "hparams":
                hparams[index].append(payload[entry.at.start : entry.at.stop])
    for tag, points in singles.items():
        pieces[tag].append(list(map(np.array, zip(*points), _TYPES)))

    met_all_hparams = all(kind != "hparams" for _, kind, *_ in block.pieces)
    return {
        index: RunData(by_tag, hparams[index] if met_all_hparams else None)
        for index, by_tag in enumerate(_split(pieces, bounds))
        if contents[index] and index not in restarted
    }


def _split(pieces: Dict[str, List[List[Array]]], bounds: List[int]) -> List[Dict[str, Scalars]]:
    """Each tag's points, dealt to the runs by position. A run's tags come as it first had them."""
    curves = []
    for tag, parts in pieces.items():
        positions, *columns = map(np.concatenate, zip(*parts))
        order = positions.argsort(kind="mergesort")
        positions, *columns = (column[order] for column in (positions, *columns))
        cuts = positions.searchsorted(bounds).tolist()
        for index, (start, stop) in enumerate(zip(cuts, cuts[1:])):
            if start < stop:
                series = Scalars(*(column[start:stop] for column in columns))
                curves.append((int(positions[start]), index, tag, series))
    by_run: List[Dict[str, Scalars]] = [{} for _ in bounds[1:]]
    for _, index, tag, series in sorted(curves, key=lambda curve: curve[0]):
        by_run[index][tag] = series
    return by_run
