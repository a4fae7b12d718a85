"""For `convert`: the whole, current events of a run, copied to a new one."""

import math
from typing import Callable, Dict, Optional

from ..errors import WarnOnce
from ..reader.runs import Run
from ..reader.stream import Record, stream
from ..summaries import scalar
from ..summaries.embedding import CONFIG_NAME
from ..summaries.value import summary_entry
from ..wire import event, proto
from ..writer import SummaryWriter
from .progress_line import Progress


def copy_run(
    run: Run, writer: SummaryWriter, name: Callable[[str], Optional[str]], progress: Progress
) -> int:
    """Returns the number of events. Restarts are carried out, so the copy needs none."""
    metadata: Dict[str, bytes] = {}
    warn, count, wall_time = WarnOnce(), 0, 0.0
    if CONFIG_NAME in run.folder.names():
        warn(f"the embeddings of {run.folder.path} are not events, and are not copied")
    for record in stream(run, progress):
        found = record.event
        if math.isfinite(found.wall_time):
            wall_time = found.wall_time
        else:
            warn(f"{record.file.path}: an impossible wall time is replaced by the one before it")
        try:
            content = _summary(record, name, metadata, warn) if found.entries else _other(record)
            if content:
                writer.add_event(event.encode(wall_time, found.step, content))
                count += 1
        except ValueError:
            record.file.malformed(record.offset, record.payload)
    return count


def _summary(
    record: Record, name: Callable[[str], Optional[str]], metadata: Dict[str, bytes], warn: WarnOnce
) -> bytes:
    entries = []
    for entry in record.event.entries:
        value = record.payload[entry.at.start : entry.at.stop]
        # Only a tag's first value may have had it, and that one may be purged.
        own = proto.Message(value).raw(event.METADATA)
        known = metadata[entry.tag] = own or metadata.get(entry.tag, b"")
        tag = name(entry.tag)
        if tag is None or record.purged:
            continue
        if entry.kind == "scalar" and len(entry.number_at) != 4:
            # TensorBoard's default loader drops scalars of any other type.
            content = _without(value, event.TAG, event.TENSOR, event.METADATA)
            content += scalar.encode(tag, entry.number, warn).content
        else:
            content = _without(value, event.TAG, event.METADATA)
        entries.append(
            summary_entry(tag, content + (proto.nested(event.METADATA, known) if known else b""))
        )
    return proto.nested(event.SUMMARY, b"".join(entries)) if entries else b""


def _other(record: Record) -> bytes:
    if record.event.restarts:
        return b""
    return _without(record.payload, event.WALL_TIME, event.STEP, event.FILE_VERSION)


def _without(message: bytes, *unwanted: int) -> bytes:
    kept, start = [], 0
    for field, _, _, end in proto.fields(message):
        if field not in unwanted:
            kept.append(message[start:end])
        start = end
    return b"".join(kept)
