"""A run's events one by one, in constant memory and without numpy."""

from typing import Callable, Iterable, Iterator, NamedTuple, Union

from .damage import DamageCollector, Watcher
from .event_index import EventIndex, may_restart
from .records import RecordFile
from .restarts import Restart, purge_limits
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
    limits = purge_limits(run, list(_restarts(run)) if find_purged else [])[::-1]
    for index, file in enumerate(run.files(watcher)):
        for offset, payload in file.records():
            event = file.index(offset, payload)
            if event is None:
                continue
            while limits[-1][:2] <= (index, offset):
                limits.pop()
            yield Record(file, offset, payload, event, purged=event.step >= limits[-1][2])


def _restarts(run: Run) -> Iterator[Restart]:
    for index, file in enumerate(run.files(DamageCollector())):
        for offset, payload in file.records():
            event = file.index(offset, payload) if may_restart(payload) else None
            if event is not None and event.restarts:
                yield Restart(index, offset, event.step, event.wall_time)
