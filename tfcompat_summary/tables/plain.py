"""Logged values as data that a table can hold: numbers, text, None, lists and dicts."""

import json
from typing import Any, Dict, Mapping

from ..errors import warn
from ..values import (
    MAX_DEPTH,
    NUMBER_TYPES,
    NumberRow,
    SymbolicValueError,
    to_array,
    to_float,
    to_number,
    to_text,
)
from .rows import joined, unique_key


def plain_row(row: Mapping[Any, Any]) -> Mapping[str, Any]:
    """The row with text keys and plain values. A row of only numbers becomes a NumberRow."""
    if type(row) is NumberRow:
        return row
    return NumberRow(row) if is_number_row(row) else _plain_mapping(row, depth=0)


def is_number_row(row: Mapping[Any, Any]) -> bool:
    return NUMBER_TYPES.keys() >= {*map(type, row.values())} and {*map(type, row)} <= {str}


def _plain_mapping(row: Mapping[Any, Any], depth: int) -> Dict[str, Any]:
    result: Dict[str, Any] = {}
    for key, value in row.items():
        name = unique_key(_storable(joined((key,))), result)  # 1 and "1" are two keys.
        try:
            result[name] = _plain(name, value, depth)
        except RecursionError:
            if depth:
                raise
            result[name] = _storable(str(value))
    return result


def _plain(key: str, value: Any, depth: int) -> Any:
    if value is None or type(value) in NUMBER_TYPES:
        return value
    if isinstance(value, (str, bytes)):
        return _storable(to_text(key, value))
    if depth > MAX_DEPTH:
        raise RecursionError
    if isinstance(value, Mapping):
        return _plain_mapping(value, depth + 1)
    if isinstance(value, (list, tuple)):
        return [_plain(key, item, depth + 1) for item in value]
    try:
        if hasattr(value, "shape"):
            array = to_array(key, value)
            if array.size != 1 or array.dtype.kind not in "biuf":
                return _plain(key, array.tolist(), depth + 1)
            # Keep numpy's scalar, because a float32 prints shorter than the float it widens to.
            value = array.flat[0]
        number = to_number(key, value)
        if type(value) in NUMBER_TYPES:
            return value
        return int(number) if isinstance(number, int) else to_float(key, number)
    except (TypeError, ValueError) as error:
        if isinstance(error, SymbolicValueError):
            warn(f"{error}; the logger writes only its description")
        return _storable(str(value))


def _storable(text: str) -> str:
    """`text` with lone surrogates as escapes, because UTF-8 cannot hold them."""
    return str.encode(text, "utf-8", "backslashreplace").decode()


def to_json(value: Any) -> str:
    """A plain value as JSON, with NaN and Infinity as Python spells them."""
    return json.dumps(value, default=lambda number: NUMBER_TYPES[type(number)](number))
