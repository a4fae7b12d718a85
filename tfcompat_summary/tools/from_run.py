"""Copies a run's events, except those that are damaged, purged or unwanted, to a new run."""

import contextlib
import math
from typing import Callable, Dict, Iterator, List, Tuple

from ..errors import WarnOnce
from ..reader.damage import DamageCollector, Watcher
from ..reader.event_index import KIND_OF_PLUGIN, SCALAR, Entry, plugin_name
from ..reader.events import KIND_OF_EVENT_FIELD
from ..reader.runs import Run
from ..reader.stream import Record, stream
from ..summaries import scalar
from ..summaries.embedding import CONFIG_NAME
from ..summaries.value import summary_entry
from ..wire import event, proto
from ..wire.fields import Event, Value
from ..writer import SummaryWriter
from .renaming import Renaming
from .thinning import Curve, Thinning


def copy_run(
    run: Run, writer: SummaryWriter, renaming: Renaming, thinning: Thinning, watcher: Watcher
) -> int:
    """Return the number of events copied. Purged ones are left out, and so are the restarts."""
    metadata: Dict[str, bytes] = {}
    warn, count, wall_time = WarnOnce(), 0, 0.0
    keeps = thinning.plan(_points(run))
    unwanted = [Event.WALL_TIME, Event.STEP, Event.FILE_VERSION]
    unwanted += [
        field for field, kind in KIND_OF_EVENT_FIELD.items() if kind in thinning.drop_kinds
    ]
    if CONFIG_NAME in run.folder.names():
        warn(f"the embeddings of {run.folder.path} are not events, and are not copied")
    for record in stream(run, watcher):
        if math.isfinite(record.event.wall_time):
            wall_time = record.event.wall_time
        else:
            warn(f"{record.file.path}: an impossible wall time is replaced by the one before it")
        for entry in record.event.entries:  # A clash of names is an error, and not damage.
            renaming.new_name(entry.tag)
        try:
            if record.event.entries:
                content = _summary(record, renaming, keeps, metadata, warn)
            else:
                content = b"" if record.event.restarts else _without(record.payload, *unwanted)
            if content:
                writer.add_event(event.encode(wall_time, record.event.step, content))
                count += 1
        except ValueError:
            record.file.malformed(record.offset, record.payload)
    return count


def _points(run: Run) -> Iterator[Tuple[Curve, int]]:
    metadata: Dict[str, bytes] = {}
    for record in stream(run, DamageCollector()):
        with contextlib.suppress(ValueError):  # The copying reports it.
            yield from ((curve, record.event.step) for _, curve in _entries(record, metadata))


def _entries(record: Record, metadata: Dict[str, bytes]) -> List[Tuple[Entry, Curve]]:
    """The entries that are not purged. `metadata` gathers each tag's latest metadata."""
    entries = []
    for entry in record.event.entries:
        # Some writers give metadata only to a tag's first value, which may be left out.
        own = proto.Message(record.payload[entry.at.start : entry.at.stop]).raw(Value.METADATA)
        known = metadata[entry.tag] = own or metadata.get(entry.tag, b"")
        kind = entry.kind
        if kind == "tensor":
            kind = KIND_OF_PLUGIN.get(plugin_name(proto.Message(known)), kind)
        entries.append((entry, (entry.tag, kind)))
    return [] if record.purged else entries


def _summary(
    record: Record,
    renaming: Renaming,
    keeps: Callable[[Curve], bool],
    metadata: Dict[str, bytes],
    warn: WarnOnce,
) -> bytes:
    """What to keep of an event's values. It is empty if nothing is."""
    kept = []
    for entry, curve in _entries(record, metadata):
        tag, value = renaming.new_name(entry.tag), record.payload[entry.at.start : entry.at.stop]
        if tag is None or not keeps(curve):
            continue
        if entry.kind == SCALAR and len(entry.number_at) != 4:
            # TensorBoard's default loader drops scalars of any other type.
            content = _without(value, Value.TAG, Value.TENSOR, Value.METADATA)
            content += scalar.encode(tag, entry.number, warn).content
        else:
            content = _without(value, Value.TAG, Value.METADATA)
        if metadata[entry.tag]:
            content += proto.nested(Value.METADATA, metadata[entry.tag])
        kept.append(summary_entry(tag, content))
    return proto.nested(Event.SUMMARY, b"".join(kept)) if kept else b""


def _without(message: bytes, *unwanted: int) -> bytes:
    kept, start = [], 0
    for field, _, _, end in proto.fields(message):
        if field not in unwanted:
            kept.append(message[start:end])
        start = end
    return b"".join(kept)
