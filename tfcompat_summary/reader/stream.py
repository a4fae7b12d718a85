"""A run's events one by one, in constant memory and without numpy."""

import itertools
import math
from typing import Callable, Dict, Iterable, Iterator, List, NamedTuple, Optional, Union

from .damage import DamageCollector, Watcher
from .event_index import Entry, EventIndex, may_restart
from .records import RecordFile
from .restarts import Restart, purge_limits, split_first
from .runs import Run

Tags = Union[None, str, Iterable[str]]


class Record(NamedTuple):
    file: RecordFile
    offset: int
    payload: bytes
    event: EventIndex
    purged: bool
    """Whether a later restart makes its values obsolete."""


def tag_filter(tags: Tags) -> Callable[[str], bool]:
    if tags is None:
        return lambda _: True
    return frozenset([tags] if isinstance(tags, str) else tags).__contains__


def stream(run: Run, watcher: Watcher, find_purged: bool = True) -> Iterator[Record]:
    """Each event of `run`. Knowing which are purged takes a quick pass beforehand."""
    first, others = split_first(list(_restarts(run)) if find_purged else [])
    limits = purge_limits(run, others)[::-1]
    first_limits = purge_limits(run, [first] if first else [])[::-1]
    rewritten_from: Optional[Dict[str, int]] = None
    for index, file in enumerate(run.files(watcher)):
        for offset, payload in file.records():
            event = file.index(offset, payload)
            if event is None:
                continue
            while limits[-1][:2] <= (index, offset):
                limits.pop()
            purged = event.step >= limits[-1][2]
            while first and first_limits[-1][:2] <= (index, offset):
                first_limits.pop()
            if first and event.entries and not purged and event.step >= first_limits[-1][2]:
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
