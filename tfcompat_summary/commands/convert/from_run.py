"""Copies a run's events, except those that are damaged, purged or unwanted, to a new run."""

import math
from typing import Dict, Iterator, List, Sequence, Tuple

from ...encoders import scalar, serialized
from ...encoders.value import check_size, summary_entry
from ...errors import WarnOnce
from ...reader.damage import DamageCollector, ReadWatcher
from ...reader.event_index import SCALAR, Entry, KindsByTag
from ...reader.events import KIND_OF_EVENT_FIELD
from ...reader.runs import Run
from ...reader.stream import Record, stream
from ...wire import event, proto
from ...wire.fields import Event, Value
from ...wire.records import frame
from .renaming import Renaming
from .thinning import Curve, Thinning


class Copier:
    """Turns a run into the records of a clean one, with no restarts and no purged points."""

    def __init__(self, run: Run, renaming: Renaming, thinning: Thinning) -> None:
        self.run = run
        self.renaming = renaming
        self.thinning = thinning
        self.count = 0
        """The number of events copied so far."""
        self.wall_time = 0.0
        """The last wall time that was finite."""
        self.metadata: Dict[str, bytes] = {}
        """Each tag's latest metadata. Often only a first value has it, which may be dropped."""
        self._warn = WarnOnce()
        dropped = [f for f, kind in KIND_OF_EVENT_FIELD.items() if kind in thinning.drop_kinds]
        self._unwanted_fields = [Event.WALL_TIME, Event.STEP, Event.FILE_VERSION, *dropped]

    def records(self, watcher: ReadWatcher) -> Iterator[bytes]:
        """Yield the new records one by one. `from_blocks` does the same in bulk."""
        keeps = self.thinning.plan(
            (curve, record.event.step)
            for record, curves in self._with_curves(DamageCollector())
            if not record.purged
            for curve in curves
        )
        for record, curves in self._with_curves(watcher):
            yield self.copy(record, [not record.purged and keeps(curve) for curve in curves])

    def copy(self, record: Record, kept: Sequence[bool]) -> bytes:
        """Return the new record, with only the `kept` values; it is empty if none is left."""
        if math.isfinite(record.event.wall_time):
            self.wall_time = record.event.wall_time
        else:
            path = record.file.path
            self._warn(f"{path}: an impossible wall time is replaced by the one before it")
        # A clash of new names must raise here, since below it would pass for damage.
        for entry in record.event.entries:
            self.renaming.new_name(entry.tag)
        try:
            content = self._content(record, kept)
            if not content:
                return b""
            payload = event.encode(self.wall_time, record.event.step, content)
            check_size("", len(content))
            serialized.of_event(payload)  # An event that TensorBoard refuses hides all after it.
        except ValueError:
            record.file.malformed(record.offset, record.payload)
            return b""
        self.count += 1
        return frame(payload)

    def _with_curves(self, watcher: ReadWatcher) -> Iterator[Tuple[Record, List[Curve]]]:
        kinds = KindsByTag()
        for record in stream(self.run, watcher):
            yield record, [(e.tag, kinds.of(e.tag, e.kind)) for e in record.event.entries]

    def _content(self, record: Record, kept: Sequence[bool]) -> bytes:
        if not record.event.entries:
            return (
                b"" if record.event.restarts else _without(record.payload, *self._unwanted_fields)
            )
        values = b"".join(
            self._value(entry, record.payload[entry.at.start : entry.at.stop], is_kept)
            for entry, is_kept in zip(record.event.entries, kept)
        )
        return values and proto.nested(Event.SUMMARY, values)

    def _value(self, entry: Entry, value: bytes, is_kept: bool) -> bytes:
        own = proto.ParsedMessage(value).raw(Value.METADATA)
        metadata = self.metadata[entry.tag] = own or self.metadata.get(entry.tag, b"")
        tag = self.renaming.new_name(entry.tag)
        if tag is None or not is_kept:
            return b""
        if entry.kind == SCALAR and len(entry.number_at) != 4:
            # TensorBoard's default loader drops scalars of any other type.
            content = _without(value, Value.TAG, Value.TENSOR, Value.METADATA)
            content += scalar.encode(tag, entry.number, self._warn).content
        else:
            content = _without(value, Value.TAG, Value.METADATA)
        return summary_entry(tag, content + (metadata and proto.nested(Value.METADATA, metadata)))


def _without(message: bytes, *unwanted: int) -> bytes:
    kept = []
    start = 0
    for field, _, _, end in proto.fields(message):
        if field not in unwanted:
            kept.append(message[start:end])
        start = end
    return b"".join(kept)
