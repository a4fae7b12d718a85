"""Which points of a block are purged, found by asking `Purge` about whole arrays."""

from typing import Callable, Iterable, Iterator, List, Optional, Tuple

import numpy as np

from ...values import MAX_STEP, Array
from ..damage import DamageCollector, ReadWatcher
from ..records import RecordFile
from ..restarts import Place, Purge, Restart
from ..runs import Run
from .blocks import Block, find_restarts, read_blocks
from .columns import grown
from .entries import EntryReader

Points = Tuple[Place, Array, Array]  # A block's start, and its points' tags and steps.


class BlockPurge:
    """Gives `Purge` the points of a block, and tells it which of their tags are written again."""

    def __init__(
        self, run: Run, restarts: List[Restart], all_points: Callable[[], Iterable[Points]]
    ) -> None:
        """`all_points` is called only if it matters what is written after the first restart."""
        self._purge = Purge(run, restarts)
        self._all_points = all_points
        self._rewrites: Optional[Tuple[Array, Array]] = None

    def hides(self, place: Place, tags: Array, steps: Array) -> Array:
        def is_written_again(restart: Restart) -> Array:
            if self._rewrites is None:
                self._rewrites = self._rewrites_after(restart)
            is_rewritten, lowest = (column.take(tags, mode="clip") for column in self._rewrites)
            return is_rewritten & (steps >= lowest)

        if not self._purge.may_hide(place, MAX_STEP):
            return np.zeros(len(steps), bool)
        return self._purge.hides(place, steps, is_written_again)

    def _rewrites_after(self, restart: Restart) -> Tuple[Array, Array]:
        """Whether each tag has points after `restart`, and their lowest step."""
        is_rewritten = np.zeros(1, bool)
        lowest = np.full(1, MAX_STEP, np.int64)
        for place, tags, steps in self._all_points():
            if place >= restart.place:
                size = int(tags.max(initial=0)) + 2  # The last item stands for all higher tags.
                is_rewritten = grown(is_rewritten, size, fill=False)
                lowest = grown(lowest, size, fill=MAX_STEP)
                is_rewritten[tags] = True
                np.minimum.at(lowest, tags, steps)
        return is_rewritten, lowest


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

    purge = BlockPurge(run, find_restarts(run), all_points)
    for index, file, block in read_blocks(run, reader, watcher):
        yield file, block, purge.hides(*points(index, block))
