"""The tally of a run, block by block."""

import itertools
import math
from typing import Dict

import numpy as np

from ...values import MIN_STEP, Array
from ..damage import ReadWatcher
from ..event_index import SCALAR, VALUE_KINDS
from ..records import RecordFile
from ..runs import Run
from ..totals import LastValue, Totals
from .blocks import Block
from .columns import first_of_each, groups, grown
from .entries import Entries, EntryReader
from .purging import stream_blocks

_SCALAR, _HPARAMS = map(VALUE_KINDS.index, (SCALAR, "hparams"))


def tally_in_bulk(run: Run, watcher: ReadWatcher) -> Totals:
    reader = EntryReader()
    total = Totals()
    tallier = _Tallier(reader, total)
    for file, blocks in itertools.groupby(
        stream_blocks(run, reader, watcher), lambda item: item[0]
    ):
        for _, block, purged in blocks:
            tallier.add_events(file, block)
            tallier.add_values(block, block.entries.only(~purged))
        total.end_file(tallier.take_last())
    return total


class _Tallier:
    def __init__(self, reader: EntryReader, total: Totals) -> None:
        self._reader = reader
        self._total = total
        # These describe each tag's last value. The form is -1 if that value is in an earlier file.
        self._steps = np.zeros(0, np.int64)
        self._times = np.zeros(0)
        self._forms = np.zeros(0, int)

    def add_events(self, file: RecordFile, block: Block) -> None:
        times = block.wall_times
        entries = block.entries
        value_times = times.take(
            entries.only(self._reader.kinds(entries.forms) != _HPARAMS).records
        )
        latest = float(np.fmax.reduce(value_times, initial=-math.inf))
        self._total.add_times(file.path, float(times[0]), latest, np.isfinite(times).all())
        for row, event in block.unusual.items():
            if not event.entries:
                self._total.add_event_without_values(block.payload(row, file))

    def add_values(self, block: Block, entries: Entries) -> None:
        if not len(entries.tags):
            return
        self._total.values += len(entries.tags)
        self._add_forms(entries)
        count = len(self._reader.tags)
        self._steps = grown(self._steps, count, MIN_STEP)
        self._times = grown(self._times, count, 0)
        self._forms = grown(self._forms, count, -1)

        order, starts, tags = groups(entries.tags)
        steps = block.steps.take(entries.records.take(order))
        before = np.roll(steps, 1)
        before[starts] = self._steps[tags]
        falls = np.flatnonzero(steps < before)
        if len(falls):
            self._add_falls(entries, order[falls], before[falls], steps[falls])

        lasts = order[np.append(starts[1:], len(order)) - 1]
        rows = entries.records[lasts]
        self._forms[tags] = entries.forms[lasts]
        self._steps[tags] = block.steps[rows]
        self._times[tags] = block.wall_times[rows]

    def take_last(self) -> Dict[str, LastValue]:
        """The last values in the file that has ended."""
        tags = np.flatnonzero(self._forms >= 0)
        reader = self._reader
        columns = (part[tags].tolist() for part in (self._steps, self._forms, self._times))
        last = {
            reader.tags[tag]: LastValue(step, reader.forms[form].kind, time)
            for tag, step, form, time in zip(tags.tolist(), *columns)
        }
        self._forms[tags] = -1
        return last

    def _add_forms(self, entries: Entries) -> None:
        for number in np.flatnonzero(np.bincount(entries.forms)).tolist():
            kind, width, has_valid_tag, _ = self._reader.forms[number]
            if not has_valid_tag or (kind == SCALAR and width != 4):
                for tag in set(entries.tags[entries.forms == number].tolist()):
                    self._total.add_form(self._reader.tags[tag], has_valid_tag, kind, width)

    def _add_falls(self, entries: Entries, rows: Array, before: Array, after: Array) -> None:
        """Note the first of each tag's falls."""
        scalars = np.flatnonzero(self._reader.kinds(entries.forms[rows]) == _SCALAR)
        firsts = scalars[first_of_each(entries.tags[rows[scalars]])]
        for row, *steps in sorted(zip(*(part[firsts].tolist() for part in (rows, before, after)))):
            self._total.falls.setdefault(self._reader.tags[entries.tags[row]], (steps[0], steps[1]))
