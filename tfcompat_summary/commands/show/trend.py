"""What `show` keeps of a tag's points, and of a run."""

import math
from typing import Dict, List, NamedTuple, Optional

import numpy as np

from ...analysis.hparams import Hparams
from ...reader.series import Key
from ...values import Array

_MAX_BINS = 1024
_SCALE = 2.0**-64  # Sums are kept this much smaller, so that they cannot overflow.


class Trend:
    """The count, ends and rough shape of one tag's points, in at most 16 KB."""

    def __init__(self) -> None:
        self.count = 0
        self.last_step = 0
        self.last_value = math.nan
        self.min = math.nan
        self.max = math.nan
        self.wall_time = -math.inf
        self._bin_size = 1
        self._bins = np.zeros((2, 0))  # The sum and the number of finite values in each.

    def add(self, steps: Array, values: Array, wall_times: Array) -> None:
        finite = np.flatnonzero(np.isfinite(values))
        count = self.count + len(values)
        while count > self._bin_size * _MAX_BINS:
            self._bin_size *= 2
            if self.count:
                self._bins = np.add.reduceat(self._bins, range(0, self._bins.shape[1], 2), axis=1)
        used = -(-count // self._bin_size)
        bins = np.zeros((2, used))
        bins[:, : self._bins.shape[1]] = self._bins
        self._bins = bins
        if finite.size:
            places = (self.count + finite) // self._bin_size
            bins[0] += np.bincount(places, values[finite] * _SCALE, used)
            bins[1] += np.bincount(places, minlength=used)
            self.min = float(np.fmin(self.min, values[finite].min()))
            self.max = float(np.fmax(self.max, values[finite].max()))
        self.count = count
        self.last_step = int(steps[-1])
        self.last_value = float(values[-1])
        self.wall_time = float(np.fmax.reduce(wall_times, initial=self.wall_time))

    def levels(self, width: int) -> List[Optional[float]]:
        """Return the means of `width` stretches, scaled to 0..1; None if one has no number."""
        used = self._bins.shape[1]
        size, longer = divmod(used, min(used, width))
        starts = [index * size + min(index, longer) for index in range(min(used, width))]
        stretches = np.add.reduceat(self._bins, starts, axis=1).T.tolist()
        means = [total / count if count else None for total, count in stretches]
        known = [mean for mean in means if mean is not None] or [0.0]
        low = min(known)
        span = max(known) - low
        if span <= 1e-12 * abs(low):  # A flat curve must not show its rounding errors.
            span = math.inf
        return [None if mean is None else (mean - low) / span for mean in means]


class Overview(NamedTuple):
    """One run's trends, by tag and kind."""

    trends: Dict[Key, Trend]
    hparams: Hparams

    @property
    def last_written(self) -> float:
        return max((trend.wall_time for trend in self.trends.values()), default=-math.inf)

    def joined(self, other: "Overview") -> "Overview":
        trends = {**self.trends, **other.trends}
        return Overview(dict(sorted(trends.items())), {**self.hparams, **other.hparams})
