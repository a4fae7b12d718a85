"""Prepares a table's row for `SummaryWriter.log`. Values that it would refuse become text."""

from typing import Any, Mapping

from ..tables import cells
from ..tables.plain import to_json
from ..values import NUMBER_TYPES
from .row import flatten


def for_tensorboard(row: Mapping[str, Any]) -> Mapping[str, Any]:
    """Flatten a row of plain values, and convert those that `SummaryWriter.log` would refuse."""
    try:
        row = flatten(row)
    except ValueError:  # The row has both "a/b" and {"a": {"b": ...}}.
        row = {key: to_json(v) if isinstance(v, dict) else v for key, v in row.items()}
    return {key: _showable(value) for key, value in row.items()}


def _showable(value: Any) -> Any:
    """A plain value as a number, an array of numbers, or text."""
    if isinstance(value, str):
        return float(value) if cells.spells_number(value) else value
    if not isinstance(value, list):
        return value
    try:
        import numpy as np

        array = np.array(value, dtype=object)
        if NUMBER_TYPES.keys() >= set(map(type, array.flat)):
            return array.astype(float)
    except (ImportError, ValueError, OverflowError):
        pass
    return to_json(value)
