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

_KEPT, _DROPPED, _REWRITTEN = range(3)  # What becomes of a value.
_MIXED = -1  # This stands for several forms.


def records_in_bulk(copier: Copier, watcher: ReadWatcher) -> Iterator[bytes]:
    """The same events as `copier.records` gives, many at a time."""
    plan, reader = _plan(copier), EntryReader()
    curves, fates = _Curves(reader), _Fates(reader, copier)
    for file, block, purged in stream_blocks(copier.run, reader, watcher):
        kept, fate = ~purged, fates.of(block)
        for curve, values in curves.of(block, purged) if plan.leaves_out_any else ():
            kept[values] = np.frombuffer(plan.take(curve, len(values)), bool)
        yield from _copy(copier, file, block, kept & (fate != _DROPPED), fate == _REWRITTEN)


def _plan(copier: Copier) -> Plan:
    steps: Dict[Curve, "array.array[int]"] = collections.defaultdict(lambda: array.array("q"))
    if copier.thinning.needs_steps:
        reader = EntryReader()
        curves = _Curves(reader)
        for _, block, purged in stream_blocks(copier.run, reader, DamageCollector()):
            own_steps = block.steps.take(block.entries.records)
            for curve, values in curves.of(block, purged):
                steps[curve].frombytes(own_steps[values].tobytes())
    return Plan(copier.thinning, steps)


def _copy(
    copier: Copier, file: RecordFile, block: Block, kept: Array, rewritten: Array
) -> Iterator[bytes]:
    records, size = block.entries.records, len(block.offsets)
    counts, kept_counts = (np.bincount(rows, minlength=size) for rows in (records, records[kept]))
    for_copier = (counts == 0) | ~np.isfinite(block.wall_times)
    for_copier[records[rewritten]] = for_copier[list(block.unusual)] = True
    is_whole, is_written = (kept_counts == counts) & ~for_copier, (kept_counts > 0) & ~for_copier
    copier.count += int(np.count_nonzero(is_written))

    # A piece is a series of whole records, or else one record.
    goes_on = np.append(is_whole[:-1] & is_whole[1:], False)
    firsts = np.flatnonzero((is_written | for_copier) & ~np.roll(goes_on, 1))
    lasts = np.flatnonzero((is_written | for_copier) & ~goes_on)
    value_ends = counts.cumsum()
    starts, stops = block.starts[firsts].tolist(), block.stops[lasts].tolist()
    for row, start, stop in zip(firsts.tolist(), starts, stops):
        if is_whole[row]:
            yield block.data[start - HEADER_SIZE : stop - HEADER_SIZE + OVERHEAD]
            continue
        payload = block.payload(row, file)
        own = kept[value_ends[row] - counts[row] : value_ends[row]].tolist()
        if not for_copier[row]:
            yield frame(_with_only(payload, own))
            continue
        if row and not for_copier[row - 1]:
            copier.wall_time = float(block.wall_times[row - 1])
        event = block.unusual.get(row) or index_event(payload)
        yield copier.copy(Record(file, int(block.offsets[row]), payload, event, False), own)
    if not for_copier[-1]:
        copier.wall_time = float(block.wall_times[-1])


def _with_only(payload: bytes, kept: List[bool]) -> bytes:
    """An event that ends in its summary, with only some of the values."""
    *_, (_, _, _, head_end), (_, _, summary, _) = proto.fields(payload)
    ends = [end for _, _, _, end in proto.fields(summary)]
    spans = itertools.compress(zip([0, *ends], ends), kept)
    values = b"".join([summary[start:end] for start, end in spans])
    return payload[:head_end] + proto.nested(Event.SUMMARY, values)


class _Fates:
    """A tag's values in a block stay as they are if all have one form that needs no change."""

    def __init__(self, reader: EntryReader, copier: Copier) -> None:
        self._reader, self._copier = reader, copier
        self._metadata_by_form: List[Optional[bytes]] = []

    def of(self, block: Block) -> Array:
        _, tags, forms, _ = block.entries
        new_forms = self._reader.forms[len(self._metadata_by_form) :]
        self._metadata_by_form += map(_metadata_if_clean, new_forms)
        firsts, by_tag = first_of_each(tags), np.empty(len(self._reader.tags), np.intp)
        present = tags[firsts]
        by_tag[present] = forms[firsts]
        by_tag[tags[by_tag.take(tags) != forms]] = _MIXED
        by_tag[present] = list(map(self._fate, present.tolist(), by_tag[present].tolist()))
        return by_tag.take(tags)

    def _fate(self, tag_number: int, form: int) -> int:
        tag, copier = self._reader.tags[tag_number], self._copier
        name = copier.renaming.new_name(tag)
        if name is None:
            return _DROPPED
        own = None if form == _MIXED else self._metadata_by_form[form]
        if name != tag or own is None or (not own and copier.metadata.get(tag)):
            return _REWRITTEN
        copier.metadata[tag] = own
        return _KEPT


def _metadata_if_clean(form: ValueForm) -> Optional[bytes]:
    """The metadata of values of this form, perhaps empty; None if a Copier must see each."""
    if form.blank is None or (form.kind == SCALAR and form.width != 4):
        return None
    try:
        serialized.of_summary(summary_entry("x", form.blank))
    except ValueError:
        return None
    _, *after_data = (field for field, *_ in proto.fields(form.blank))
    is_plain = after_data in ([], [Value.METADATA])
    return proto.ParsedMessage(form.blank).raw(Value.METADATA) if is_plain else None


class _Curves:
    def __init__(self, reader: EntryReader) -> None:
        self._reader, self._told = reader, KindsByTag()

    def of(self, block: Block, purged: Array) -> Iterator[Tuple[Curve, Array]]:
        """Each curve in a block, with the rows of its values that are not purged."""
        names, tags, kinds = (
            self._reader.tags,
            block.entries.tags,
            self._reader.kinds(block.entries.forms),
        )
        others = np.flatnonzero(kinds != VALUE_KINDS.index(SCALAR))
        kinds[others] = [
            VALUE_KINDS.index(self._told.of(names[tag], VALUE_KINDS[kind]))
            for tag, kind in zip(tags[others].tolist(), kinds[others].tolist())
        ]
        rows = np.flatnonzero(~purged)
        order, starts, pairs = groups((tags * len(VALUE_KINDS) + kinds)[rows])
        rows, cuts = rows[order], [*starts.tolist(), len(rows)]
        for pair, start, stop in zip(pairs.tolist(), cuts, cuts[1:]):
            tag, kind = divmod(pair, len(VALUE_KINDS))
            yield (names[tag], VALUE_KINDS[kind]), rows[start:stop]
