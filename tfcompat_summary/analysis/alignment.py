"""Puts the curves of several runs onto the same steps."""

import math
from typing import Dict, List, Tuple

import numpy as np

from ..errors import WarnOnce
from ..reader.runs import listing
from ..values import Array
from .curves import Curve

# A grid is thinned to this many steps, or to as many as its longest run has. Otherwise runs that
# each log at their own steps would need memory that grows with the square of their number.
_GRID_SIZE = 10_000
_NEARBY_POINTS = 30


class Aligner:
    """Aligns group after group, and gathers what the user should know into a few warnings."""

    def __init__(self, tag: str, smoothing: float, by_time: bool) -> None:
        self._tag = tag
        self._smoothing = smoothing
        self._by_time = by_time
        self._unit = "second" if by_time else "step"
        self._runs_by_note: Dict[str, List[str]] = {}

    def align(self, curves: List[Curve]) -> Tuple[Array, Array]:
        """The steps that all of the curves cover, and a row of values for each curve."""
        lines = [self._line(curve) for curve in curves]
        start = max(x[0] for x, _ in lines)
        stop = min(x[-1] for x, _ in lines)
        if start > stop:
            for curve, (x, _) in zip(curves, lines):
                note = f"these runs share no {self._unit}, so their group is empty"
                self._note(note, f"{curve.run} ({x[0]:.10g} to {x[-1]:.10g})")
        else:
            self._note_short_runs(curves, [x for x, _ in lines])

        grid = lines[0][0]
        if all(np.array_equal(x, grid) for x, _ in lines[1:]):
            return grid, np.array([y for _, y in lines])
        grid = np.sort(np.concatenate([x for x, _ in lines]))
        grid = grid[(start <= grid) & (grid <= stop) & np.append(True, grid[1:] != grid[:-1])]
        size = max(_GRID_SIZE, *(len(x) for x, _ in lines))
        if len(grid) > size:
            grid = grid[np.linspace(0, len(grid) - 1, size).round().astype(int)]
        return grid, np.array([np.interp(grid, x, y) for x, y in lines])

    def report(self, say: WarnOnce) -> None:
        for note, runs in self._runs_by_note.items():
            say(f"{note}: {listing(runs)}")

    def _note(self, note: str, run: str) -> None:
        self._runs_by_note.setdefault(note, []).append(run)

    def _line(self, curve: Curve) -> Tuple[Array, Array]:
        """A curve's smoothed values, over an axis that only rises."""
        steps, values, times = curve.points
        if self._by_time and not np.isfinite(times).all():
            raise ValueError(f"the run {curve.run} has no wall times, so its axis must be steps")
        kept = _last_of_repeats(steps)
        if values[kept].size < values.size:
            self._note(
                f"steps of {self._tag!r} repeat or go back, and the later points count", curve.run
            )
        x = steps[kept]
        y = values[kept]
        if not np.isfinite(y).all():
            first = x[~np.isfinite(y)][0]
            self._note(f"{self._tag!r} is NaN or infinite", f"{curve.run} (first at step {first})")
        y = _smoothed(y, self._smoothing) if self._smoothing else y
        if self._by_time:
            seconds = times[kept] - times[kept][0]
            kept = _last_of_repeats(seconds)  # A clock may stand still, or be set back.
            x = seconds[kept]
            y = y[kept]
        return x, y

    def _note_short_runs(self, curves: List[Curve], axes: List[Array]) -> None:
        """Note the runs that began late or ended early by more than their own spacing explains."""
        start = min(x[0] for x in axes)
        stop = max(x[-1] for x in axes)
        if all(x[0] == start and x[-1] == stop for x in axes):
            return
        for curve, x in zip(curves, axes):
            if stop > x[-1] and stop - x[-1] >= _widest_usual_gap(x[-_NEARBY_POINTS:]):
                where = f"{curve.run} (at {self._unit} {x[-1]:.10g} of {stop:.10g})"
                self._note("these runs ended early, and their groups end with them", where)
            if x[0] > start and x[0] - start > _widest_usual_gap(x[:_NEARBY_POINTS]):
                where = f"{curve.run} (at {self._unit} {x[0]:.10g})"
                self._note("these runs began late, and their groups begin with them", where)


def _widest_usual_gap(x: Array) -> float:
    """The spacing of even points. Uneven ones, such as episodes, get room for a long gap.

    One pause in the logging does not count, since it would hide a run that ended early.
    """
    gaps = sorted((x[1:] - x[:-1]).tolist()) or [0]
    outliers = (len(gaps) + 5) // 10
    narrow, wide = gaps[outliers], gaps[-1 - outliers]
    return float(wide + 2 * (wide - narrow))


def _last_of_repeats(x: Array) -> Array:
    """An index of the points that no later one replaces, as in TensorBoard's default loader."""
    if (x[1:] > x[:-1]).all():
        return slice(None)
    lowest_from_here = np.minimum.accumulate(x[::-1])[::-1]
    return np.append(x[:-1] < lowest_from_here[1:], True)


def _smoothed(values: Array, weight: float) -> Array:
    """TensorBoard's smoothing: a moving average without its bias, which skips NaN and infinity."""
    smoothed = []
    average = 0.0
    total_weight = 0.0
    for value in values.tolist():
        if math.isfinite(value):
            average = weight * average + (1 - weight) * value
            total_weight = weight * total_weight + (1 - weight)
            value = average / total_weight
        smoothed.append(value)
    return np.array(smoothed)
