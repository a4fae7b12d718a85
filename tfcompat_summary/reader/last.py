"""A run's last steps and values, found without numpy."""

import math
from typing import Dict, List, NamedTuple, Optional, Tuple

from ..system.paths import PathLike
from . import runs
from .backwards import backwards, last_wall_time
from .damage import DamageCollector, ReadWatcher
from .event_index import EventIndex
from .records import RecordFile
from .restarts import Purge, Restart
from .stream import stream
from .tally import tally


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


def holds_values(run: runs.Run) -> bool:
    """Whether any of the run's files has a value, purged or not."""
    return any(last_wall_time(file) != -math.inf for file in run.files(DamageCollector()))


def _last_event(run: runs.Run, tag: Optional[str], strict: bool) -> Optional[EventIndex]:
    """Search from the end. Of files that were written side by side, the later value wins."""
    best: Optional[EventIndex] = None
    restarts: List[Restart] = []  # Only those after a point can purge it, and they are met first.
    purge: Optional[Purge] = None
    watcher = ReadWatcher(strict)
    for index in reversed(range(len(run.names))):
        with RecordFile(run.folder, run.names[index], watcher) as file:
            if best is not None and not last_wall_time(file) > best.wall_time:
                continue
            for offset, event in backwards(file, tag):
                if event.entries:
                    purge = purge or Purge(run, restarts)
                    place = index, offset
                    if not purge.may_hide(place, event.step):
                        best = event if best is None or event.wall_time > best.wall_time else best
                        break
                    if not purge.surely_hides(place, event.step):
                        # It depends on whether the earliest restart so far is the run's first.
                        return _last_event_from_the_start(run, tag)
                if event.restarts:
                    restarts.append(Restart(index, offset, event.step, event.wall_time))
                    purge = None
    return best


def _last_event_from_the_start(run: runs.Run, tag: Optional[str]) -> Optional[EventIndex]:
    last_by_file: Dict[str, EventIndex] = {}
    for record in stream(run, DamageCollector()):
        entries = [entry for entry in record.event.entries if tag in (None, entry.tag)]
        if entries and not record.purged:
            last_by_file[record.file.path] = record.event._replace(entries=entries)
    latest_file_first = list(last_by_file.values())[::-1]
    return max(latest_file_first, key=lambda event: event.wall_time, default=None)


def last_steps(run: runs.Run) -> Dict[str, Tuple[int, str]]:
    """Each tag's last step and kind, by the rule of `last_step`."""
    return {tag: (last.step, last.kind) for tag, last in tally(run, ReadWatcher()).last.items()}
