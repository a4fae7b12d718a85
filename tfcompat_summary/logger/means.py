"""The values of `logkv_mean`, of which masked ones are left out."""

import math
import sys
from typing import Any, Tuple

from ..values import NUMBER_TYPES, Array, to_float, to_real_array


def weighted(key: str, value: Any) -> Tuple[Any, Any]:
    """A float or an array, and its weight: 1, or for a masked array 1 or 0 for each item.

    The number is None if there is nothing to count.
    """
    if type(value) in NUMBER_TYPES:
        return to_float(key, value), 1
    if not isinstance(value, (list, tuple)) and all(n == 1 for n in getattr(value, "shape", ())):
        is_missing = value is None or (_has_mask(value) and _mask(value).all())
        return None if is_missing else to_float(key, value), 1
    array = to_real_array(key, value).astype(float)
    if not _has_mask(value):
        return array, 1
    mask = _mask(value)
    array[mask] = math.nan
    return array, 1 - mask


def join_by_item(mean: Array, counts: Any, new: Array, weights: Any) -> Array:
    """The means of earlier values and new ones. An item that has had none is NaN."""
    import numpy as np

    totals = np.maximum(counts + weights, 1)
    with np.errstate(all="ignore"):
        both = mean * (counts / totals) + new / totals
    return np.where(counts == 0, new, np.where(weights, both, mean))


def _has_mask(value: Any) -> bool:
    masked_array = getattr(sys.modules.get("numpy.ma"), "MaskedArray", None)
    if masked_array is not None and isinstance(value, (list, tuple)):
        return any(map(_has_mask, value))
    return isinstance(value, masked_array or ())


def _mask(value: Any) -> Array:
    import numpy as np

    if isinstance(value, (list, tuple)):
        return np.array(list(map(_mask, value)))
    return np.ma.getmaskarray(value)
