"""Means: of the values that `logkv_mean` gets, and of the rows of all MPI ranks."""

import math
import sys
from typing import Any, Dict, Iterable, List, Mapping, Tuple

from ..errors import WarnOnce
from ..tables import cells
from ..tables.plain import plain_row
from ..values import NUMBER_TYPES, Array, to_float, to_real_array

Weighted = Tuple[Any, int]

_warn = WarnOnce()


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
    """Update each item's mean with a new value. An item that has had no value yet is NaN."""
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


def over_ranks(comm: Any, row: Dict[Any, Any], counts: Mapping[Any, int]) -> Dict[Any, Any]:
    """On rank 0, each key's mean over the ranks that have it; elsewhere, the rank's own row.

    A value from `logkv_mean` weighs as much as the values that went into it. Vectors and
    mappings are averaged item by item. A value that has no mean is taken from the lowest rank.
    """
    plain = zip(row, plain_row(row).values())  # Tensors may not survive pickling.
    gathered = comm.gather({key: (value, counts.get(key) or 1) for key, value in plain}, root=0)
    if gathered is None:
        return row
    by_key = _grouped(item for rank_row in gathered for item in rank_row.items())
    return {key: _mean(str(key), entries) for key, entries in by_key.items()}


def _grouped(items: Iterable[Tuple[Any, Weighted]]) -> Dict[Any, List[Weighted]]:
    groups: Dict[Any, List[Weighted]] = {}
    for key, entry in items:
        groups.setdefault(key, []).append(entry)
    return groups


def _mean(key: str, entries: List[Weighted]) -> Any:
    # Another rank may send a numpy type that is not in this one's NUMBER_TYPES yet.
    entries = [(plain_row({"": x})[""], count) for x, count in entries if x is not None]
    if not entries:
        return None
    values, counts = zip(*entries)
    first = values[0]
    if all(value == first for value in values):  # This keeps a counter a whole number.
        return first
    if all(isinstance(value, dict) for value in values):
        groups = _grouped((name, (x, count)) for row, count in entries for name, x in row.items())
        return {name: _mean(key, group) for name, group in groups.items()}
    if all(isinstance(value, list) for value in values) and len(set(map(len, values))) == 1:
        return [_mean(key, list(zip(items, counts))) for items in zip(*values)]
    if all(map(_is_number, values)):
        numbers = [float(x) if isinstance(x, str) else to_float(key, x) for x in values]
        return sum(number * count for number, count in zip(numbers, counts)) / sum(counts)
    _warn(f"key {key!r}: the ranks' values differ and have no mean, so the lowest rank's is kept")
    return first


def _is_number(value: Any) -> bool:
    return cells.spells_number(value) if isinstance(value, str) else type(value) in NUMBER_TYPES
