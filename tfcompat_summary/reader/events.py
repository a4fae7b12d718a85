"""Every kind of event, decoded."""

import contextlib
from typing import Any, Callable, Dict, Iterator, NamedTuple, Optional, Tuple

from ..system.paths import PathLike
from ..wire import event, proto
from . import kinds, runs
from .damage import DamageCollector, Watcher
from .event_index import SCALAR, index_event, kind_of_plugin
from .stream import Record, Tags, stream, tag_filter


class Event(NamedTuple):
    """One value of a run. docs/reading.md lists the type of `value` for each `kind`."""

    kind: str
    tag: Optional[str]
    step: int
    wall_time: float
    value: Any


_SESSION_STATUS = {1: "start", 2: "stop", 3: "checkpoint"}

# What an event can hold besides a summary: its kind, and the way from bytes to tag and value.
_OTHER_FIELDS: Dict[int, Tuple[str, Callable[[bytes], Tuple[Optional[str], Any]]]] = {
    event.GRAPH_DEF: ("graph", lambda data: (None, data)),
    event.META_GRAPH_DEF: ("meta_graph", lambda data: (None, data)),
    event.LOG_MESSAGE: ("log_message", lambda data: (None, proto.Message(data).text(2))),
    event.SESSION_LOG: (
        "session_log",
        lambda data: (None, _SESSION_STATUS.get(proto.Message(data).integer(1), "unspecified")),
    ),
    event.RUN_METADATA: (
        "run_metadata",
        lambda data: (proto.Message(data).text(1), proto.Message(data).raw(2)),
    ),
}


def read_events(
    path: PathLike, tags: Tags = None, *, strict: bool = False, include_purged: bool = False
) -> Iterator[Event]:
    """Stream the values of one run, of every kind, in the order of their writing.

    The arguments are those of `read_scalars`. Memory does not grow with the run.
    """
    run, wanted = runs.only_run(path), tag_filter(tags)  # So that a wrong path fails at once.

    def events() -> Iterator[Event]:
        plugins: Dict[str, str] = {}
        for record in stream(run, Watcher(strict), find_purged=not include_purged):
            try:
                found = list(_decode(record, wanted, plugins))
            except proto.DecodeError:
                record.file.malformed(record.offset, record.payload)
                continue
            for kind, tag, value in found:
                yield Event(kind, tag, record.event.step, record.event.wall_time, value)

    return events()


def first_value(run: runs.Run, tag: str) -> Any:
    """The tag's first value, or None. Quick, as only records that hold its name are decoded."""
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
        plugin = value.child(event.METADATA).child(1).text(1) or plugins.get(entry.tag, "")
        plugins[entry.tag] = plugin
        kind = (
            kind_of_plugin(plugin) if entry.kind == "tensor" and plugin != "scalars" else entry.kind
        )
        if not record.purged:
            yield from ((kind, entry.tag, each) for each in kinds.decode(kind, value))

    if not record.event.entries:
        for field, wire_type, content, _ in proto.fields(record.payload):
            if field in _OTHER_FIELDS and wire_type == proto.DELIMITED:
                kind, decode = _OTHER_FIELDS[field]
                tag, decoded = decode(content)
                if wanted(tag):
                    yield kind, tag, decoded
