"""A run's events one by one, in constant memory and without numpy."""

import functools
import itertools
import math
from typing import Dict, Iterator, List, NamedTuple, Optional, Tuple

from .damage import DamageCollector, ReadWatcher
from .event_index import Entry, EventIndex, may_restart
from .records import RecordFile
from .restarts import Place, Purge, Restart
from .runs import Run

_MIN_FOR_BULK = 2**15  # In bytes.


class Record(NamedTuple):
    file: RecordFile
    offset: int
    payload: bytes
    event: EventIndex
    purged: bool
    """Whether a later restart makes its values obsolete."""


def should_read_in_bulk(run: Run) -> bool:
    """Whether numpy is installed, and the run is large enough to repay importing it."""
    # Asking a remote store for the sizes would cost more than it saves.
    sizes = (run.folder.size(name) or 0 for name in run.names)
    if not run.names or (run.folder.is_local and sum(sizes) < _MIN_FOR_BULK):
        return False
    try:
        import numpy  # noqa: F401
    except ImportError:
        return False
    return True


def stream(run: Run, watcher: ReadWatcher, find_purged: bool = True) -> Iterator[Record]:
    """Each event of `run`. Knowing which are purged takes a quick pass beforehand.

    An event of which only some values are purged comes as two records.
    """
    purge = Purge(run, _restarts(run) if find_purged else [])
    rewrites = _Rewrites(run)
    for index, file in enumerate(run.files(watcher)):
        for offset, payload in file.records():
            event = file.index(offset, payload)
            if event is None:
                continue
            place = index, offset
            if not purge.may_hide(place, event.step):
                yield Record(file, offset, payload, event, purged=False)
            elif purge.surely_hides(place, event.step):
                yield Record(file, offset, payload, event, purged=True)
            else:
                for purged, part in _split_by_tag(event, place, purge, rewrites):
                    yield Record(file, offset, payload, part, purged)


class _Rewrites:
    """What is written after a run's first restart. That is read when it is first asked for."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._lowest_steps: Optional[Dict[str, int]] = None

    def cover(self, tag: str, step: int, restart: Restart) -> bool:
        """Whether `tag` is written after `restart`, at `step` or an earlier one."""
        if self._lowest_steps is None:
            self._lowest_steps = self._lowest_steps_after(restart)
        return step >= self._lowest_steps.get(tag, math.inf)

    def _lowest_steps_after(self, restart: Restart) -> Dict[str, int]:
        lowest: Dict[str, int] = {}
        later_files = Run(self._run.folder, self._run.names[restart.file :])
        for index, file in enumerate(later_files.files(DamageCollector())):
            file.offset = 0 if index else restart.offset
            for event in filter(None, itertools.starmap(file.index, file.records())):
                for entry in event.entries:
                    lowest[entry.tag] = min(event.step, lowest.get(entry.tag, event.step))
        return lowest


def _split_by_tag(
    event: EventIndex, place: Place, purge: Purge, rewrites: _Rewrites
) -> List[Tuple[bool, EventIndex]]:
    """Whether the event is purged. If its values differ in that, it is split in two."""
    by_purged: Dict[bool, List[Entry]] = {}
    for entry in event.entries:
        is_written_again = functools.partial(rewrites.cover, entry.tag, event.step)
        by_purged.setdefault(purge.hides(place, event.step, is_written_again), []).append(entry)
    if len(by_purged) < 2:
        return [(True in by_purged, event)]
    return [(purged, event._replace(entries=entries)) for purged, entries in by_purged.items()]


def _restarts(run: Run) -> Iterator[Restart]:
    for index, file in enumerate(run.files(DamageCollector())):
        for offset, payload in file.records():
            event = file.index(offset, payload) if may_restart(payload) else None
            if event is not None and event.restarts:
                yield Restart(index, offset, event.step, event.wall_time)
