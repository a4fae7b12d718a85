"""Copies a run in bulk. Records that need no change go as they are, and the rest to a Copier."""

import array
import collections
from typing import Dict, Iterator, Optional, Tuple

import numpy as np

from ..reader.damage import DamageCollector, Watcher
from ..reader.event_index import SCALAR, VALUE_KINDS, index_event
from ..reader.fast.blocks import Block
from ..reader.fast.columns import first_of_each, groups, grown
from ..reader.fast.entries import EntryReader, Form
from ..reader.fast.purging import stream_blocks
from ..reader.records import RecordFile
from ..reader.stream import Record
from ..summaries import serialized
from ..summaries.value import summary_entry
from ..values import Array
from ..wire import proto
from ..wire.fields import Value
from ..wire.records import HEADER_SIZE, OVERHEAD
from .from_run import Copier, ToldKinds
from .thinning import Curve, Plan

# What becomes of a tag's values. Any other number is the form in which they stay as they are.
_UNSEEN, _DROPPED, _REWRITTEN = -1, -2, -3


def records_in_bulk(copier: Copier, watcher: Watcher) -> Iterator[bytes]:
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
    is_whole = kept_counts == counts
    is_special = ~is_whole & (kept_counts > 0) | (counts == 0) | ~np.isfinite(block.wall_times)
    is_special[records[rewritten]] = is_special[list(block.unusual)] = True
    is_whole &= ~is_special
    copier.count += int(np.count_nonzero(is_whole))

    # A piece is one special record, or a series of whole ones.
    goes_on = np.append(is_whole[:-1] & is_whole[1:], False)
    firsts = np.flatnonzero((is_whole | is_special) & ~np.roll(goes_on, 1))
    lasts = np.flatnonzero((is_whole | is_special) & ~goes_on)
    starts = block.starts[firsts] - HEADER_SIZE
    stops = block.stops[lasts] + OVERHEAD - HEADER_SIZE
    value_ends = counts.cumsum()
    for row, start, stop in zip(firsts.tolist(), starts.tolist(), stops.tolist()):
        if not is_special[row]:
            yield block.data[start:stop]
            continue
        if row and not is_special[row - 1]:
            copier.wall_time = float(block.wall_times[row - 1])
        payload = block.payload(row, file)
        event = block.unusual.get(row) or index_event(payload)
        own = kept[value_ends[row] - counts[row] : value_ends[row]].tolist()
        yield copier.copy(Record(file, int(block.offsets[row]), payload, event, False), own)
    if not is_special[-1]:
        copier.wall_time = float(block.wall_times[-1])


class _Fates:
    """A tag's values stay as they are for as long as all have one form that needs no change."""

    def __init__(self, reader: EntryReader, copier: Copier) -> None:
        self._reader, self._copier = reader, copier
        self._by_tag = np.zeros(0, np.intp)
        self._metadata_by_form: Dict[int, Optional[bytes]] = {}

    def of(self, block: Block) -> Array:
        _, tags, forms, _ = block.entries
        self._by_tag = grown(self._by_tag, len(self._reader.tags), _UNSEEN)
        unseen = np.flatnonzero(self._by_tag.take(tags) == _UNSEEN)
        firsts = unseen[first_of_each(tags[unseen])]
        for tag, form in zip(tags[firsts].tolist(), forms[firsts].tolist()):
            self._by_tag[tag] = self._first_fate(self._reader.tags[tag], form)
        fates = self._by_tag.take(tags)
        self._by_tag[tags[(fates != forms) & (fates != _DROPPED)]] = _REWRITTEN
        return self._by_tag.take(tags)

    def _first_fate(self, tag: str, form: int) -> int:
        if form not in self._metadata_by_form:
            self._metadata_by_form[form] = _metadata_if_clean(self._reader.forms[form])
        name, metadata = self._copier.renaming.new_name(tag), self._metadata_by_form[form]
        if name != tag or metadata is None:
            return _DROPPED if name is None else _REWRITTEN
        self._copier.metadata[tag] = metadata
        return form


def _metadata_if_clean(form: Form) -> Optional[bytes]:
    """The metadata of values of this form, perhaps empty; None if a Copier must see each."""
    if form.blank is None or (form.kind == SCALAR and form.width != 4):
        return None
    try:
        serialized.of_summary(summary_entry("x", form.blank))
    except ValueError:
        return None
    _, *after_data = (field for field, *_ in proto.fields(form.blank))
    is_plain = after_data in ([], [Value.METADATA])
    return proto.Message(form.blank).raw(Value.METADATA) if is_plain else None


class _Curves:
    def __init__(self, reader: EntryReader) -> None:
        self._reader, self._told = reader, ToldKinds()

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
