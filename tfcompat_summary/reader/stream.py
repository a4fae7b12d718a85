"""A run's events one by one, in constant memory and without numpy."""

import itertools
import math
from typing import Dict, Iterator, List, NamedTuple, Optional

from .damage import DamageCollector, ReadWatcher
from .event_index import Entry, EventIndex, may_restart
from .records import RecordFile
from .restarts import PurgeLimits, Restart, split_first
from .runs import Run

_MIN_FOR_BULK = 2**15  # bytes


class Record(NamedTuple):
    file: RecordFile
    offset: int
    payload: bytes
    event: EventIndex
    purged: bool
    """Whether a later restart makes its values obsolete."""


def should_read_in_bulk(run: Run) -> bool:
    """Whether numpy is there for `fast/`, and the run is worth the time that it takes to import."""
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
    """Each event of `run`. Knowing which are purged takes a quick pass beforehand."""
    first, others = split_first(list(_restarts(run)) if find_purged else [])
    limits, first_limits = PurgeLimits(run, others), PurgeLimits(run, [first] if first else [])
    rewritten_from: Optional[Dict[str, int]] = None
    for index, file in enumerate(run.files(watcher)):
        for offset, payload in file.records():
            event = file.index(offset, payload)
            if event is None:
                continue
            purged = event.step >= limits.at(index, offset)
            may_be_purged = first and event.entries and event.step >= first_limits.at(index, offset)
            if first and may_be_purged and not purged:
                if rewritten_from is None:
                    rewritten_from = _lowest_steps_after(run, first)
                yield from _split_by_tag(
                    Record(file, offset, payload, event, False), rewritten_from
                )
            else:
                yield Record(file, offset, payload, event, purged)


def _split_by_tag(record: Record, rewritten_from: Dict[str, int]) -> Iterator[Record]:
    """One record for the values that are purged and one for the others, where there are any."""
    by_purged: Dict[bool, List[Entry]] = {}
    for entry in record.event.entries:
        purged = record.event.step >= rewritten_from.get(entry.tag, math.inf)
        by_purged.setdefault(purged, []).append(entry)
    for purged, entries in by_purged.items():
        yield record._replace(event=record.event._replace(entries=entries), purged=purged)


def _lowest_steps_after(run: Run, restart: Restart) -> Dict[str, int]:
    lowest: Dict[str, int] = {}
    later_files = Run(run.folder, run.names[restart.file :])
    for index, file in enumerate(later_files.files(DamageCollector())):
        file.offset = 0 if index else restart.offset
        for event in filter(None, itertools.starmap(file.index, file.records())):
            for entry in event.entries:
                lowest[entry.tag] = min(event.step, lowest.get(entry.tag, event.step))
    return lowest


def _restarts(run: Run) -> Iterator[Restart]:
    for index, file in enumerate(run.files(DamageCollector())):
        for offset, payload in file.records():
            event = file.index(offset, payload) if may_restart(payload) else None
            if event is not None and event.restarts:
                yield Restart(index, offset, event.step, event.wall_time)
