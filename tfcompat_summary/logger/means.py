"""The running means of `logkv_mean`."""

import math
import sys
from typing import Any, NamedTuple

from ..values import Array, to_float, to_real_array


class Sample(NamedTuple):
    value: Any
    """A float, or an array of them."""
    weight: Any
    """1, or for a masked array 1 or 0 for each item."""


def sample(key: str, value: Any) -> Sample:
    is_vector = isinstance(value, (list, tuple)) or any(n != 1 for n in getattr(value, "shape", ()))
    number: Any = to_real_array(key, value).astype(float) if is_vector else to_float(key, value)
    if not _has_mask(value):
        return Sample(number, 1)
    mask = _mask(value)
    if not is_vector:
        return Sample(number, 1 - mask.item())
    number[mask] = math.nan
    return Sample(number, 1 - mask)


def joined(mean: Any, count: Any, new: Sample) -> Any:
    """The mean of `count` earlier values and a new one. An item that has had none is NaN."""
    total = count + new.weight
    if isinstance(total, int):
        return mean * (count / total) + new.value / total if count else new.value
    import numpy as np

    with np.errstate(all="ignore"):
        both = mean * (count / total) + new.value / total
    return np.where(count == 0, new.value, np.where(new.weight, both, mean))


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
