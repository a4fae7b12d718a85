"""Prepares numbers for the tables and the JSON that commands write."""

import json
import math
from typing import Any

from ...values import Array


def for_json(value: Any) -> Any:
    """Turn NaN and infinity, which JSON lacks, into strings, as TensorBoard's own API does."""
    return json.dumps(value) if isinstance(value, float) and not math.isfinite(value) else value


def shortest(values: Array) -> Array:
    """Round each value to the fewest digits that give the same float32, so that 0.1 prints as 0.1.

    If any value is not a float32, all are returned unchanged.
    """
    import numpy as np

    with np.errstate(all="ignore"):
        narrow = values.astype(np.float32)
        if not ((narrow == values) | np.isnan(values)).all():
            return values
        is_whole = (values == np.rint(values)) & (np.abs(values) < 2**53)  # These are not rounded.
        # Powers of ten are exact up to 1e22, so dividing by one adds no error.
        decimals = 8 - np.floor(np.log10(np.abs(values)))
        is_usual = (decimals >= 3) & (decimals <= 22)
        scales = np.array([float(10**n) for n in range(23)])
        result = values
        decimals = np.where(is_usual, decimals, 3).astype(int)
        # Try nine digits, which always suffice, down to six. A shorter number then ends in zeros.
        for fewer in range(4):
            scale = scales[decimals - fewer]
            rounded = np.rint(values * scale) / scale
            result = np.where(rounded.astype(np.float32) == narrow, rounded, result)
    # Very large and very small numbers take the slow way, through their text.
    others = ~is_usual & ~is_whole
    result[others] = narrow[others].astype("S20").astype(np.float64)
    return np.where(is_whole, values, result)
