"""Histograms, as the HistogramProto that every TensorBoard reads."""

import math
from typing import Any, Optional, Sequence, Tuple

from ..errors import WarnOnce, describe
from ..values import Array, to_float, to_real_array
from ..wire import fields, proto
from ..wire.fields import HistogramProto
from .value import Value

KIND = "histogram"

_SORT_UP_TO = 20_000  # With more values, counting by bits is faster than sorting.


def encode(
    tag: str, values: Any, warn: WarnOnce, bins: Any = "tensorflow", max_bins: Optional[int] = None
) -> Value:
    import numpy as np

    if max_bins is not None and max_bins < 1:
        raise ValueError(f"tag {tag!r}: max_bins must be at least 1, but is {max_bins}")
    data, low, high = _finite(tag, values, warn)
    if not data.size:
        return from_buckets(tag, statistics=[0.0] * 5, limits=[0.0], counts=[0.0])

    with np.errstate(all="ignore"):  # A diverged model's squares overflow, which is no error.
        counts, edges = _count(tag, data, bins)
        wide = data.astype(np.float64, copy=False)
        statistics = (low, high, data.size, wide.sum(), np.einsum("i,i", wide, wide))
    if counts.sum() < data.size:
        warn(f"tag {tag!r}: values outside the given bins are left out of the histogram")
    counts, edges = _trim(counts, edges, max_bins)
    # Only right edges are stored, so an empty bucket in front marks the left one.
    return from_buckets(tag, statistics, edges.tolist(), [0, *counts.tolist()])


def encode_raw(tag: str, statistics: Sequence[Any], limits: Any, counts: Any) -> Value:
    """As `from_buckets`, for the values of any framework."""
    limits = to_real_array(tag, limits)
    counts = to_real_array(tag, counts)
    if limits.ndim != 1 or limits.shape != counts.shape:
        raise ValueError(
            f"tag {tag!r}: each bucket has one limit and one count, "
            f"but the shapes are {limits.shape} and {counts.shape}"
        )
    numbers = [to_float(tag, number) for number in statistics]
    return from_buckets(tag, numbers, limits.tolist(), counts.tolist())


def from_buckets(
    tag: str, statistics: Sequence[float], limits: Sequence[float], counts: Sequence[float]
) -> Value:
    """`statistics` are the minimum, maximum, count, sum and sum of squares."""
    statistic_fields = range(HistogramProto.MIN, HistogramProto.SUM_SQUARES + 1)
    message = b"".join(map(proto.double, statistic_fields, statistics))
    message += proto.doubles(HistogramProto.BUCKET_LIMIT, limits)
    message += proto.doubles(HistogramProto.BUCKET, counts)
    return Value(tag, KIND, proto.nested(fields.Value.HISTO, message))


def _finite(tag: str, values: Any, warn: WarnOnce) -> Tuple[Array, float, float]:
    """The finite values as a vector of float32 or float64, with the least and the greatest."""
    import numpy as np

    array = to_real_array(tag, values)
    with np.errstate(all="ignore"):
        data = array.astype(np.float32 if array.dtype == np.float32 else np.float64, copy=False)
        data = data.ravel()
        low, high = (float(data.min()), float(data.max())) if data.size else (0.0, 0.0)
    if math.isfinite(low) and math.isfinite(high):
        return data, low, high
    warn(f"tag {tag!r}: NaN and infinite values are left out of the histogram")
    return _finite(tag, data[np.isfinite(data)], warn)


def _count(tag: str, data: Array, bins: Any) -> Tuple[Array, Array]:
    import numpy as np

    from . import buckets

    if bins is None or (isinstance(bins, str) and bins == "tensorflow"):
        count = buckets.count_by_bits if data.size > _SORT_UP_TO else buckets.count_by_sorting
        return count(data), buckets.edges()
    try:
        return np.histogram(data.astype(np.float64, copy=False), bins)
    except (TypeError, ValueError, IndexError) as error:
        raise ValueError(f"tag {tag!r}: cannot use bins={bins!r} ({describe(error)})") from error


def _trim(counts: Array, edges: Array, max_bins: Optional[int]) -> Tuple[Array, Array]:
    """Drop the empty buckets at both ends, then join neighbours down to `max_bins`."""
    import numpy as np

    used = counts.nonzero()[0]
    start, stop = (used[0], used[-1] + 1) if used.size else (0, 1)
    stride = -((start - stop) // max_bins) if max_bins else 1  # The division rounds up.
    starts = np.arange(start, stop, stride)
    return np.add.reduceat(counts[:stop], starts), np.append(edges[starts], edges[stop])
