"""Every kind of event, decoded."""

import contextlib
from typing import Any, Callable, Container, Dict, Iterator, NamedTuple, Optional, Tuple

from ..pickles import pickled_as
from ..system.paths import PathLike
from ..wire import fields, proto
from ..wire.fields import SessionLog, SessionStatus, TaggedRunMetadata
from . import runs
from .damage import DamageCollector, ReadWatcher
from .event_index import KIND_OF_PLUGIN, SCALAR, VALUE_KINDS, index_event, plugin_name
from .kinds import decode
from .records import RecordFile
from .selection import Names, TagFilter, as_list
from .stream import Record, stream

# The kinds of events that hold no summary.
KIND_OF_EVENT_FIELD = {
    fields.Event.GRAPH_DEF: "graph",
    fields.Event.META_GRAPH_DEF: "meta_graph",
    fields.Event.TAGGED_RUN_METADATA: "run_metadata",
    fields.Event.SESSION_LOG: "session_log",
    fields.Event.LOG_MESSAGE: "log_message",
}
KINDS = (*VALUE_KINDS, *KIND_OF_EVENT_FIELD.values())

_SEARCH_BLOCK = 2**20
_MAX_BYTES_BEFORE_TAG = 64  # A record's header, a wall time, a step and three lengths.
_MAX_REPR = 80


@pickled_as()
class Event(NamedTuple):
    """One value of a run. docs/reading.md lists the type of `value` for each `kind`."""

    kind: str
    tag: Optional[str]
    step: int
    wall_time: float
    value: Any

    def __repr__(self) -> str:
        shown = " ".join(repr(self.value).split())
        shown = shown if len(shown) <= _MAX_REPR else f"{shown[:_MAX_REPR]}..."
        head = f"kind={self.kind!r}, tag={self.tag!r}, step={self.step}"
        return f"Event({head}, wall_time={self.wall_time}, value={shown})"

    def _repr_html_(self) -> Optional[str]:
        """In a notebook, an image or a clip shows itself."""
        show = getattr(self.value, "_repr_html_", None)
        return show() if show else None


_SESSION_STATUS = {number: name.lower() for name, number in vars(SessionStatus).items()}


def read_events(
    path: PathLike,
    tags: Names = None,
    *,
    kinds: Names = None,
    strict: bool = False,
    include_purged: bool = False,
) -> Iterator[Event]:
    """Stream the values of one run, in the order of their writing.

    `kinds` names the kinds to keep, such as "image"; by default all. The other arguments are
    those of `read_scalars`. Memory does not grow with the run.
    """
    # A wrong argument fails here, before the iteration.
    run = runs.only_run(path)
    wanted = TagFilter(tags)
    kept_kinds = KINDS if kinds is None else as_list(kinds)
    for kind in kept_kinds:
        if kind not in KINDS:
            raise ValueError(f"{kind!r} is not a kind; there are {', '.join(KINDS)}")

    def events() -> Iterator[Event]:
        yield from events_of(run, wanted, kept_kinds, ReadWatcher(strict), include_purged)
        wanted.report_unused()

    return events()


def events_of(
    run: runs.Run,
    wanted: TagFilter,
    kinds: Container[str],
    watcher: ReadWatcher,
    include_purged: bool,
) -> Iterator[Event]:
    for pattern in wanted.patterns:  # A pattern that is also a tag's name counts only as a name.
        if first_value(run, pattern) is not None:
            wanted(pattern)
    plugins: Dict[str, str] = {}
    for record in stream(run, watcher, find_purged=not include_purged):
        try:
            values = list(_decode(record, wanted, kinds, plugins))
        except proto.DecodeError:
            record.file.malformed(record.offset, record.payload)
            continue
        for kind, tag, value in values:
            yield Event(kind, tag, record.event.step, record.event.wall_time, value)


def first_value(run: runs.Run, tag: str) -> Any:
    return next(values_of(run, tag), None)


def values_of(run: runs.Run, tag: str) -> Iterator[Any]:
    """The values of a rare tag, purged or not. Only records that contain its name are decoded."""
    for file in run.files(DamageCollector()):
        for offset, payload in _records_with(file, tag.encode(errors="replace")):
            with contextlib.suppress(proto.DecodeError):
                record = Record(file, offset, payload, index_event(payload), purged=False)
                for _, _, value in _decode(record, lambda other: other == tag, KINDS, plugins={}):
                    yield value


def values_in(record: bytes, tag: str, kind: str) -> Iterator[Any]:
    """A tag's values in one record, read as that kind."""
    if tag.encode() in record:
        with contextlib.suppress(proto.DecodeError):
            summary = proto.ParsedMessage(record).child(fields.Event.SUMMARY)
            for value in summary.children(fields.Summary.VALUE):
                if value.text(fields.Value.TAG) == tag:
                    yield from decode(kind, value)


def _records_with(file: RecordFile, name: bytes) -> Iterator[Tuple[int, bytes]]:
    """The records that contain `name`, found by a search of the bytes, which is much quicker."""
    for start in range(0, file.size, _SEARCH_BLOCK):
        block = file.read(start, _SEARCH_BLOCK + len(name) - 1)
        index = block.find(name, max(file.offset - start, 0))
        while index >= 0:
            hit = start + index
            # Look for the record's start just before the hit. If the name is not its event's first
            # tag there is none, and reading goes on from the last record that was read.
            near = max(hit - _MAX_BYTES_BEFORE_TAG, file.offset)
            file.offset = file.next_record(near, hit) or file.offset
            yield from (record for record in file.records(hit) if name in record[1])
            index = block.find(name, max(file.offset - start, index + 1))


def _decode(
    record: Record, wanted: Callable[[Any], bool], kinds: Container[str], plugins: Dict[str, str]
) -> Iterator[Tuple[str, Optional[str], Any]]:
    for entry in record.event.entries:
        if not wanted(entry.tag):
            continue
        if entry.kind == SCALAR:
            if SCALAR in kinds and not record.purged:
                yield SCALAR, entry.tag, entry.number
            continue
        value = proto.ParsedMessage(record.payload[entry.at.start : entry.at.stop])
        # TensorFlow 1's writer keeps the metadata only on a tag's first value.
        metadata = b"".join(value.all(fields.Value.METADATA))
        plugin = plugin_name(metadata) or plugins.get(entry.tag, "")
        plugins[entry.tag] = plugin
        kind = KIND_OF_PLUGIN.get(plugin, "tensor") if entry.kind == "tensor" else entry.kind
        if kind in kinds and not record.purged:
            yield from ((kind, entry.tag, item) for item in decode(kind, value))

    if not record.event.entries:
        others = _besides_summary(record.payload)
        yield from (item for item in others if wanted(item[1]) and item[0] in kinds)


def _besides_summary(payload: bytes) -> Iterator[Tuple[str, Optional[str], Any]]:
    """The kind, tag and value of whatever an event holds that is not a summary."""
    event = proto.ParsedMessage(payload)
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
