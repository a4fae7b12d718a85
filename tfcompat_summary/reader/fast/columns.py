"""Operations on many places of a buffer, or on many keys, at once.

A place may lie past the end of the buffer. What is read there is arbitrary, and the caller's
check that each message ends where it should will fail.
"""

import functools
from typing import Any, Sequence, Tuple

import numpy as np

from ...values import Array

Spans = Tuple[Array, Array]  # Where each of several pieces starts, and where it stops.

_PAST_ANY_END = 2**40
_MAX_WORDS = 128


def bytes_at(data: bytes, places: Array) -> Array:
    return np.frombuffer(data, np.uint8).take(places, mode="clip")


def overlapping(data: Any, dtype: str) -> Array:
    """A view that has an item at each byte of `data`."""
    return np.ndarray((len(data) - np.dtype(dtype).itemsize + 1,), dtype, data, strides=(1,))


def floats_at(data: bytes, places: Array, width: int) -> Array:
    # Raw items are quicker to gather than numbers that are not aligned.
    items = overlapping(data, f"V{width}")
    with np.errstate(invalid="ignore"):  # Some NaNs signal.
        floats = items[np.minimum(places, len(items) - 1)].view(f"<f{width}")
        return floats.astype(np.float64, copy=False)


def varints(data: bytes, places: Array, most_bytes: int = 10) -> Tuple[Array, Array]:
    """The int64 at each place, and the place after it, which for a bad number is past the data."""
    byte = bytes_at(data, places)
    numbers = (byte & 0x7F).astype(np.int64)
    places = places + 1
    for shift in range(7, 7 * most_bytes, 7):
        goes_on = byte >> 7
        if not np.count_nonzero(goes_on):
            return numbers, places
        byte = bytes_at(data, places) * goes_on
        numbers |= (byte & 0x7F).astype(np.int64) << shift
        places += goes_on
    places[byte >= 0x80] = _PAST_ANY_END
    return numbers, places


def contents(data: bytes, keys: Array) -> Spans:
    """The content of each delimited field, given the place of its one-byte key."""
    lengths, starts = varints(data, keys + 1, most_bytes=4)
    lengths += starts
    return starts, lengths


def distinct(data: bytes, parts: Sequence[Spans]) -> Tuple[Array, Array]:
    """Group the rows that have the same bytes in each of `parts`.

    Returns one example row for each group, and each row's group. A hash collision may split a
    group. A group's example is nearly always its last row.
    """
    matrices, sizes = zip(*(_words(data, *spans) for spans in parts))
    rows = np.arange(len(sizes[0]))
    hashes = np.zeros(len(sizes[0]), np.uint64)
    for column in (column for matrix in matrices for column in matrix.T):
        hashes ^= column
        hashes ^= hashes >> np.uint64(29)
        hashes *= np.uint64(0x9E3779B97F4A7C15)
    bits = len(rows).bit_length() + 3
    table = np.empty(2**bits, np.intp)
    slots = (hashes >> np.uint64(64 - bits)).view(np.int64)
    table[slots] = rows
    twins = table.take(slots)

    # Hashes may collide, so a row that differs from its twin becomes its own example.
    for compared in (*matrices, *(column[:, None] for column in sizes)):
        unlike = np.flatnonzero(compared.take(twins, axis=0) != compared) // compared.shape[1]
        twins[unlike] = unlike
    examples = np.flatnonzero(twins == rows)
    rows[examples] = np.arange(len(examples))
    return examples, rows.take(twins)


def _words(data: bytes, starts: Array, stops: Array) -> Tuple[Array, Array]:
    """A row of 8-byte words for each span, padded with zeros, and the span's size.

    A span that does not fit gets a size that no other has.
    """
    sizes = stops - starts
    # A few long spans must not widen the rows of all.
    sample = np.sort(sizes if len(sizes) < 4096 else sizes[::127])
    longest = min(int(sample[len(sample) * 63 // 64]), 4 * int(sample.sum()) // len(sample))
    count = max(1, min(-(-longest // 8), _MAX_WORDS, len(data) // 8))
    items = overlapping(data, f"V{8 * count}")
    matrix = items[np.minimum(starts, len(items) - 1)].view(np.uint64).reshape(-1, count)
    matrix &= _masks(count).take(sizes, axis=0, mode="clip")
    cut_short = np.flatnonzero((sizes > 8 * count) | (starts >= len(items)))
    sizes[cut_short] = ~cut_short
    return matrix, sizes


@functools.lru_cache(maxsize=16)
def _masks(words: int) -> Array:
    """Row n has its first n bytes set."""
    return (np.tri(8 * words + 1, 8 * words, -1, np.uint8) * np.uint8(0xFF)).view(np.uint64)


def narrowed(counts: Array) -> Array:
    """The counts in the smallest unsigned type that holds them."""
    return counts.astype(np.min_scalar_type(counts.max(initial=0)), copy=False)


def groups(keys: Array) -> Tuple[Array, Array, Array]:
    """Sort small keys stably. Return the order, where each group starts in it, and its key."""
    narrow = narrowed(keys)  # Keys of up to 16 bits sort in linear time.
    order = narrow.argsort(kind="mergesort")
    ordered = narrow.take(order)
    starts = np.flatnonzero(np.append(len(keys) > 0, ordered[1:] != ordered[:-1]))
    return order, starts, ordered[starts].astype(np.intp)


def first_of_each(keys: Array) -> Array:
    """The rising indices at which the keys first occur."""
    indices = np.arange(len(keys))
    firsts = np.empty(keys.max(initial=0) + 1, np.intp)
    firsts[keys[::-1]] = indices[::-1]
    return np.flatnonzero(firsts.take(keys) == indices)


def grown(array: Array, size: int, fill: Any) -> Array:
    """The array itself if it has `size` items, or else a copy that is padded with `fill`."""
    if size <= len(array):
        return array
    return np.append(array, np.full(max(size - len(array), len(array)), fill, array.dtype))
