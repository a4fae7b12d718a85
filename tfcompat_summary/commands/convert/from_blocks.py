"""Copies a run in bulk. Records that need no change go as they are, and the rest to a Copier."""

import array
import collections
import itertools
from typing import Dict, Iterator, List, Optional, Tuple

import numpy as np

from ...encoders import serialized
from ...encoders.value import summary_entry
from ...reader.damage import DamageCollector, ReadWatcher
from ...reader.event_index import SCALAR, VALUE_KINDS, KindsByTag, index_event
from ...reader.fast.blocks import Block
from ...reader.fast.columns import first_of_each, groups
from ...reader.fast.entries import EntryReader, ValueForm
from ...reader.fast.purging import stream_blocks
from ...reader.records import RecordFile
from ...reader.stream import Record
from ...values import Array
from ...wire import proto
from ...wire.fields import Event, Value
from ...wire.records import HEADER_SIZE, OVERHEAD, frame
from .from_run import Copier
from .thinning import Curve, Plan

# What is done with a value.
_COPY = 0
_DROP = 1
_REWRITE = 2

_MIXED = -1  # This takes the place of a form's number if a tag has several forms in one block.


def records_in_bulk(copier: Copier, watcher: ReadWatcher) -> Iterator[bytes]:
    """Yield the same events as `copier.records` does, but many at a time."""
    plan = _plan(copier)
    reader = EntryReader()
    curves = _CurveFinder(reader)
    value_actions = _ValueActions(reader, copier)
    for file, block, purged in stream_blocks(copier.run, reader, watcher):
        kept = ~purged
        actions = value_actions.of(block)
        for curve, values in curves.of(block, purged) if plan.leaves_out_any else ():
            kept[values] = np.frombuffer(plan.take(curve, len(values)), bool)
        yield from _copy(copier, file, block, kept & (actions != _DROP), actions == _REWRITE)


def _plan(copier: Copier) -> Plan:
    """Decide which points are kept. That takes a first pass if it depends on their steps."""
    steps: Dict[Curve, "array.array[int]"] = collections.defaultdict(lambda: array.array("q"))
    if copier.thinning.needs_steps:
        reader = EntryReader()
        curves = _CurveFinder(reader)
        for _, block, purged in stream_blocks(copier.run, reader, DamageCollector()):
            own_steps = block.steps.take(block.entries.records)
            for curve, values in curves.of(block, purged):
                steps[curve].frombytes(own_steps[values].tobytes())
    return Plan(copier.thinning, steps)


def _copy(
    copier: Copier, file: RecordFile, block: Block, kept: Array, rewritten: Array
) -> Iterator[bytes]:
    """Yield a block's new records. `kept` and `rewritten` have a flag for each of its values."""
    records = block.entries.records
    counts = np.bincount(records, minlength=len(block.offsets))
    kept_counts = np.bincount(records[kept], minlength=len(block.offsets))
    for_copier = (counts == 0) | ~np.isfinite(block.wall_times)
    for_copier[records[rewritten]] = for_copier[list(block.unusual)] = True
    is_whole = (kept_counts == counts) & ~for_copier
    is_written = (kept_counts > 0) & ~for_copier
    copier.count += int(np.count_nonzero(is_written))

    # Neighbours that stay whole are copied as one slice. Any other record is handled alone.
    joins_next = np.append(is_whole[:-1] & is_whole[1:], False)
    firsts = np.flatnonzero((is_written | for_copier) & ~np.roll(joins_next, 1))
    lasts = np.flatnonzero((is_written | for_copier) & ~joins_next)
    value_ends = counts.cumsum()
    starts = block.starts[firsts].tolist()
    stops = block.stops[lasts].tolist()
    for row, start, stop in zip(firsts.tolist(), starts, stops):
        if is_whole[row]:
            yield block.data[start - HEADER_SIZE : stop - HEADER_SIZE + OVERHEAD]
            continue
        payload = block.payload(row, file)
        kept_here = kept[value_ends[row] - counts[row] : value_ends[row]].tolist()
        if not for_copier[row]:
            yield frame(_with_only(payload, kept_here))
            continue
        if row and not for_copier[row - 1]:
            copier.wall_time = float(block.wall_times[row - 1])
        event = block.unusual.get(row) or index_event(payload)
        record = Record(file, int(block.offsets[row]), payload, event, purged=False)
        yield copier.copy(record, kept_here)
    if not for_copier[-1]:
        copier.wall_time = float(block.wall_times[-1])


def _with_only(payload: bytes, kept: List[bool]) -> bytes:
    """Return the event with only the `kept` values. Its summary must be its last field."""
    *_, (_, _, _, head_end), (_, _, summary, _) = proto.fields(payload)
    ends = [end for _, _, _, end in proto.fields(summary)]
    spans = itertools.compress(zip([0, *ends], ends), kept)
    values = b"".join([summary[start:end] for start, end in spans])
    return payload[:head_end] + proto.nested(Event.SUMMARY, values)


class _ValueActions:
    """Decides whether each value is copied as it is, dropped, or rewritten by the Copier.

    A tag's values in a block are copied if all have the same form, and that form needs no change.
    """

    def __init__(self, reader: EntryReader, copier: Copier) -> None:
        self._reader = reader
        self._copier = copier
        self._metadata_by_form: List[Optional[bytes]] = []

    def of(self, block: Block) -> Array:
        """Return the action for each value of a block."""
        _, tags, forms, _ = block.entries
        new_forms = self._reader.forms[len(self._metadata_by_form) :]
        self._metadata_by_form += map(_metadata_if_clean, new_forms)
        firsts = first_of_each(tags)
        # This holds each tag's form at first, and its action in the end.
        by_tag = np.empty(len(self._reader.tags), np.intp)
        present = tags[firsts]
        by_tag[present] = forms[firsts]
        by_tag[tags[by_tag.take(tags) != forms]] = _MIXED
        by_tag[present] = list(map(self._action, present.tolist(), by_tag[present].tolist()))
        return by_tag.take(tags)

    def _action(self, tag_number: int, form: int) -> int:
        tag = self._reader.tags[tag_number]
        copier = self._copier
        name = copier.renaming.new_name(tag)
        if name is None:
            return _DROP
        own = None if form == _MIXED else self._metadata_by_form[form]
        if name != tag or own is None or (not own and copier.metadata.get(tag)):
            return _REWRITE
        copier.metadata[tag] = own
        return _COPY


def _metadata_if_clean(form: ValueForm) -> Optional[bytes]:
    """Return a form's metadata, which may be empty, or None if its values need the Copier."""
    if form.blank is None or (form.kind == SCALAR and form.width != 4):
        return None
    try:
        serialized.of_summary(summary_entry("x", form.blank))
    except ValueError:
        return None
    _, *after_data = (field for field, *_ in proto.fields(form.blank))
    is_plain = after_data in ([], [Value.METADATA])
    return proto.ParsedMessage(form.blank).raw(Value.METADATA) if is_plain else None


class _CurveFinder:
    """Groups the values of each block by their tag and kind."""

    def __init__(self, reader: EntryReader) -> None:
        self._reader = reader
        self._kinds = KindsByTag()

    def of(self, block: Block, purged: Array) -> Iterator[Tuple[Curve, Array]]:
        """Yield each curve in a block, with the rows of its values that are not purged."""
        names = self._reader.tags
        tags = block.entries.tags
        kinds = self._reader.kinds(block.entries.forms)
        others = np.flatnonzero(kinds != VALUE_KINDS.index(SCALAR))
        kinds[others] = [
            VALUE_KINDS.index(self._kinds.of(names[tag], VALUE_KINDS[kind]))
            for tag, kind in zip(tags[others].tolist(), kinds[others].tolist())
        ]
        rows = np.flatnonzero(~purged)
        order, starts, pairs = groups((tags * len(VALUE_KINDS) + kinds)[rows])
        rows = rows[order]
        cuts = [*starts.tolist(), len(rows)]
        for pair, start, stop in zip(pairs.tolist(), cuts, cuts[1:]):
            tag, kind = divmod(pair, len(VALUE_KINDS))
            yield (names[tag], VALUE_KINDS[kind]), rows[start:stop]
