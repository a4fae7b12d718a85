"""Which points a run's restarts make obsolete.

A restart purges the points from its step on that come before it: in its own file, and in
files with earlier names. But the ranks of a job all restart together, so a file that
begins with a restart, and is still written after another's, is not purged by that one.

TensorBoard takes a run's first restart for a mere start. It hides a point only as its Rust loader
does in any case: when the tag is written again, at that point's step or an earlier one.
"""

import contextlib
import itertools
import math
from typing import Iterable, List, NamedTuple, Optional, Tuple

from ..wire import proto
from .backwards import last_wall_time
from .damage import DamageCollector
from .event_index import index_event
from .records import RecordFile
from .runs import Run

_MAX_RESTART_SIZE = 48  # This leaves no room for a value between two restarts.


class Restart(NamedTuple):
    file: int
    """The index of its file in the run."""
    offset: int
    step: int
    wall_time: float


def split_first(restarts: List[Restart]) -> Tuple[Optional[Restart], List[Restart]]:
    """The run's first restart, unless the next one repeats it as ours do, and the others."""
    if not restarts:
        return None, []
    first, *others = sorted(restarts)
    is_repeated = any(
        (other.file, other.step) == (first.file, first.step)
        and other.offset - first.offset <= _MAX_RESTART_SIZE
        for other in others[:1]
    )
    return None if is_repeated else first, others


def purge_limit_of_file(run: Run, index: int, restarts: Iterable[Restart]) -> float:
    """The step from which restarts in later files purge this one."""
    later = [restart for restart in restarts if restart.file > index]
    if not later:
        return math.inf
    with RecordFile(run.folder, run.names[index], DamageCollector()) as file:
        written_until = last_wall_time(file) if _begins_with_restart(file) else -math.inf
    steps = [restart.step for restart in later if not restart.wall_time < written_until]
    return min(steps, default=math.inf)


def purge_limits(run: Run, restarts: List[Restart]) -> List[Tuple[int, float, float]]:
    """For each stretch between restarts: its file, its end, and its first purged step."""
    limits = []
    for index in reversed(range(len(run.names))):
        limit = purge_limit_of_file(run, index, restarts)
        limits.append((index, math.inf, limit))
        for restart in sorted((other for other in restarts if other.file == index), reverse=True):
            limit = min(limit, restart.step)
            limits.append((index, restart.offset, limit))
    return limits[::-1]


def _begins_with_restart(file: RecordFile) -> bool:
    with contextlib.suppress(proto.DecodeError):
        first_records = itertools.islice(file.records(), 3)
        return any(index_event(payload).restarts for _, payload in first_records)
    return False
