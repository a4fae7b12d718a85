"""What is kept of the values that are stored under one key."""

import math
from typing import Any

from ...values import NUMBER_TYPES, Number, to_float, to_number, to_real_array


def one_number(key: str, value: Any) -> Number:
    """A single number exactly, or the mean of several."""
    if isinstance(value, (list, tuple)) and NUMBER_TYPES.keys() >= set(map(type, value)):
        return sum(to_float(key, item) for item in value) / len(value) if value else math.nan
    if isinstance(value, (list, tuple)) or hasattr(value, "shape"):
        value = to_real_array(key, value)
        if value.size != 1:
            return float(value.mean(dtype=float)) if value.size else math.nan
    number = to_number(key, value)
    return int(number) if isinstance(number, int) else to_float(key, number)


class Statistics:
    """The mean and spread, by Welford's method, and the last value, which a counter needs."""

    def __init__(self) -> None:
        self.count = 0
        self.mean = 0.0
        self.last: Number = 0
        self._squares = 0.0

    def add(self, x: Number) -> None:
        self.count = self.count + 1
        self.last = x
        number = to_float("", x)
        distance = number - self.mean
        # With an infinity among the values, the distance would turn the mean into NaN.
        self.mean += distance / self.count if math.isfinite(distance) else number
        self._squares += distance * (number - self.mean)

    @property
    def var(self) -> float:
        return self._squares / self.count if self.count else 0.0

    @property
    def std(self) -> float:
        return math.sqrt(abs(self.var))
