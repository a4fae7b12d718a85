"""Decides from its first bytes how much of a large record, usually an image, must be read."""

import re
from typing import Callable, List, Optional, Tuple

from ...wire import proto
from ...wire.fields import Event, Summary, Value
from ..event_index import EventIndex, index_event
from ..records import RecordFile

_VARINT = rb"[\x80-\xff]{0,9}[\0-\x7f]"
_KEYS = (
    proto.key(Event.WALL_TIME, proto.FIXED64),
    proto.key(Event.STEP, proto.VARINT),
    *(proto.key(field, proto.DELIMITED) for field in (Event.SUMMARY, Summary.VALUE, Value.TAG)),
)
# This matches a wall time, perhaps a step, and the lengths of a summary, a value and its tag.
_PATTERN = rb"%s.{8}(?:%sVARINT)?%s(VARINT)%s(VARINT)%s([\0-\x7f])".replace(b"VARINT", _VARINT)
_UP_TO_TAG = re.compile(_PATTERN % tuple(map(re.escape, _KEYS)), re.DOTALL)
_MEDIA_KEYS = {proto.key(field, proto.DELIMITED) for field in (Value.IMAGE, Value.AUDIO)}


def read_large(
    file: RecordFile, head: bytes, length: int, wanted: Callable[[str], bool], only_scalars: bool
) -> Optional[List[EventIndex]]:
    """The index of the record at `file.offset`, in a list that is empty if it is of no use.

    Returns None at damage. A value whose tag is not `wanted` is read only by a strict read.
    """
    tag, is_media = _lone_value(head, length)
    if not (tag is None or file.watcher.strict or wanted(tag)):
        return []
    payload = file.payload_at(file.offset, length)
    if payload is None:
        return None
    try:
        return [] if is_media and only_scalars else [index_event(payload)]
    except proto.DecodeError:
        return None


def _lone_value(head: bytes, length: int) -> Tuple[Optional[str], bool]:
    """The tag of an event that holds one value and no more, and whether that is a media file.

    `head` is the start of the event, and `length` its whole size.
    """

    def runs_to_end(length_at: int) -> bool:
        return sum(proto.read_varint(head, length_at)) == length

    match = _UP_TO_TAG.match(head)
    if match is None or len(head) < match.end() + 0x80:
        return None, False
    after_tag = match.end() + head[match.end() - 1]
    try:
        if not (runs_to_end(match.start(1)) and runs_to_end(match.start(2))):
            return None, False
        is_media = head[after_tag : after_tag + 1] in _MEDIA_KEYS and runs_to_end(after_tag + 1)
    except proto.DecodeError:
        return None, False
    return proto.decode_text(head[match.end() : after_tag]), is_media
