"""Summary and Event messages that others have encoded.

They are checked before they are stored, because one malformed record hides the rest of
its file from TensorBoard.
"""

import struct
from typing import Any, Dict, List, NamedTuple, Optional, Sequence

from ..values import is_message, to_array
from ..wire import fields, proto
from ..wire.fields import Event, SessionLog, Summary, SummaryMetadata, Value
from .known_scalars import KnownScalars

# For each message, the fields that hold text (str) or a further message (a dict).
_Schema = Dict[int, Any]
_METADATA: _Schema = {
    SummaryMetadata.PLUGIN_DATA: {fields.PluginData.PLUGIN_NAME: str},
    SummaryMetadata.DISPLAY_NAME: str,
    SummaryMetadata.SUMMARY_DESCRIPTION: str,
}
_SHAPE: _Schema = {fields.TensorShapeProto.DIM: {fields.Dim.NAME: str}}
_VALUE: _Schema = {
    Value.TAG: str,
    Value.IMAGE: {},
    Value.HISTO: {},
    Value.AUDIO: {fields.Audio.CONTENT_TYPE: str},
    Value.NODE_NAME: str,
    Value.TENSOR: {fields.TensorProto.TENSOR_SHAPE: _SHAPE},
    Value.METADATA: _METADATA,
}
_SUMMARY: _Schema = {Summary.VALUE: _VALUE}
_EVENT: _Schema = {
    Event.FILE_VERSION: str,
    Event.SUMMARY: _SUMMARY,
    Event.LOG_MESSAGE: {fields.LogMessage.MESSAGE: str},
    Event.SESSION_LOG: {SessionLog.CHECKPOINT_PATH: str, SessionLog.MSG: str},
    Event.TAGGED_RUN_METADATA: {fields.TaggedRunMetadata.TAG: str},
}

_SUMMARY_KEY = proto.key(Event.SUMMARY, proto.DELIMITED)

_known = KnownScalars()


class Parts(NamedTuple):
    """A message taken apart, so that the writer can stamp it."""

    tags: Sequence[str]
    content: bytes
    wall_time: Optional[float] = None
    step: int = 0


def of_summary(summary: Any) -> Parts:
    data = summary if type(summary) is bytes else _bytes_of(summary, "Summary")
    tags = _known.tags_of(data)
    if tags is None:
        _check_whole(data, "Summary", _SUMMARY)
        if any(field != Summary.VALUE for field, *_ in proto.fields(data)):
            raise ValueError("these bytes are not a Summary; for an Event, use add_event")
        tags = tuple(_tags(data))
        _known.learn(data, tags)
    return Parts(tags, _SUMMARY_KEY + proto.varint(len(data)) + data)


def of_event(message: Any) -> Parts:
    data = _bytes_of(message, "Event")
    _check_whole(data, "Event", _EVENT)
    tags = []
    content = []
    wall_time = None
    step = 0
    start = 0
    for field, wire_type, value, end in proto.fields(data):
        if (field, wire_type) == (Event.WALL_TIME, proto.FIXED64):
            wall_time = struct.unpack("<d", value)[0]
        elif (field, wire_type) == (Event.STEP, proto.VARINT):
            step = value
        elif field in (Event.WALL_TIME, Event.STEP):
            raise ValueError("these bytes are not an Event; for a Summary, use add_summary")
        else:
            content.append(data[start:end])
            if field == Event.SUMMARY:
                tags += _tags(value)
        start = end
    return Parts(tags, b"".join(content), wall_time, step)


def _bytes_of(message: Any, name: str) -> bytes:
    data = message
    if is_message(message, name):
        data = message.SerializeToString()
    elif not isinstance(message, bytes) and hasattr(message, "dtype"):
        array = to_array(name, message)
        data = array.item() if array.size == 1 else None
        if isinstance(data, bool):
            raise TypeError(
                "this is what TensorFlow 2's tf.summary returns, not a Summary; "
                "a TensorFlow 1 program needs `tfcompat-summary run --v1`"
            )
    if not isinstance(data, (bytes, bytearray, memoryview)):
        raise TypeError(f"expected a {name} message or its bytes, got {type(message).__name__}")
    return bytes(data)


def _check_whole(data: bytes, name: str, schema: _Schema) -> None:
    try:
        _check(data, schema)
    except (proto.DecodeError, UnicodeDecodeError) as error:
        raise ValueError(f"these bytes are not a valid {name}: {error}") from None


def _check(data: bytes, schema: _Schema) -> None:
    for field, wire_type, value, _ in proto.fields(data):
        expected = schema.get(field)
        if expected is None:
            continue
        if wire_type != proto.DELIMITED:
            raise proto.DecodeError(f"field {field} has the wrong type")
        if expected is str:
            value.decode()
        else:
            _check(value, expected)


def _tags(summary: bytes) -> List[str]:
    return [
        value.decode()
        for entry_field, _, entry, _ in proto.fields(summary)
        if entry_field == Summary.VALUE
        for field, _, value, _ in proto.fields(entry)
        if field == Value.TAG
    ]
