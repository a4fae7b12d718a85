"""Finds where the records of a stretch of a file lie, and joins the small ones for `bulk`."""

import array
from typing import Callable, List, NamedTuple, Tuple

import numpy as np

from ...values import Array
from ...wire.records import HEADER_SIZE, OVERHEAD
from ..event_index import EventIndex
from ..records import RecordFile
from .large_records import read_large

LARGE = 2**16  # Records from this size on are read singly, while they fit the processor's cache.
_MIN_WINDOW, _MIN_FOR_CHAIN = 2**11, 2**13
_MAX_STRETCH = 128  # A stretch ends after this many blocks, so that progress is reported.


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
        events = read_large(file, head, length, wanted, only_scalars)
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
    starts = np.flatnonzero(np.equal(misfits, 0, out=misfits.view(bool)))
    sizes = codes[starts] + 256 * codes[starts + 1].astype(np.int64)
    ends = np.concatenate([[0], starts + sizes + OVERHEAD])
    count = int(np.argmin(np.append(starts == ends[:-1], False)))
    lengths.frombytes(sizes[:count].tobytes())
    return int(ends[count])
