"""A run's events one by one, in constant memory and without numpy."""

import contextlib
from typing import Callable, Iterable, Iterator, List, NamedTuple, Optional, Tuple, Union

from ..wire import proto
from .damage import Noting, Watcher
from .outline import Outline, may_restart, outline
from .records import RecordFile
from .runs import Run

Tags = Union[None, str, Iterable[str]]


class Record(NamedTuple):
    file: RecordFile
    offset: int
    payload: bytes
    outline: Outline
    purged: bool
    """Whether a later restart makes its values obsolete."""


def tag_filter(tags: Tags) -> Callable[[str], bool]:
    if tags is None:
        return lambda _: True
    return frozenset([tags] if isinstance(tags, str) else tags).__contains__


def stream(run: Run, watcher: Watcher, find_purged: bool = True) -> Iterator[Record]:
    """Each event of `run`. Knowing which are purged takes a quick pass beforehand."""
    ahead = _restarts(run) if find_purged else []
    for index, file in enumerate(run.files(watcher)):
        for offset, payload in file.records():
            try:
                event = outline(payload)
            except proto.DecodeError:
                file.malformed(offset, payload)
                continue
            while ahead and ahead[-1][0] <= (index, offset):
                ahead.pop()
            yield Record(file, offset, payload, event, bool(ahead) and event.step >= ahead[-1][1])


def _restarts(run: Run) -> List[Tuple[Tuple[int, int], int]]:
    """Last first: each restart's file and offset, and the lowest restart step from there on."""
    found = []
    for index, file in enumerate(run.files(Noting())):
        for offset, payload in file.records():
            if may_restart(payload):
                with contextlib.suppress(proto.DecodeError):
                    event = outline(payload)
                    if event.restarts:
                        found.append(((index, offset), event.step))
    result = []
    lowest: Optional[int] = None
    for place, step in reversed(found):
        lowest = step if lowest is None else min(lowest, step)
        result.append((place, lowest))
    return result
