"""A PNG encoder for 8-bit pixels, quicker than Pillow's and with no need of it."""

import struct
import zlib
from typing import Any, Callable, Dict

from ..values import Array

_COLOUR_TYPES = {1: 0, 2: 4, 3: 2, 4: 6}  # PNG's colour type for each number of channels.
_SAMPLE_ROWS = 16
_BAND_BYTES = 25_000


def _paeth(left: Array, up: Array, corner: Array) -> Array:
    import numpy as np

    along = up.astype(np.int16) - corner
    down = left.astype(np.int16) - corner
    off_left = np.abs(along)
    off_up = np.abs(down)
    off_corner = np.abs(along + down)
    # This uses arithmetic because np.where is several times slower on masks without a pattern.
    other = corner + (up - corner) * (off_up <= off_corner)
    return other + (left - other) * ((off_left <= off_up) & (off_left <= off_corner))


# PNG's filters by number: each guesses a byte from its left, upper and upper left neighbours.
_FILTERS: Dict[int, Callable[[Array, Array, Array], Array]] = {
    2: lambda left, up, corner: up,
    1: lambda left, up, corner: left,
    3: lambda left, up, corner: (left & up) + ((left ^ up) >> 1),
    4: _paeth,
}


def encode(pixels: Array) -> bytes:
    """`pixels` is a uint8 array of height, width and 1 to 4 channels."""
    height, width, channels = pixels.shape
    head = struct.pack(">IIBBBBB", width, height, 8, _COLOUR_TYPES[channels], 0, 0, 0)
    chunks = (b"IHDR" + head, b"IDAT" + _compress(_filter(pixels)), b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )


def _filter(pixels: Array) -> Array:
    """The rows as differences from one filter's guess, chosen on a sample of them."""
    import numpy as np

    height, width, channels = pixels.shape
    padded = np.zeros((height + 1, (width + 1) * channels), np.uint8)
    rows = padded[1:, channels:]
    rows[...] = pixels.reshape(height, -1)
    neighbours = padded[1:, :-channels], padded[:-1, channels:], padded[:-1, :-channels]
    sample = slice(None, None, height // _SAMPLE_ROWS | 1)  # Odd strides do not align with tiles.

    def bits(number: int) -> float:
        errors = rows[sample] - _FILTERS[number](*(side[sample] for side in neighbours))
        counts = np.bincount(errors.ravel())
        counts = counts[counts > 0]
        return float(-(counts * np.log2(counts / errors.size)).sum())

    # Ties go to the cheaper filter, and the slow Paeth filter must be 2% better to be chosen.
    best = min(_FILTERS, key=lambda number: bits(number) * (1.02 if number == 4 else 1))
    result = np.empty((height, 1 + width * channels), np.uint8)
    result[:, 0] = best
    # Work in bands, because large temporaries cost more in page faults than in arithmetic.
    stride = max(_BAND_BYTES // rows.shape[1], 1)
    for band in (slice(top, top + stride) for top in range(0, height, stride)):
        guess = _FILTERS[best](*(side[band] for side in neighbours))
        np.subtract(rows[band], guess, out=result[band, 1:])
    return result


def _compress(rows: Array) -> bytes:
    """Searching for repeats takes most of zlib's time, and helps only drawings and patterns."""

    def deflate(data: Any, strategy: int = zlib.Z_DEFAULT_STRATEGY, level: int = 6) -> bytes:
        compressor = zlib.compressobj(level, zlib.DEFLATED, 15, 8, strategy)
        return compressor.compress(data) + compressor.flush()

    run_lengths = 3  # zlib.Z_RLE, which Python 3.6 lacks
    bands = [rows[len(rows) * n // 4 :][: max(len(rows) // 64, 2)] for n in (1, 2, 3)]
    sample = b"".join(band.tobytes() for band in bands)
    quick = len(deflate(sample, run_lengths))
    searched = len(deflate(sample, level=1))
    # Noise is stored uncompressed. Many zeros would reveal a flat area that the sample missed.
    if min(quick, searched) >= len(sample) and (rows == 0).sum() < rows.size // 100:
        return deflate(rows, level=0)
    if searched < len(sample) // 16:  # It repeats a lot, like a drawing.
        return deflate(rows)
    result = deflate(rows, run_lengths)
    if len(result) > rows.size // 4 and searched > 0.9 * quick:  # It is like a photo.
        return result
    return min(result, deflate(rows), key=len)
