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
    """The options of `convert` that leave out points."""

    drop_kinds: Sequence[str] = ()
    mend: bool = False
    """Whether to drop the earlier points where a curve doubles back."""
    every: int = 1
    max_points: Optional[int] = None

    @property
    def needs_steps(self) -> bool:
        """Whether keeping a point depends on the other points of its curve."""
        return bool(self.mend or self.every > 1 or self.max_points)

    def plan(self, points: Iterable[Tuple[Curve, int]]) -> Callable[[Curve], bool]:
        """Return a function that tells whether a curve's next point is kept.

        Call it once for each of `points`, in their order. `points` is read only if the answers
        depend on it, and then takes eight bytes of memory a point.
        """
        steps: Dict[Curve, "array.array[int]"] = collections.defaultdict(lambda: array.array("q"))
        for curve, step in points if self.needs_steps else ():
            steps[curve].append(step)
        plan = Plan(self, steps)
        return lambda curve: plan.take(curve, 1) == b"\1"

    def keep_flags(self, steps: Sequence[int]) -> bytes:
        """Return a byte for each point of a curve, which is 1 if it is kept."""
        kept: Sequence[int] = range(len(steps))
        if self.mend:
            survivors = array.array("q")
            lowest_later = math.inf
            for index in reversed(kept):
                if steps[index] < lowest_later:
                    survivors.append(index)
                    lowest_later = steps[index]
            kept = survivors[::-1]
        kept = kept[:: self.every]
        if self.max_points and len(kept) > self.max_points:
            last = len(kept) - 1
            gaps = max(self.max_points - 1, 1)
            kept = [kept[last - n * last // gaps] for n in range(self.max_points)]
        keep_flags = bytearray(len(steps))
        for index in kept:
            keep_flags[index] = True
        return bytes(keep_flags)


class Plan:
    """Knows which points of each curve are kept, and hands that out in their order."""

    def __init__(self, thinning: Thinning, steps: Mapping[Curve, Sequence[int]]) -> None:
        self._drop_kinds = thinning.drop_kinds
        thinned = (curve for curve in steps if curve[1] not in _NEVER_THINNED)
        self._keep_flags = {
            curve: io.BytesIO(thinning.keep_flags(steps[curve])) for curve in thinned
        }
        self.leaves_out_any = bool(self._drop_kinds or self._keep_flags)

    def take(self, curve: Curve, count: int) -> bytes:
        """Return a byte for each of the curve's next `count` points, which is 1 if it is kept."""
        if curve[1] in self._drop_kinds:
            return bytes(count)
        if curve not in self._keep_flags:
            return b"\1" * count
        # A live run may have grown since its points were counted.
        return self._keep_flags[curve].read(count).ljust(count, b"\0")
