"""One row out of the rows of all MPI ranks."""

from typing import Any, Dict, List, Mapping, Tuple

from ..tables.plain import plain_row
from ..values import NUMBER_TYPES


def over_ranks(comm: Any, row: Dict[Any, Any], counts: Mapping[Any, int]) -> Dict[Any, Any]:
    """On rank 0, each key's mean over the ranks that have it; elsewhere, the rank's own row.

    A value from `logkv_mean` weighs as much as the values that went into it. What cannot
    be averaged is taken from the lowest rank.
    """
    plain = zip(row, plain_row(row).values())  # Tensors may not survive pickling.
    gathered = comm.gather({key: (value, counts.get(key) or 1) for key, value in plain}, root=0)
    if gathered is None:
        return row
    by_key: Dict[Any, List[Tuple[Any, int]]] = {}
    for rank_row in gathered:
        for key, entry in rank_row.items():
            by_key.setdefault(key, []).append(entry)
    return {key: _mean(entries) for key, entries in by_key.items()}


def _mean(entries: List[Tuple[Any, int]]) -> Any:
    # Another rank may send a numpy type that this one has not met yet.
    values = plain_row(dict(enumerate(value for value, _ in entries))).values()
    numbers = [(float(v), n) for v, (_, n) in zip(values, entries) if type(v) in NUMBER_TYPES]
    if not numbers:
        return next((value for value in values if value is not None), None)
    return sum(value * count for value, count in numbers) / sum(count for _, count in numbers)
