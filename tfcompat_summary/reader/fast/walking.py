"""Finds the values in all summaries of a stretch."""

import array
from typing import Dict, Sequence, Tuple

import numpy as np

from ...values import Array
from ...wire import proto
from ...wire.fields import Summary
from .columns import Spans, bytes_at, contents

(_VALUE_KEY,) = proto.key(Summary.VALUE, proto.DELIMITED)
_MIN_TO_WALK_TOGETHER = 100  # Fewer summaries are quicker to walk one by one.
_MIN_FOR_LAYOUT = 2**12
_MAX_LAYOUTS = 8


class Walker:
    """Steps through many summaries at once, since within one the values must be read in turn."""

    def __init__(self) -> None:
        self._layouts: Dict[int, Array] = {}

    def find_values(self, data: bytes, summaries: Spans) -> Tuple[Array, Spans]:
        """The summary and the span of each value. Raises DecodeError at any other field."""
        starts, ends = summaries
        filled = np.flatnonzero(starts < ends)
        owners = filled
        keys = starts.take(filled)
        ends = ends.take(filled)
        values = contents(data, keys)
        last_stops = values[1]
        if (last_stops < ends).any():  # Some summaries hold more than one value.
            counts, keys = self._walk_all(data, keys, ends)
            owners = filled.repeat(counts)
            values = contents(data, keys)
            last_stops = values[1].take(counts.cumsum() - 1)
        if (last_stops != ends).any() or (bytes_at(data, keys) != _VALUE_KEY).any():
            raise proto.DecodeError("a summary is not a list of values")
        return owners, values

    def _walk_all(self, data: bytes, places: Array, limits: Array) -> Tuple[Array, Array]:
        """The number of fields in each summary, and where each field starts."""
        counts = np.zeros(len(places), np.intp)
        walking = np.arange(len(places))
        rounds = []
        while len(walking) >= _MIN_TO_WALK_TOGETHER:
            rounds.append((walking, places))
            places = contents(data, places)[1]
            goes_on = places < limits
            if not goes_on.all():
                counts[walking] = len(rounds)
                walking = walking[goes_on]
                places = places[goes_on]
                limits = limits[goes_on]
        rests = [self._walk_one(data, *span) for span in zip(places.tolist(), limits.tolist())]
        counts[walking] = [len(rounds) + len(rest) for rest in rests]

        firsts = counts.cumsum() - counts
        keys = np.empty(counts.sum(), np.intp)
        for number, (walked, places) in enumerate(rounds):
            keys[firsts.take(walked) + number] = places
        for first, rest in zip((firsts[walking] + len(rounds)).tolist(), rests):
            keys[first : first + len(rest)] = rest
        return counts, keys

    def _walk_one(self, data: bytes, start: int, end: int) -> Sequence[int]:
        """Where each field starts. A long row is first checked against an earlier one's layout."""
        size = end - start
        if size < _MIN_FOR_LAYOUT:
            return _walk(data, start, end)
        if size in self._layouts:
            guess = self._layouts[size] + start
            if (contents(data, guess[:-1])[1] == guess[1:]).all():
                return guess[:-1]  # type: ignore[no-any-return]
        if len(self._layouts) >= _MAX_LAYOUTS:
            self._layouts.clear()
        places = _walk(data, start, end)
        self._layouts[size] = np.append(places, end) - start
        return places


def _walk(data: bytes, place: int, end: int) -> "array.array[int]":
    """Where each delimited field starts."""
    places = array.array("q")
    add = places.append
    while place < end:
        add(place)
        length = data[place + 1]
        if length < 0x80:
            place += length + 2
        else:
            length, start = proto.read_varint(data, place + 1)
            place = start + length if length >= 0 else end
    return places
