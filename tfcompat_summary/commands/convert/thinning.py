"""Decides which points of each curve a converted run keeps."""

import array
import collections
import io
import math
from typing import Callable, Dict, Iterable, Mapping, NamedTuple, Optional, Sequence, Tuple

Curve = Tuple[str, str]  # A tag and its kind.

# These describe the run, and are all written at one step.
_NEVER_THINNED = ("hparams", "custom_scalars")


class Thinning(NamedTuple):
    drop_kinds: Sequence[str] = ()
    mend: bool = False
    """Whether a point replaces its tag's earlier ones from its own step on."""
    every: int = 1
    max_points: Optional[int] = None

    @property
    def needs_steps(self) -> bool:
        """Whether a point's fate depends on the other points of its curve."""
        return bool(self.mend or self.every > 1 or self.max_points)

    def plan(self, points: Iterable[Tuple[Curve, int]]) -> Callable[[Curve], bool]:
        """A function to ask once for each of `points`, in the same order, whether it is kept.

        The points are read only if the answer depends on them, and take eight bytes each.
        """
        steps: Dict[Curve, "array.array[int]"] = collections.defaultdict(lambda: array.array("q"))
        for curve, step in points if self.needs_steps else ():
            steps[curve].append(step)
        plan = Plan(self, steps)
        return lambda curve: plan.take(curve, 1) == b"\1"

    def verdicts(self, steps: Sequence[int]) -> bytes:
        """A byte for each point of a curve, which is 1 if it is kept."""
        kept: Sequence[int] = range(len(steps))
        if self.mend:
            survivors, lowest_later = array.array("q"), math.inf
            for index in reversed(kept):
                if steps[index] < lowest_later:
                    survivors.append(index)
                    lowest_later = steps[index]
            kept = survivors[::-1]
        kept = kept[:: self.every]
        if self.max_points and len(kept) > self.max_points:
            last, gaps = len(kept) - 1, max(self.max_points - 1, 1)
            kept = [kept[last - n * last // gaps] for n in range(self.max_points)]
        verdicts = bytearray(len(steps))
        for index in kept:
            verdicts[index] = True
        return bytes(verdicts)


class Plan:
    """Hands out the verdicts on each curve's points, in their order."""

    def __init__(self, thinning: Thinning, steps: Mapping[Curve, Sequence[int]]) -> None:
        self._drop_kinds = thinning.drop_kinds
        thinned = (curve for curve in steps if curve[1] not in _NEVER_THINNED)
        self._verdicts = {curve: io.BytesIO(thinning.verdicts(steps[curve])) for curve in thinned}
        self.leaves_out_any = bool(self._drop_kinds or self._verdicts)

    def take(self, curve: Curve, count: int) -> bytes:
        if curve[1] in self._drop_kinds:
            return bytes(count)
        if curve not in self._verdicts:
            return b"\1" * count
        # A live run may have grown since its points were counted.
        return self._verdicts[curve].read(count).ljust(count, b"\0")
