"""Searches a file from its end."""

import math
from typing import Iterator, List, Optional, Tuple

from .damage import CUT_OFF, DamageCollector
from .event_index import EventIndex, may_restart
from .records import RecordFile

_FIRST_WINDOW = 2**12
_MAX_WINDOW = 2**22


def last_wall_time(file: RecordFile) -> float:
    """When the file got its last value. Damage is left for the real read to report."""
    watcher = file.watcher
    file.watcher = DamageCollector()
    events = backwards(file, tag=None)
    try:
        return next((event.wall_time for _, event in events if event.entries), -math.inf)
    finally:
        file.watcher = watcher


def backwards(file: RecordFile, tag: Optional[str]) -> Iterator[Tuple[int, EventIndex]]:
    """The offset and index of each event that holds `tag` or is a restart, the last first.

    The file is read in growing windows from its end. Without a tag, any value counts.
    """
    watcher = file.watcher
    stop = file.size
    window = _FIRST_WINDOW
    while stop > 0:
        start = 0 if window >= stop else file.next_record(stop - window, stop)
        if start is None:  # The window lies within one large record.
            window *= 4
            continue
        file.watcher = collector = DamageCollector()
        events, end = _between(file, start, stop, tag)
        joins_up = end == stop or (end < stop == file.size and file.is_header(end))
        if start and not (joins_up and all(damage.kind == CUT_OFF for damage in collector.damages)):
            # What looked like a record may be data inside another, so read from the start.
            window = stop
            continue
        for damage in collector.damages:
            watcher.damaged(damage)
        yield from reversed(events)
        stop = start
        window = min(window * 4, _MAX_WINDOW)


def _between(
    file: RecordFile, start: int, stop: int, tag: Optional[str]
) -> Tuple[List[Tuple[int, EventIndex]], int]:
    """The events for `backwards` in one window, and the end of the window's last whole record."""
    # A tag that was not valid UTF-8 has escapes in its name, which are not in the file.
    needle = (tag or "").partition("\\")[0].encode("utf-8", "ignore")
    file.offset = start
    events = []
    end = start
    for offset, payload in file.records(stop):
        end = file.offset
        event = file.index(offset, payload) if needle in payload or may_restart(payload) else None
        if event is not None:
            entries = [entry for entry in event.entries if tag in (None, entry.tag)]
            if entries or event.restarts:
                events.append((offset, event._replace(entries=entries[:1])))
    return events, end
