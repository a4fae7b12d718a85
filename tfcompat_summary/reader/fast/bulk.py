"""The fast path: reads a block of records by columns.

Events of a training loop differ only in their time, step, tags and numbers. Records of
one length form a matrix; the index of one row then says what each column means in all
rows that agree with it elsewhere. The tests hold this to the result of the plain path.
"""

import functools
from typing import Any, Iterator, List, NamedTuple, Optional, Tuple

import numpy as np

from ...errors import DamagedFileError
from ...values import Array
from ...wire import crc, proto
from ...wire.records import HEADER_SIZE, OVERHEAD, header
from ..event_index import Entry, EventIndex, index_event
from .record_scanner import Stretch

_MIN_ROWS = 8  # Fewer records are quicker to read one by one.
_MAX_MISSES = 4  # A matrix is given up after this many shapes that few rows share.
_MAX_LENGTH_FOR_COLUMN_CRC = 200  # Above it, one call for each record is quicker.

# Some points of one tag, in file order: tag, kind, offsets, steps, numbers, times.
Piece = Tuple[Any, ...]


class Block(NamedTuple):
    pieces: List[Piece]
    others: List[Tuple[int, bytes]]
    """The offset and checked payload of each record that is in no piece."""


def read_block(stretch: Stretch, base: int) -> Optional[Block]:
    """The small records, with `base` added to their offsets; None if any is damaged."""
    data, lengths, offsets = stretch.data, stretch.lengths, base + stretch.offsets
    starts = (lengths + OVERHEAD).cumsum() - (lengths + OVERHEAD)
    pieces: List[Piece] = []
    leftovers: List[int] = []
    try:
        for length, rows in _groups(lengths.astype(np.uint16)):
            if len(rows) >= _MIN_ROWS:
                rows = rows[_read_matrix(data, starts[rows], offsets[rows], length, pieces)]
            leftovers += rows.tolist()
        leftovers.sort()
        left = zip(*(part[leftovers].tolist() for part in (offsets, starts, lengths)))
        return Block(pieces, [(offset, _checked_payload(data, at, n)) for offset, at, n in left])
    except DamagedFileError:
        return None


def _groups(keys: Array) -> Iterator[Tuple[int, Array]]:
    """Each distinct key, with the rising indices at which it stands."""
    order = np.argsort(keys, kind="mergesort")
    ordered = keys[order]
    cuts = [0, *(np.flatnonzero(ordered[1:] != ordered[:-1]) + 1).tolist(), len(keys)]
    for start, stop in zip(cuts, cuts[1:]):
        if start < stop:
            yield int(ordered[start]), order[start:stop]


def _checked_payload(data: bytes, start: int, length: int) -> bytes:
    end = start + HEADER_SIZE + length
    payload = data[start + HEADER_SIZE : end]
    stored = int.from_bytes(data[end : end + 4], "little")
    if data[start : start + HEADER_SIZE] != header(length) or stored != crc.masked_crc(payload):
        raise DamagedFileError
    return payload


def _read_matrix(
    data: bytes, starts: Array, offsets: Array, length: int, pieces: List[Piece]
) -> Array:
    """Add the points of equally long records to `pieces`. Returns the indices of those left."""
    width = length + OVERHEAD
    windows: Array = np.ndarray((len(data) - width + 1,), f"V{width}", data, strides=(1,))
    matrix = windows[starts].view(np.uint8).reshape(-1, width)
    rows, left, misses = np.arange(len(starts)), [], 0
    # After a miss, another try pays only if many rows are left.
    while len(rows) >= _MIN_ROWS * 4**misses and misses < _MAX_MISSES:
        payload = _checked_payload(data, int(starts[rows[0]]), length)
        try:
            shape = index_event(payload)
        except proto.DecodeError:
            break
        # One contiguous row for each byte position, holding how it differs from the first record.
        changes = np.ascontiguousarray(matrix[:, :-4].T)
        changes ^= changes[:, :1].copy()
        fixed = _fixed_bits(shape, length)
        varying = np.flatnonzero(changes.max(axis=1))
        differs = np.zeros(len(rows), np.uint8)
        for column in varying[fixed[varying] != 0]:
            differs |= changes[column] & fixed[column]
        same = differs == 0

        if shape.restarts or np.count_nonzero(same) < _MIN_ROWS:
            left.append(rows[same])
            misses += 1
        else:
            keep = slice(None) if same.all() else same
            _check_crcs(matrix[keep], changes[:, keep], varying, payload)
            pieces += _pieces(shape, matrix[keep][:, HEADER_SIZE:], offsets[rows[keep]], varying)
        rows, matrix = rows[~same], matrix[~same]
    return np.concatenate([*left, rows])


def _fixed_bits(shape: EventIndex, length: int) -> Array:
    """For each byte of a record's header and payload, the bits that make up its shape."""
    fixed = np.full(HEADER_SIZE + length, 0xFF, np.uint8)
    payload = fixed[HEADER_SIZE:]
    for at in (shape.wall_time_at, *(at for e in shape.entries for at in (e.tag_at, e.number_at))):
        payload[at.start : at.stop] = 0
    payload[shape.step_at.start : shape.step_at.stop] = 0x80
    return fixed


@functools.lru_cache(maxsize=None)
def _crc_effects() -> Array:
    """How flipped bits change a CRC, which is linear: by distance from the end, then by byte."""
    table = np.array(crc.byte_table(), np.uint32)
    effects = [table]
    for _ in range(_MAX_LENGTH_FOR_COLUMN_CRC):
        effects.append(table[effects[-1] & 0xFF] ^ effects[-1] >> 8)
    return effects


def _check_crcs(matrix: Array, changes: Array, varying: Array, first_payload: bytes) -> None:
    if len(first_payload) > _MAX_LENGTH_FOR_COLUMN_CRC:
        payloads = np.ascontiguousarray(matrix[:, HEADER_SIZE:-4]).view(f"V{len(first_payload)}")
        crcs = np.array([crc.crc32c(bytes(row)) for row in payloads.ravel().tolist()], np.uint32)
    else:
        crcs = np.full(len(matrix), crc.crc32c(first_payload), np.uint32)
        for column in varying[varying >= HEADER_SIZE]:
            crcs ^= _crc_effects()[len(changes) - 1 - column].take(changes[column])
    masked = (crcs >> 15 | crcs << 17) + np.uint32(crc.MASK_OFFSET)
    if (masked != _column(matrix, range(matrix.shape[1] - 4, matrix.shape[1]), "<u4")).any():
        raise DamagedFileError


def _column(matrix: Array, at: range, dtype: str) -> Array:
    """The numbers that lie at one place in every row, without a copy where numpy allows."""
    part = matrix[:, at.start : at.stop]
    try:
        return part.view(dtype)[:, 0]
    except ValueError:  # before numpy 1.23
        return np.ascontiguousarray(part).view(dtype)[:, 0]


def _floats(payloads: Array, at: range, otherwise: float) -> Array:
    if not at:
        return np.full(len(payloads), otherwise)
    with np.errstate(invalid="ignore"):  # signalling NaNs
        return _column(payloads, at, f"<f{len(at)}").astype(np.float64)


def _pieces(shape: EventIndex, payloads: Array, offsets: Array, varying: Array) -> Iterator[Piece]:
    wall_times = _floats(payloads, shape.wall_time_at, 0.0)
    steps = np.zeros(len(payloads), np.int64)
    for index, column in enumerate(shape.step_at):
        steps |= (payloads[:, column] & 0x7F).astype(np.int64) << 7 * index
    varying_columns = set((varying - HEADER_SIZE).tolist())
    for entry in shape.entries:
        columns = offsets + entry.at.start, steps, _floats(payloads, entry.number_at, entry.number)
        tag_columns = sorted(varying_columns.intersection(entry.tag_at))
        for tag, rows in _by_tag(entry, payloads, tag_columns):
            yield (tag, entry.kind, *(column[rows] for column in (*columns, wall_times)))


def _by_tag(entry: Entry, payloads: Array, columns: List[int]) -> Iterator[Tuple[str, Array]]:
    """Split the rows by the bytes of their tag, of which only `columns` can differ."""
    if not columns:
        yield entry.tag, slice(None)
        return
    keys, limit = np.zeros(len(payloads), np.int64), 1
    for column in columns:
        if limit > 2**54:
            keys = np.unique(keys, return_inverse=True)[1]
            limit = len(keys)
        # Number the bytes that occur, so that the keys stay small and sort in linear time.
        characters = payloads[:, column]
        ranks = np.cumsum(np.bincount(characters, minlength=256) > 0)
        keys, limit = keys * ranks[-1] + (ranks - 1).take(characters), limit * int(ranks[-1])
    for _, rows in _groups(keys.astype(np.uint16) if limit <= 2**16 else keys):
        tag = payloads[rows[0], entry.tag_at.start : entry.tag_at.stop].tobytes()
        yield proto.decode_text(tag), rows
