"""Counts what a run holds, for `doctor` and for `resume=True`."""

import itertools
import math
from typing import Dict

from .damage import ReadWatcher
from .event_index import SCALAR
from .runs import Run
from .stream import should_read_in_bulk, stream
from .totals import LastValue, Totals


def tally(run: Run, watcher: ReadWatcher) -> Totals:
    """The run's totals, by the bulk path if that is quicker."""
    if not should_read_in_bulk(run):
        return tally_plainly(run, watcher)
    from .fast.tallying import tally_in_bulk

    return tally_in_bulk(run, watcher)


def tally_plainly(run: Run, watcher: ReadWatcher) -> Totals:
    """The run's totals, event by event. `fast/tallying.py` is tested against this."""
    total = Totals()
    steps: Dict[str, int] = {}
    for path, records in itertools.groupby(stream(run, watcher), lambda record: record.file.path):
        last: Dict[str, LastValue] = {}
        for record in records:
            step = record.event.step
            time = record.event.wall_time
            entries = record.event.entries
            # A rerun puts its hyperparameters into a file of their own.
            has_values = any(entry.kind != "hparams" for entry in entries)
            total.add_times(path, time, time if has_values else -math.inf, math.isfinite(time))
            if not entries:
                total.add_event_without_values(record.payload)
            for entry in () if record.purged else entries:
                total.values += 1
                total.add_form(entry.tag, entry.has_valid_tag, entry.kind, len(entry.number_at))
                if entry.kind == SCALAR and step < steps.get(entry.tag, step):
                    total.falls.setdefault(entry.tag, (steps[entry.tag], step))
                steps[entry.tag] = step
                last[entry.tag] = LastValue(step, entry.kind, time)
        total.end_file(last)
    return total
