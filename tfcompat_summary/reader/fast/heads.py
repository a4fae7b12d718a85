"""Reads the time and step of all events of a stretch, and finds their summaries."""

from typing import Dict, NamedTuple

import numpy as np

from ...values import Array
from ...wire import proto
from ...wire.fields import Event
from ..event_index import EventIndex, index_event
from .columns import Spans, bytes_at, contents, floats_at, varints
from .record_scanner import Stretch

(_TIME_KEY,) = proto.key(Event.WALL_TIME, proto.FIXED64)
(_STEP_KEY,) = proto.key(Event.STEP, proto.VARINT)
(_SUMMARY_KEY,) = proto.key(Event.SUMMARY, proto.DELIMITED)


class Heads(NamedTuple):
    """A row for each record."""

    steps: Array
    wall_times: Array
    summaries: Spans
    """Where each event's summary lies. The span is empty for the events in `indexed`."""
    indexed: Dict[int, EventIndex]
    """Each event that is not just a wall time, perhaps a step, and a summary, by its row."""


def read_heads(stretch: Stretch) -> Heads:
    """Raises DecodeError if a record is not an event."""
    data = stretch.data
    starts = stretch.starts
    wall_times = floats_at(data, starts + 1, 8)
    after_time = starts + 9
    steps, after_step = varints(data, after_time + 1)
    stepless = np.flatnonzero(bytes_at(data, after_time) != _STEP_KEY)
    steps[stepless] = 0
    after_step[stepless] = after_time[stepless]
    summaries = contents(data, after_step)

    is_usual = summaries[1] == stretch.stops
    is_usual &= bytes_at(data, starts) == _TIME_KEY
    is_usual &= bytes_at(data, after_step) == _SUMMARY_KEY
    others = np.flatnonzero(~is_usual)
    indexed = {
        row: stretch.indexed.get(row) or index_event(data[start:stop])
        for row, start, stop in zip(
            *(a.tolist() for a in (others, starts[others], stretch.stops[others]))
        )
    }
    steps[others] = [event.step for event in indexed.values()]
    wall_times[others] = [event.wall_time for event in indexed.values()]
    summaries[0][others] = summaries[1][others] = 0
    return Heads(steps, wall_times, summaries, indexed)
