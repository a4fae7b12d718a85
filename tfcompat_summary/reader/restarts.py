"""The purge rule: which points a run's restarts make obsolete. Every reader asks `Purge`.

A restart purges the points that were written before it and lie at its step or a later one: those
in its own file, and those in files with earlier names. There are two exceptions.

- The ranks of a job restart together. So a file that begins with a restart is not purged by
  another file's restart if it was still being written after that.
- TensorBoard takes a run's first restart for an ordinary start. So that restart purges a point only
  if the tag is written again at the point's step or an earlier one, as in the Rust loader.
"""

import bisect
import contextlib
import itertools
import math
from typing import Any, Callable, Dict, Iterable, List, NamedTuple, Optional, Tuple

from ..wire import proto
from .backwards import last_wall_time
from .damage import DamageCollector
from .event_index import index_event
from .records import RecordFile
from .runs import Run

Place = Tuple[int, int]  # The index of a file in its run, and an offset in that file.

_MAX_RESTART_SIZE = 48  # Two restarts that are this close have no value between them.


class Restart(NamedTuple):
    file: int
    """The index of its file in the run."""
    offset: int
    step: int
    wall_time: float

    @property
    def place(self) -> Place:
        return self.file, self.offset


class _Limits(NamedTuple):
    """The steps from which the points in one part of a file are purged."""

    certain: float
    possible: float
    """This also counts the run's first restart, and so is never above `certain`."""


class Purge:
    """Applies the rule to the points of one run, singly or as numpy arrays."""

    def __init__(self, run: Run, restarts: Iterable[Restart]) -> None:
        self._run = run
        self._restarts = sorted(restarts)
        self._first = _ordinary_start(self._restarts)
        self._by_file: Dict[int, Tuple[List[int], List[_Limits]]] = {}

    def may_hide(self, place: Place, step: int) -> bool:
        """Whether a point at `place` with this step could be purged, depending on its tag."""
        return bool(self._restarts) and step >= self._limits_at(place).possible

    def surely_hides(self, place: Place, step: int) -> bool:
        """Whether a point at `place` with this step is purged, whatever its tag."""
        return step >= self._limits_at(place).certain

    def hides(self, place: Place, steps: Any, is_written_again: Callable[[Restart], Any]) -> Any:
        """Whether the points at `place` are purged.

        Args:
            place: Where the points are. No restart may lie between them.
            steps: One step, or an array of steps. The result is a bool, or an array of them.
            is_written_again: Tells whether each point's tag is written after the given restart,
                at the point's step or an earlier one. That takes a pass over the run, so it is
                called only if the answer matters.
        """
        limits = self._limits_at(place)
        purged = steps >= limits.certain
        if self._first is None or limits.possible == limits.certain:
            return purged
        in_doubt = (steps >= limits.possible) != purged
        if not (in_doubt if isinstance(in_doubt, bool) else in_doubt.any()):
            return purged
        return purged | (in_doubt & is_written_again(self._first))

    def _limits_at(self, place: Place) -> _Limits:
        file, offset = place
        if file not in self._by_file:
            self._by_file[file] = self._limits_in(file)
        offsets, limits = self._by_file[file]
        return limits[bisect.bisect(offsets, offset)]

    def _limits_in(self, file: int) -> Tuple[List[int], List[_Limits]]:
        """The offsets of a file's restarts, and the limits before each and after the last."""
        at_end = _Limits(math.inf, math.inf)
        for restart in self._restarts_of_later_files(file):
            at_end = self._lowered(at_end, restart)
        own = [restart for restart in self._restarts if restart.file == file]
        limits = [at_end]
        for restart in reversed(own):
            limits.append(self._lowered(limits[-1], restart))
        return [restart.offset for restart in own], limits[::-1]

    def _lowered(self, limits: _Limits, restart: Restart) -> _Limits:
        certain = limits.certain if restart is self._first else min(limits.certain, restart.step)
        return _Limits(certain, possible=min(limits.possible, restart.step))

    def _restarts_of_later_files(self, index: int) -> List[Restart]:
        """The restarts in later files that purge this one."""
        later = [restart for restart in self._restarts if restart.file > index]
        if not later:
            return []
        with RecordFile(self._run.folder, self._run.names[index], DamageCollector()) as file:
            if not _begins_with_restart(file):
                return later
            written_until = last_wall_time(file)
        # The comparison is negated so that a restart whose wall time is NaN still counts.
        return [restart for restart in later if not restart.wall_time < written_until]


def _ordinary_start(restarts: List[Restart]) -> Optional[Restart]:
    """The run's first restart, unless the next record repeats it, as `purge_step` does."""
    if len(restarts) < 2:
        return restarts[0] if restarts else None
    first, second = restarts[:2]
    is_adjacent = first.file == second.file and second.offset - first.offset <= _MAX_RESTART_SIZE
    return None if is_adjacent and first.step == second.step else first


def _begins_with_restart(file: RecordFile) -> bool:
    with contextlib.suppress(proto.DecodeError):
        first_records = itertools.islice(file.records(), 3)
        return any(index_event(payload).restarts for _, payload in first_records)
    return False
