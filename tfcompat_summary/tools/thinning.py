"""Decides which points of each curve a converted run keeps."""

import array
import collections
import math
from typing import Callable, Dict, Iterable, Iterator, NamedTuple, Optional, Sequence, Tuple

Curve = Tuple[str, str]  # A tag and its kind.

# These describe the run, and are all written at one step.
_NEVER_THINNED = ("hparams", "custom_scalars")


class Thinning(NamedTuple):
    drop_kinds: Sequence[str] = ()
    mend: bool = False
    """Whether a point replaces its tag's earlier ones from its own step on."""
    every: int = 1
    max_points: Optional[int] = None

    def plan(self, points: Iterable[Tuple[Curve, int]]) -> Callable[[Curve], bool]:
        """A function to ask once for each of `points`, in the same order, whether it is kept.

        The points are read only if the answer depends on them, and take eight bytes each.
        """
        steps: Dict[Curve, "array.array[int]"] = collections.defaultdict(lambda: array.array("q"))
        if self.mend or self.every > 1 or self.max_points:
            for curve, step in points:
                steps[curve].append(step)
        verdicts = {c: self._verdicts(steps[c]) for c in steps if c[1] not in _NEVER_THINNED}

        def keeps(curve: Curve) -> bool:
            if curve[1] in self.drop_kinds:
                return False
            # A live run may have grown since its points were counted.
            return curve not in verdicts or bool(next(verdicts[curve], False))

        return keeps

    def _verdicts(self, steps: Sequence[int]) -> Iterator[int]:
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
        return iter(verdicts)
