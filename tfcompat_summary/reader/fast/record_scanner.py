"""Parts a stretch of a file into its small records, joined for `bulk`, and its large ones.

Large records are mostly images. Each is read on its own while it fits the processor's cache,
and only its outline is kept.
"""

import array
import re
from typing import Callable, List, NamedTuple, Optional, Tuple

import numpy as np

from ...values import Array
from ...wire import event, proto
from ...wire.records import HEADER_SIZE, OVERHEAD
from ..event_index import EventIndex, index_event
from ..records import RecordFile

LARGE = 2**16

_MIN_WINDOW, _MIN_FOR_CHAIN = 2**11, 2**13
_MAX_STRETCH = 128  # in blocks, so that progress is still reported

_VARINT = rb"[\x80-\xff]{0,9}[\0-\x7f]"
# A wall time, perhaps a step, and the lengths of a summary, its first value and that one's tag
_UP_TO_TAG = re.compile(
    rb"\x09.{8}(?:\x10%s)?\x2a(%s)\x0a(%s)\x0a([\0-\x7f])" % ((_VARINT,) * 3), re.DOTALL
)
_MEDIA_KEYS = {proto.key(field, proto.DELIMITED) for field in (event.IMAGE, event.AUDIO)}


class Sifted(NamedTuple):
    data: bytes
    """The small records end to end, by lengths that are not yet checked. More may follow."""
    lengths: Array
    offsets: Array
    """Where each of them lies in the file."""
    large: List[Tuple[int, EventIndex]]
    """With their offsets."""


def sift(file: RecordFile, size: int, wanted: Callable[[str], bool], only_scalars: bool) -> Sifted:
    """Read on until about `size` bytes are gathered, or up to damage.

    A large value of a tag that is not `wanted` is not even read, unless the read is strict.
    """
    parts, large = [], []
    lengths = array.array("q")
    gaps: List[Tuple[int, int]] = []  # the small records before a large one, and its size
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
        tag, is_media = _lone_value(data[end + HEADER_SIZE : end + _MIN_WINDOW], length)
        if tag is None or file.watcher.strict or wanted(tag):
            payload = file.payload_at(file.offset, length)
            if payload is None:
                break
            if not (is_media and only_scalars):
                try:
                    large.append((file.offset, index_event(payload)))
                except proto.DecodeError:
                    break
                kept += 256 * len(large[-1][1].entries)
        gaps.append((len(lengths), length + OVERHEAD))
        file.offset, window = file.offset + length + OVERHEAD, end + _MIN_WINDOW

    sizes = np.array(lengths, np.int64)
    strides = np.concatenate([[start], sizes + OVERHEAD])
    for count, gap in gaps:
        strides[count] += gap
    return Sifted(data if len(parts) == 1 else b"".join(parts), sizes, strides.cumsum()[:-1], large)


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
    # Two bytes of length, six zeros, and a checksum that hardly ever begins with another.
    misfits = (codes[8:] == 0).view(np.uint8)
    for place in range(2, 8):  # In place, as page faults would cost more than the search.
        misfits |= codes[place : place - 8]
    starts = np.flatnonzero(np.equal(misfits, 0, out=misfits.view(bool)))
    sizes = codes[starts] + 256 * codes[starts + 1].astype(np.int64)
    ends = np.concatenate([[0], starts + sizes + OVERHEAD])
    count = int(np.argmin(np.append(starts == ends[:-1], False)))
    lengths.frombytes(sizes[:count].tobytes())
    return int(ends[count])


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
