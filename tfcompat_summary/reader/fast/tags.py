"""Numbers the tags of a run by their bytes."""

import itertools
from typing import Dict, List

import numpy as np

from ...values import Array
from ...wire import proto
from .columns import Spans, distinct

UNKNOWN = -1
_MAX_NAMES_TO_LOOK_UP = 500


class TagTable:
    def __init__(self) -> None:
        self.names: List[str] = []
        self._numbers: Dict[bytes, int] = {}
        self._joined = b""  # Known tags, end to end.
        self._ends = np.zeros(1, np.intp)

    def number(self, name: str) -> int:
        tag = name.encode()
        return self._numbers[tag] if tag in self._numbers else self._numbers_of([tag])[0]

    def numbers(self, data: bytes, spans: Spans) -> Array:
        """The number of the tag in each span. One that is not UTF-8 is UNKNOWN."""
        count = len(spans[0])
        if _MAX_NAMES_TO_LOOK_UP < len(self.names) <= count:
            # Looking up thousands of names in each stretch would take most of the time.
            # So the known tags are appended as rows. Being last, they become the groups' examples,
            # and a tag's number follows from its example's row.
            places = self._known_places() + len(data)
            spans = np.append(spans[0], places[:-1]), np.append(spans[1], places[1:])
            data += self._joined
        examples, alike = distinct(data, [spans])
        numbers = examples - count
        others = examples[examples < count]
        starts, stops = (places[others].tolist() for places in spans)
        numbers[: len(others)] = self._numbers_of([data[a:b] for a, b in zip(starts, stops)])
        return numbers.take(alike[:count])

    def _known_places(self) -> Array:
        if len(self._ends) <= len(self._numbers):
            self._joined = b"".join(self._numbers)
            self._ends = np.cumsum([0, *map(len, self._numbers)], dtype=np.intp)
        return self._ends

    def _numbers_of(self, tags: List[bytes]) -> List[int]:
        new = list(dict.fromkeys(itertools.filterfalse(self._numbers.__contains__, tags)))
        try:
            names = list(map(bytes.decode, new))
        except UnicodeDecodeError:
            new = [tag for tag in new if proto.decode_text(tag).encode() == tag]
            names = list(map(bytes.decode, new))
        self._numbers.update(zip(new, itertools.count(len(self.names))))
        self.names += names
        return list(map(self._numbers.get, tags, itertools.repeat(UNKNOWN)))
