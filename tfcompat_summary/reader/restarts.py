"""Which points a run's restarts make obsolete.

A restart purges the points from its step on that come before it: in its own file, and in
files with earlier names. But the ranks of a job all restart together, so a file that
begins with a restart, and is still written after another's, is not purged by that one.

TensorBoard takes a run's first restart for a mere start. So that restart purges a point only if the
tag is written again at the point's step or an earlier one, which is the Rust loader's only rule.
"""

import bisect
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


class PurgeLimits:
    """The step from which some restarts purge the points at each place in a run."""

    def __init__(self, run: Run, restarts: List[Restart]) -> None:
        # Each stretch between restarts has its file and its end, and its limit.
        stretches: List[Tuple[Tuple[int, float], float]] = []
        for index in reversed(range(len(run.names))):
            limit = purge_limit_of_file(run, index, restarts)
            stretches.append(((index, math.inf), limit))
            for restart in sorted((own for own in restarts if own.file == index), reverse=True):
                limit = min(limit, restart.step)
                stretches.append(((index, restart.offset), limit))
        self._ends = [end for end, _ in reversed(stretches)]
        self._limits = [limit for _, limit in reversed(stretches)]

    def at(self, file: int, offset: int) -> float:
        return self._limits[bisect.bisect(self._ends, (file, offset))]


def _begins_with_restart(file: RecordFile) -> bool:
    with contextlib.suppress(proto.DecodeError):
        first_records = itertools.islice(file.records(), 3)
        return any(index_event(payload).restarts for _, payload in first_records)
    return False
