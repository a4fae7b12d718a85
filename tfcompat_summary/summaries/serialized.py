"""Summary and Event messages that others have encoded.

They are checked before they are stored, because one malformed record hides the rest of
its file from TensorBoard.
"""

import struct
from typing import Any, Dict, List, NamedTuple, Optional

from ..values import is_message, to_array
from ..wire import event, proto
from ..wire.event import AUDIO, HISTO, IMAGE, METADATA, NODE_NAME, TAG, TENSOR

# For each message, the fields that hold text (str) or a further message (a dict).
_Schema = Dict[int, Any]
_VALUE: _Schema = {
    TAG: str,
    IMAGE: {},
    HISTO: {},
    AUDIO: {5: str},
    NODE_NAME: str,
    TENSOR: {2: {2: {2: str}}},
    METADATA: {1: {1: str}, 2: str, 3: str},
}
_SUMMARY: _Schema = {1: _VALUE}
_EVENT: _Schema = {
    event.FILE_VERSION: str,
    event.SUMMARY: _SUMMARY,
    event.LOG_MESSAGE: {2: str},
    event.SESSION_LOG: {2: str, 3: str},
    event.RUN_METADATA: {1: str},
}


class Parts(NamedTuple):
    """A message taken apart, so that the writer can stamp it."""

    tags: List[str]
    content: bytes
    wall_time: Optional[float] = None
    step: int = 0


def of_summary(summary: Any) -> Parts:
    data = _checked(summary, "Summary", _SUMMARY)
    if any(
        (field, wire_type) != (1, proto.DELIMITED) for field, wire_type, *_ in proto.fields(data)
    ):
        raise ValueError("these bytes are not a Summary; for an Event, use add_event")
    return Parts(_tags(data), proto.nested(event.SUMMARY, data))


def of_event(message: Any) -> Parts:
    data = _checked(message, "Event", _EVENT)
    tags, content, wall_time, step, start = [], [], None, 0, 0
    for field, wire_type, value, end in proto.fields(data):
        if (field, wire_type) == (event.WALL_TIME, proto.FIXED64):
            wall_time = struct.unpack("<d", value)[0]
        elif (field, wire_type) == (event.STEP, proto.VARINT):
            step = value
        elif field in (event.WALL_TIME, event.STEP):
            raise ValueError("these bytes are not an Event; for a Summary, use add_summary")
        else:
            content.append(data[start:end])
            if field == event.SUMMARY:
                tags += _tags(value)
        start = end
    return Parts(tags, b"".join(content), wall_time, step)


def _checked(message: Any, name: str, schema: _Schema) -> bytes:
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
    data = bytes(data)
    try:
        _check(data, schema)
    except (proto.DecodeError, UnicodeDecodeError) as error:
        raise ValueError(f"these bytes are not a valid {name}: {error}") from None
    return data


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
        if entry_field == 1
        for field, _, value, _ in proto.fields(entry)
        if field == TAG
    ]
