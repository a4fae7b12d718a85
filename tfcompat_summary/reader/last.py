"""Where a run has got to. Needs no numpy."""

import math
from typing import Dict, Iterator, List, NamedTuple, Optional, Tuple

from ..paths import PathLike
from ..wire import proto
from . import runs
from .damage import CUT_OFF, Noting, Watcher
from .outline import Outline, may_restart, outline
from .records import RecordFile
from .stream import stream

_FIRST_WINDOW, _MAX_WINDOW = 2**12, 2**22


class Point(NamedTuple):
    step: int
    value: float


def last_step(path: PathLike, tag: Optional[str] = None, *, strict: bool = False) -> Optional[int]:
    """The step of the tag's last value of any kind, or None if it has none.

    Without a tag, the step of the run's last value. Purged points do not count. The run
    is searched from its end, so only damage after that value is noticed.
    """
    event = _last_event(runs.only_run(path), tag, strict)
    return None if event is None else event.step


def last_scalar(folder: str, tag: str) -> Optional[Point]:
    """The tag's last point in the event files of `folder`, if it has any."""
    event = _last_event(runs.run_in(folder), tag, strict=False)
    return None if event is None else Point(event.step, event.entries[0].number)


def _last_event(run: runs.Run, tag: Optional[str], strict: bool) -> Optional[Outline]:
    ceiling = math.inf
    for file in run._replace(names=run.names[::-1]).files(Watcher(strict)):
        for event in _backwards(file, tag):
            if event.entries and event.step < ceiling:
                return event
            if event.restarts:
                ceiling = min(ceiling, event.step)
    return None


def last_steps(run: runs.Run) -> Dict[str, Tuple[int, str]]:
    """Each tag's last step and kind."""
    found: Dict[str, Tuple[int, str]] = {}
    for record in stream(run, Watcher()):
        if not record.purged:
            for entry in record.outline.entries:
                found[entry.tag] = record.outline.step, entry.kind
    return found


def _backwards(file: RecordFile, tag: Optional[str]) -> Iterator[Outline]:
    """The events that hold `tag` or are restarts, last first, found window by window."""
    watcher = file.watcher
    stop, window = file.size, _FIRST_WINDOW
    while stop > 0:
        start = 0 if window >= stop else file.next_record(stop - window, stop)
        if start is None:  # within one large record
            window *= 4
            continue
        file.watcher = noted = Noting()
        events, end = _between(file, start, stop, tag)
        joins_up = end == stop or (end < stop == file.size and file.is_header(end))
        if start and not (joins_up and all(each.kind == CUT_OFF for each in noted.found)):
            # What looked like a record may be data inside another. From the start, all is clear.
            window = stop
            continue
        for damage in noted.found:
            watcher.damaged(damage)
        yield from reversed(events)
        stop, window = start, min(window * 4, _MAX_WINDOW)


def _between(
    file: RecordFile, start: int, stop: int, tag: Optional[str]
) -> Tuple[List[Outline], int]:
    """Those events in one window, and where its last whole record ends."""
    # A tag that was not valid UTF-8 has escapes in its name, which are not in the file.
    needle = (tag or "").partition("\\")[0].encode("utf-8", "ignore")
    file.offset, events, end = start, [], start
    for offset, payload in file.records(stop):
        end = file.offset
        if needle in payload or may_restart(payload):
            try:
                event = outline(payload)
            except proto.DecodeError:
                file.malformed(offset, payload)
                continue
            entries = [entry for entry in event.entries if tag in (None, entry.tag)]
            if entries or event.restarts:
                events.append(event._replace(entries=entries[:1]))
    return events, end
