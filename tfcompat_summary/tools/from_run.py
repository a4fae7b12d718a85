"""Copies a run's events, except those that are damaged or purged, to a new run."""

import math
from typing import Dict

from ..errors import WarnOnce
from ..reader.damage import Watcher
from ..reader.runs import Run
from ..reader.stream import Record, stream
from ..summaries import scalar
from ..summaries.embedding import CONFIG_NAME
from ..summaries.value import summary_entry
from ..wire import event, proto
from ..wire.fields import Event, Value
from ..writer import SummaryWriter
from .selection import Renaming


def copy_run(run: Run, writer: SummaryWriter, renaming: Renaming, watcher: Watcher) -> int:
    """Return the number of events copied. Purged ones are left out, and so are the restarts."""
    metadata: Dict[str, bytes] = {}
    warn, count, wall_time = WarnOnce(), 0, 0.0
    if CONFIG_NAME in run.folder.names():
        warn(f"the embeddings of {run.folder.path} are not events, and are not copied")
    for record in stream(run, watcher):
        if math.isfinite(record.event.wall_time):
            wall_time = record.event.wall_time
        else:
            warn(f"{record.file.path}: an impossible wall time is replaced by the one before it")
        try:
            content = _content(record, renaming, metadata, warn)
            if content:
                writer.add_event(event.encode(wall_time, record.event.step, content))
                count += 1
        except ValueError:
            record.file.malformed(record.offset, record.payload)
    return count


def _content(
    record: Record, renaming: Renaming, metadata: Dict[str, bytes], warn: WarnOnce
) -> bytes:
    """What to keep of an event, apart from its time and step. It is empty if nothing is."""
    if not record.event.entries:
        rest = _without(record.payload, Event.WALL_TIME, Event.STEP, Event.FILE_VERSION)
        return b"" if record.event.restarts else rest
    entries = []
    for entry in record.event.entries:
        value = record.payload[entry.at.start : entry.at.stop]
        # Some writers give metadata only to a tag's first value, which may be purged.
        own = proto.Message(value).raw(Value.METADATA)
        known = metadata[entry.tag] = own or metadata.get(entry.tag, b"")
        tag = renaming.new_name(entry.tag)
        if tag is None or record.purged:
            continue
        if entry.kind == "scalar" and len(entry.number_at) != 4:
            # TensorBoard's default loader drops scalars of any other type.
            content = _without(value, Value.TAG, Value.TENSOR, Value.METADATA)
            content += scalar.encode(tag, entry.number, warn).content
        else:
            content = _without(value, Value.TAG, Value.METADATA)
        content += proto.nested(Value.METADATA, known) if known else b""
        entries.append(summary_entry(tag, content))
    return proto.nested(Event.SUMMARY, b"".join(entries)) if entries else b""


def _without(message: bytes, *unwanted: int) -> bytes:
    kept, start = [], 0
    for field, _, _, end in proto.fields(message):
        if field not in unwanted:
            kept.append(message[start:end])
        start = end
    return b"".join(kept)
