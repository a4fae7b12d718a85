"""Every kind of event, decoded."""

import contextlib
from typing import Any, Callable, Dict, Iterator, NamedTuple, Optional, Tuple

from ..system.paths import PathLike
from ..wire import fields, proto
from ..wire.fields import SessionLog, SessionStatus, TaggedRunMetadata
from . import kinds, runs
from .damage import DamageCollector, Watcher
from .event_index import KIND_OF_PLUGIN, SCALAR, index_event, plugin_name
from .stream import Record, Tags, stream, tag_filter


class Event(NamedTuple):
    """One value of a run. docs/reading.md lists the type of `value` for each `kind`."""

    kind: str
    tag: Optional[str]
    step: int
    wall_time: float
    value: Any


_SESSION_STATUS = {number: name.lower() for name, number in vars(SessionStatus).items()}


def read_events(
    path: PathLike, tags: Tags = None, *, strict: bool = False, include_purged: bool = False
) -> Iterator[Event]:
    """Stream the values of one run, of every kind, in the order of their writing.

    The arguments are those of `read_scalars`. Memory does not grow with the run.
    """
    run, wanted = runs.only_run(path), tag_filter(tags)  # A wrong path fails before iteration.

    def events() -> Iterator[Event]:
        plugins: Dict[str, str] = {}
        for record in stream(run, Watcher(strict), find_purged=not include_purged):
            try:
                values = list(_decode(record, wanted, plugins))
            except proto.DecodeError:
                record.file.malformed(record.offset, record.payload)
                continue
            for kind, tag, value in values:
                yield Event(kind, tag, record.event.step, record.event.wall_time, value)

    return events()


def first_value(run: runs.Run, tag: str) -> Any:
    """The tag's first value, or None. Only records that contain its name are decoded."""
    for file in run.files(DamageCollector()):
        for offset, payload in file.records():
            if tag.encode() in payload:
                with contextlib.suppress(proto.DecodeError):
                    record = Record(file, offset, payload, index_event(payload), purged=False)
                    for _, _, value in _decode(record, tag_filter(tag), {}):
                        return value
    return None


def _decode(
    record: Record, wanted: Callable[[Any], bool], plugins: Dict[str, str]
) -> Iterator[Tuple[str, Optional[str], Any]]:
    for entry in record.event.entries:
        if not wanted(entry.tag):
            continue
        if entry.kind == SCALAR:
            if not record.purged:
                yield SCALAR, entry.tag, entry.number
            continue
        value = proto.Message(record.payload[entry.at.start : entry.at.stop])
        # TensorFlow 1's writer keeps the metadata only on a tag's first value.
        plugin = plugin_name(value.child(fields.Value.METADATA)) or plugins.get(entry.tag, "")
        plugins[entry.tag] = plugin
        kind = KIND_OF_PLUGIN.get(plugin, "tensor") if entry.kind == "tensor" else entry.kind
        if not record.purged:
            yield from ((kind, entry.tag, item) for item in kinds.decode(kind, value))

    if not record.event.entries:
        yield from (item for item in _besides_summary(record.payload) if wanted(item[1]))


def _besides_summary(payload: bytes) -> Iterator[Tuple[str, Optional[str], Any]]:
    """The kind, tag and value of whatever an event holds that is not a summary."""
    event = proto.Message(payload)
    yield from (("graph", None, graph) for graph in event.all(fields.Event.GRAPH_DEF))
    yield from (("meta_graph", None, graph) for graph in event.all(fields.Event.META_GRAPH_DEF))
    for message in event.children(fields.Event.LOG_MESSAGE):
        yield "log_message", None, message.text(fields.LogMessage.MESSAGE)
    for log in event.children(fields.Event.SESSION_LOG):
        status = log.integer(SessionLog.STATUS)
        yield "session_log", None, _SESSION_STATUS.get(status, "unspecified")
    for tagged in event.children(fields.Event.TAGGED_RUN_METADATA):
        tag = tagged.text(TaggedRunMetadata.TAG)
        yield "run_metadata", tag, tagged.raw(TaggedRunMetadata.RUN_METADATA)
