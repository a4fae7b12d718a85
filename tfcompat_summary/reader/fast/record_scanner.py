"""Finds and checks the records of a stretch of a file, and joins the small ones."""

import array
import re
from typing import Any, Callable, Dict, List, NamedTuple, Optional, Tuple

import numpy as np

from ...values import Array
from ...wire import crc, proto
from ...wire.fields import Event, Summary, Value
from ...wire.records import HEADER_SIZE, OVERHEAD
from ..event_index import EventIndex, index_event
from ..records import RecordFile
from .columns import overlapping

_LARGE = 2**16  # Larger records are read one by one, which keeps each in the processor's cache.
_MAX_ROW = 2**24  # The bulk path reads only three bytes of a record's length.
_MIN_WINDOW = 2**11
_SAMPLE = 2**12  # This many bytes are walked first, to learn the records' mean size.
_MAX_MEAN_FOR_SEARCH = 500  # In bytes.
_RESETS_CRC = 0x9BE09BAB  # These four bytes have a CRC of zero, just as no bytes have.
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
# Where a byte's last set bit is, counted from its top.
_LAST_BIT = np.array([8 - (byte & -byte).bit_length() for byte in range(256)])
_MEDIA_KEYS = {proto.key(field, proto.DELIMITED) for field in (Value.IMAGE, Value.AUDIO)}


class Stretch(NamedTuple):
    """Records that follow each other in a file, with their checksums checked."""

    offsets: Array
    """Where each lies in the file."""
    data: bytes
    starts: Array
    stops: Array
    """Where each payload lies in `data`. It is empty for those that are `indexed`."""
    indexed: Dict[int, EventIndex]
    """The records that have been read singly, by their row."""


def scan(
    file: RecordFile, size: int, wanted: Callable[[str], bool], only_scalars: bool
) -> Optional[Stretch]:
    """Read on until about `size` bytes are gathered. Returns None if they are damaged."""
    parts = []
    indexed: Dict[int, EventIndex] = {}
    lengths = array.array("q")
    # For each record that is read singly: how many bulk records precede it, and its size.
    gaps: List[Tuple[int, int]] = []
    start = file.offset
    window = size
    kept = 0
    while 2 * kept < size and file.offset - start < _MAX_STRETCH * size:
        data = file.read(file.offset, window)
        end = _walk(data, lengths)
        parts.append(memoryview(data)[:end])
        file.offset += end
        kept += end
        length = file.length_at(file.offset)
        if length is None or file.offset + length + OVERHEAD > file.size:
            break
        head = file.read(file.offset + HEADER_SIZE, _MIN_WINDOW - HEADER_SIZE)
        if _is_for_bulk(head, length):
            if len(data) < min(window, end + length + OVERHEAD):  # The file has shrunk.
                break
            window = max(min(4 * window, size), length + OVERHEAD)
            continue
        events = _read_singly(file, head, length, wanted, only_scalars)
        if events is None:
            break
        for event in events:
            indexed[file.offset] = event
            kept += 256 * len(event.entries)  # An entry takes about this much memory.
        gaps.append((len(lengths), length + OVERHEAD))
        file.offset += length + OVERHEAD
        window = end + _MIN_WINDOW

    strides = np.concatenate([[start], np.array(lengths, np.int64) + OVERHEAD])
    for count, gap in gaps:
        strides[count] += gap
    stretch = _checked_stretch(parts, lengths, strides.cumsum()[:-1])
    return _with_single_records(stretch, indexed) if stretch and file.offset > start else None


def scan_past_damage(file: RecordFile, stop: int) -> Stretch:
    """The events up to `stop` by the plain path, which reports damage and skips it."""
    events = ((offset, file.index(offset, payload)) for offset, payload in file.records(stop))
    indexed = {offset: event for offset, event in events if event is not None}
    nothing = np.zeros(0, np.int64)
    return _with_single_records(Stretch(nothing, bytes(OVERHEAD), nothing, nothing, {}), indexed)


def whole_stretch(files: List[bytes]) -> Optional[Stretch]:
    """The files end to end, if each consists of sound records from its start to its end."""
    data = b"".join(files)
    lengths = array.array("q")
    if not data or _walk(data, lengths) != len(data):
        return None
    strides = np.array(lengths, np.int64) + OVERHEAD
    ends = strides.cumsum()
    file_ends = np.cumsum([len(file) for file in files if file])
    is_aligned = (ends[ends.searchsorted(file_ends)] == file_ends).all()
    return _checked_stretch([data], lengths, ends - strides) if is_aligned else None


def _checked_stretch(
    parts: List[Any], lengths: "array.array[int]", offsets: Array
) -> Optional[Stretch]:
    """Check all checksums in one call.

    After a CRC has read some bytes and then their checksum, its state is always the same. So each
    stored checksum is unmasked, and changed by a constant that makes this state the initial one.
    The CRC of the whole stretch is then zero, unless some piece does not match its checksum.
    """
    sizes = np.array(lengths, np.int64)
    # A seam is a payload's checksum and the next header. The padding completes the first and last.
    records = bytearray().join([bytes(4), *parts, bytes(HEADER_SIZE)])
    seams = overlapping(records, "V16")
    places = np.append(0, (sizes + OVERHEAD).cumsum())
    data = bytes(records)
    words = seams[places].view("<u4").reshape(-1, 4)
    for column in (0, 3):
        rotated = words[:, column] - np.uint32(crc.MASK_OFFSET)
        words[:, column] = (rotated << 15 | rotated >> 17) ^ np.uint32(_RESETS_CRC)
    seams[places] = words.view("V16").ravel()
    if crc.crc32c(bytes(memoryview(records)[4:-HEADER_SIZE])):
        return None
    return Stretch(offsets, data, places[:-1] + OVERHEAD, places[1:], {})


def _with_single_records(stretch: Stretch, by_offset: Dict[int, EventIndex]) -> Stretch:
    """Add a row for each of some records that have been read singly."""
    if not by_offset:
        return stretch
    before = stretch.offsets.searchsorted(list(by_offset))
    offsets = np.insert(stretch.offsets, before, list(by_offset))
    starts, stops = (np.insert(places, before, 0) for places in (stretch.starts, stretch.stops))
    rows = (before + np.arange(len(before))).tolist()
    return Stretch(offsets, stretch.data, starts, stops, dict(zip(rows, by_offset.values())))


def _walk(data: bytes, lengths: "array.array[int]") -> int:
    """Append the lengths of the bulk records at the start of `data`, and return where they end."""
    count = len(lengths)
    last = len(data) - OVERHEAD
    offset = _step_through(data, 0, min(_SAMPLE, last), lengths)
    # A search of all bytes is quicker only if the records are short and many.
    if _SAMPLE < offset < min(_MAX_MEAN_FOR_SEARCH * (len(lengths) - count), last // 2):
        offset += _follow_likely_headers(memoryview(data)[offset:], lengths)
    offset = _step_through(data, offset, last, lengths)
    return offset if offset <= len(data) else offset - lengths.pop() - OVERHEAD


def _step_through(data: bytes, offset: int, last: int, lengths: "array.array[int]") -> int:
    add = lengths.append
    while offset <= last:
        # If the bytes after these three are not zero, the header's check will fail.
        length = data[offset] + 256 * data[offset + 1]
        if data[offset + 2]:
            length += data[offset + 2] << 16
            if not _is_for_bulk(data[offset + HEADER_SIZE : offset + _MIN_WINDOW], length):
                break
        add(length)
        offset += length + OVERHEAD
    return offset


def _follow_likely_headers(data: memoryview, lengths: "array.array[int]") -> int:
    """Do the work of `_step_through` at once, as far as the likely headers form a chain."""
    codes = np.frombuffer(data, np.uint8)
    starts = _likely_headers(codes)
    sizes = codes.take(starts) + 256 * codes[1:].take(starts).astype(np.int64)
    ends = starts + sizes + OVERHEAD
    count = _count_chained(starts, ends)
    if count < len(starts):
        # Zeros in a value, as in hyperparameters, can look like a header. No record ends there.
        follows_a_record = np.zeros(len(data) + _LARGE + OVERHEAD, bool)
        follows_a_record[0] = follows_a_record[ends] = True
        is_header = follows_a_record[starts]
        sizes = sizes[is_header]
        ends = ends[is_header]
        count = _count_chained(starts[is_header], ends)
    lengths.frombytes(sizes[:count].tobytes())
    return int(ends[count - 1]) if count else 0


def _likely_headers(codes: Array) -> Array:
    """A header is two bytes of length, six zeros, and a checksum that rarely begins with a zero."""
    zeros = np.packbits(codes == 0)  # One bit for each byte makes the search much quicker.
    pairs = zeros[:-1].astype(np.uint16) << 8 | zeros[1:]
    two = pairs & pairs << 1
    bits = ((two << 2 & two << 4 & two << 6) >> 8).astype(np.uint8) & ~zeros[1:]
    eighths = np.flatnonzero(bits != 0)
    return 8 * eighths + _LAST_BIT.take(bits.take(eighths))


def _count_chained(starts: Array, ends: Array) -> int:
    """How many records, from offset 0, each start where the one before ends."""
    if not len(starts) or starts[0]:
        return 0
    breaks = (starts[1:] != ends[:-1]).nonzero()[0]
    return int(breaks[0]) + 1 if len(breaks) else len(starts)


def _is_for_bulk(head: bytes, length: int) -> bool:
    """Whether a record is small, or begins like a long row: with a value of less than 16 kB."""
    if length < _LARGE:
        return True
    match = _UP_TO_TAG.match(head)
    return match is not None and len(match.group(2)) <= 2 and length < _MAX_ROW


def _read_singly(
    file: RecordFile, head: bytes, length: int, wanted: Callable[[str], bool], only_scalars: bool
) -> Optional[List[EventIndex]]:
    """A list of the index of the record at `file.offset`, or an empty list if it is not wanted.

    Returns None at damage. A value whose tag is not `wanted` is checked only in a strict read.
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
