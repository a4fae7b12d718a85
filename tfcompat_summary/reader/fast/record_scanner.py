"""Finds where the records of a stretch of a file lie, and joins the small ones for `bulk`."""

import array
import re
from typing import Callable, List, NamedTuple, Optional, Tuple

import numpy as np

from ...values import Array
from ...wire import proto
from ...wire.fields import Event, Summary, Value
from ...wire.records import HEADER_SIZE, OVERHEAD
from ..event_index import EventIndex, index_event
from ..records import RecordFile

LARGE = 2**16  # Records from this size on are read singly, while they fit the processor's cache.
_MIN_WINDOW, _MIN_FOR_CHAIN = 2**11, 2**13
_MAX_STRETCH = 128  # A stretch ends after this many blocks, so that progress is reported.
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


class Stretch(NamedTuple):
    data: bytes
    """The small records end to end, by lengths that are not yet checked. More may follow."""
    lengths: Array
    offsets: Array
    """Where each of them lies in the file."""
    large: List[Tuple[int, EventIndex]]
    """The offset and index of each large record that is of use."""


def scan(file: RecordFile, size: int, wanted: Callable[[str], bool], only_scalars: bool) -> Stretch:
    """Read on until about `size` bytes are gathered, or up to damage."""
    parts = []
    large: List[Tuple[int, EventIndex]] = []
    lengths = array.array("q")
    gaps: List[Tuple[int, int]] = []  # the count of small records before a large one, and its size
    start, window, kept = file.offset, size, 0
    while 2 * kept < size and file.offset - start < _MAX_STRETCH * size:
        data = file.read(file.offset, window)
        end = _walk(data, lengths)
        parts.append(memoryview(data)[:end])
        file.offset, kept = file.offset + end, kept + end
        length = file.length_at(file.offset)
        if length is None or file.offset + length + OVERHEAD > file.size:
            break
        if length < LARGE:
            if len(data) < min(window, end + length + OVERHEAD):  # The file has shrunk.
                break
            window = max(min(4 * window, size), length + OVERHEAD)
            continue
        head = data[end + HEADER_SIZE : end + _MIN_WINDOW]
        events = _read_large(file, head, length, wanted, only_scalars)
        if events is None:
            break
        for event in events:
            large.append((file.offset, event))
            kept += 256 * len(event.entries)  # An entry takes about this much memory.
        gaps.append((len(lengths), length + OVERHEAD))
        file.offset, window = file.offset + length + OVERHEAD, end + _MIN_WINDOW

    sizes = np.array(lengths, np.int64)
    strides = np.concatenate([[start], sizes + OVERHEAD])
    for count, gap in gaps:
        strides[count] += gap
    joined = data if len(parts) == 1 else b"".join(parts)
    return Stretch(joined, sizes, strides.cumsum()[:-1], large)


def whole_stretch(files: List[bytes]) -> Optional[Stretch]:
    """The files end to end, if each consists of small records from its start to its end."""
    data, lengths = b"".join(files), array.array("q")
    if not data or _walk(data, lengths) != len(data):
        return None
    sizes = np.array(lengths, np.int64)
    ends = (sizes + OVERHEAD).cumsum()
    file_ends = np.cumsum([len(file) for file in files if file])
    is_aligned = (ends[ends.searchsorted(file_ends)] == file_ends).all()
    return Stretch(data, sizes, ends - sizes - OVERHEAD, []) if is_aligned else None


def _walk(data: bytes, lengths: "array.array[int]") -> int:
    """Add the lengths of the small records with which `data` begins. Returns where they end."""
    are_many = len(data) >= _MIN_FOR_CHAIN and not any(data[1:3])
    offset = _chain(data, lengths) if are_many else 0
    last, add = len(data) - OVERHEAD, lengths.append
    while offset <= last:
        length = data[offset]
        # If the bytes after these three are not zero, the header's check will fail.
        if data[offset + 1] or data[offset + 2]:
            if data[offset + 2]:
                break
            length += 256 * data[offset + 1]
        add(length)
        offset += length + OVERHEAD
    return offset if offset <= len(data) else offset - lengths.pop() - OVERHEAD


def _chain(data: bytes, lengths: "array.array[int]") -> int:
    """As `_walk`, for as long as what looks like a header is where the one before it leads."""
    codes = np.frombuffer(data, np.uint8)
    # A header is two bytes of length, six zeros, and a checksum that rarely begins with a zero.
    misfits = (codes[8:] == 0).view(np.uint8)
    for place in range(2, 8):  # Working in place avoids page faults, which cost more.
        misfits |= codes[place : place - 8]
    starts = np.equal(misfits, 0, out=misfits.view(bool)).nonzero()[0]
    sizes = codes[starts] + 256 * codes[starts + 1].astype(np.int64)
    ends = starts + sizes + OVERHEAD
    count = _count_chained(starts, ends)
    if count < len(starts):
        # Zeros in a value, as in hyperparameters, can look like a header. But none leads there.
        is_led_to = np.zeros(len(data) + LARGE + OVERHEAD, bool)
        is_led_to[0] = is_led_to[ends] = True
        is_header = is_led_to[starts]
        sizes, ends = sizes[is_header], ends[is_header]
        count = _count_chained(starts[is_header], ends)
    lengths.frombytes(sizes[:count].tobytes())
    return int(ends[count - 1]) if count else 0


def _count_chained(starts: Array, ends: Array) -> int:
    if not len(starts) or starts[0]:
        return 0
    breaks = (starts[1:] != ends[:-1]).nonzero()[0]
    return int(breaks[0]) + 1 if len(breaks) else len(starts)


def _read_large(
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
