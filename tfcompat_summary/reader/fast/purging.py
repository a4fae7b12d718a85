"""Which points of a block are purged, by the rules in `restarts`."""

from typing import Callable, Iterable, Iterator, List, Optional, Tuple

import numpy as np

from ...values import MAX_STEP, Array
from ..damage import DamageCollector, ReadWatcher
from ..records import RecordFile
from ..restarts import PurgeLimits, Restart, split_first
from ..runs import Run
from .blocks import Block, Place, find_restarts, read_blocks
from .columns import grown
from .entries import EntryReader

Points = Tuple[Place, Array, Array]  # where a block begins, and its points' tags and steps


class Purge:
    def __init__(
        self, run: Run, restarts: List[Restart], all_points: Callable[[], Iterable[Points]]
    ) -> None:
        """`all_points` is called only if it matters what is written after the first restart."""
        self._first, others = split_first(restarts)
        self._limits = PurgeLimits(run, others)
        self._first_limits = PurgeLimits(run, [self._first] if self._first else [])
        self._all_points = all_points
        self._rewritten: Optional[Tuple[Array, Array]] = None

    def hides(self, place: Place, tags: Array, steps: Array) -> Array:
        purged = _at_or_after(self._limits.at(*place), steps)
        unsure = _at_or_after(self._first_limits.at(*place), steps) & ~purged
        if unsure.any():
            self._rewritten = is_rewritten, lowest = self._rewritten or self._find_rewritten()
            unsure &= is_rewritten.take(tags, mode="clip")
            purged |= unsure & (steps >= lowest.take(tags, mode="clip"))
        return purged

    def _find_rewritten(self) -> Tuple[Array, Array]:
        """Whether each tag has points after the first restart, and their lowest step."""
        assert self._first is not None
        is_rewritten, lowest = np.zeros(1, bool), np.full(1, MAX_STEP, np.int64)
        for place, tags, steps in self._all_points():
            if place >= self._first[:2]:
                size = int(tags.max(initial=0)) + 2  # The last item stands for all higher tags.
                is_rewritten, lowest = (
                    grown(is_rewritten, size, False),
                    grown(lowest, size, MAX_STEP),
                )
                is_rewritten[tags] = True
                np.minimum.at(lowest, tags, steps)
        return is_rewritten, lowest


def _at_or_after(limit: float, steps: Array) -> Array:
    return np.zeros(len(steps), bool) if limit > MAX_STEP else steps >= limit


def stream_blocks(
    run: Run, reader: EntryReader, watcher: ReadWatcher
) -> Iterator[Tuple[RecordFile, Block, Array]]:
    """As `stream`, in constant memory: each block, and whether each of its values is purged."""

    def points(index: int, block: Block) -> Points:
        records, tags = block.entries[:2]
        return (index, int(block.offsets[0])), tags, block.steps.take(records)

    def all_points() -> Iterator[Points]:
        blocks = read_blocks(run, reader, DamageCollector())
        return (points(index, block) for index, _, block in blocks)

    purge = Purge(run, find_restarts(run), all_points)
    for index, file, block in read_blocks(run, reader, watcher):
        yield file, block, purge.hides(*points(index, block))
