"""TensorFlow's histogram buckets, and two ways to count floats into them."""

import functools
import sys
from typing import Tuple

import numpy as np

from ..values import Array

_CHUNK = 2**15  # Counting this many values at a time keeps the temporaries in the cache.


@functools.lru_cache(maxsize=None)
def edges() -> Array:
    """Each bucket is a tenth wider than the last, outward from zero."""
    positive = []
    edge = 1e-12
    while edge < 1e20:
        positive.append(edge)
        edge *= 1.1
    positive.append(sys.float_info.max)
    return np.array([*(-edge for edge in reversed(positive)), 0.0, *positive])


def count_by_sorting(data: Array) -> Array:
    starts = np.sort(data).astype(np.float64, copy=False).searchsorted(edges()[:-1])
    return np.diff(np.append(starts, data.size))


def count_by_bits(data: Array) -> Array:
    """The fast path for large arrays, with exactly the result of `count_by_sorting`.

    Floats that share their top 16 bits lie within 7% of each other, so at most one edge
    falls among them. One addition, looked up by those bits, then carries into the next
    class for just the floats beyond that edge.
    """
    addends, bucket_of_class = _tables(data.itemsize)
    bits = data.view(addends.dtype)
    shift = addends.dtype.type(8 * data.itemsize - 16)
    counts = np.zeros(len(bucket_of_class), np.intp)
    for start in range(0, data.size, _CHUNK):
        chunk = bits[start : start + _CHUNK]
        classes = addends.take((chunk >> shift).astype(np.intp), mode="wrap")
        classes += chunk
        classes >>= shift
        counts += np.bincount(classes.astype(np.intp), minlength=len(counts))
    return np.bincount(bucket_of_class, counts, len(edges()) - 1).astype(np.intp)


@functools.lru_cache(maxsize=None)
def _tables(width: int) -> Tuple[Array, Array]:
    """The addend for each 16 top bits, and the bucket of each class (a range of bit patterns)."""
    real = np.dtype(f"f{width}").type
    uint = np.dtype(f"u{width}").type
    shift = uint(8 * width - 16)
    inner = edges()[1:-1]
    rounded = inner.astype(real)
    rounded = np.where(rounded < inner, np.nextafter(rounded, real(np.inf)), rounded)
    # Negative floats grow downward with their bits, and -0.0 belongs with +0.0.
    minus_zero = np.array([-0.0], real).view(uint)
    bits = rounded.view(uint) + (inner < 0).astype(uint)
    starts = np.sort(np.concatenate([bits, minus_zero, minus_zero + uint(1)]))

    cells = np.arange(2**16, dtype=uint) << shift
    first_class = starts.searchsorted(cells, "right") - 1
    following = starts[np.minimum(first_class + 1, len(starts) - 1)]
    has_edge = (following > cells) & (following >> shift == cells >> shift)
    carry = np.where(has_edge, (uint(1) << shift) - (following - cells), uint(0))
    addends = (first_class.astype(uint) << shift) - cells + carry
    return addends, edges().searchsorted(starts.view(real).astype(np.float64), "right") - 1
