"""What a run holds, in memory that grows only with the number of tags and files."""

import math
from typing import Dict, NamedTuple, Set, Tuple

from ..wire import proto
from ..wire.fields import Event
from .event_index import SCALAR


class LastValue(NamedTuple):
    step: int
    kind: str
    wall_time: float


class Totals:
    """The counts and faults of a run. Purged values are left out of all but `spans`."""

    def __init__(self) -> None:
        self.values = self.graphs = 0
        self.last: Dict[str, LastValue] = {}
        """Each tag's last value, by the rule of `last_step`."""
        self.falls: Dict[str, Tuple[int, int]] = {}
        """For each scalar whose steps go back, the steps before and after the first such fall."""
        self.spans: Dict[str, Tuple[float, float]] = {}
        """By file, the wall times of its first event and of its latest value."""
        self.files_with_bad_times: Set[str] = set()
        self.invalid_tags: Set[str] = set()
        self.scalars_not_float32: Set[str] = set()

    def add_times(self, path: str, first: float, latest_value: float, are_finite: bool) -> None:
        start, end = self.spans.get(path, (first, -math.inf))
        self.spans[path] = start, max(end, latest_value)
        if not are_finite:
            self.files_with_bad_times.add(path)

    def add_event_without_values(self, payload: bytes) -> None:
        self.graphs += Event.GRAPH_DEF in proto.ParsedMessage(payload)

    def add_form(self, tag: str, has_valid_tag: bool, kind: str, width: int) -> None:
        if not has_valid_tag:
            self.invalid_tags.add(tag)
        if kind == SCALAR and width != 4:
            self.scalars_not_float32.add(tag)

    def end_file(self, last_in_file: Dict[str, LastValue]) -> None:
        """Keep each tag's later value by wall time, since forks write files side by side."""
        for tag, last in last_in_file.items():
            if not self.last.get(tag, last).wall_time > last.wall_time:
                self.last[tag] = last
