"""A row of `log`: each value becomes the kind that suits it."""

from typing import Any, Dict, List, Mapping

from ..errors import WarnOnce
from ..tables import rows
from ..values import MAX_DEPTH, NUMBER_TYPES, check_tag, to_array
from . import histogram, scalar, text
from .value import Value, refusal


def flatten(row: Mapping[Any, Any]) -> Dict[str, Any]:
    """Nested mappings as one, with tags like `eval/acc`, and without the Nones."""
    flat: Dict[str, Any] = {}
    for path, value in rows.leaves(row):
        tag = check_tag(rows.joined(path))
        if type(value) not in NUMBER_TYPES and isinstance(value, Mapping):
            raise refusal(str(path[0]), f"cyclic, or nested deeper than {MAX_DEPTH} levels")
        if tag in flat:
            raise refusal(tag, "the row holds it twice")
        flat[tag] = value
    return flat


def encode(flat: Mapping[str, Any], warn: WarnOnce) -> List[Value]:
    return [encode_one(tag, value, warn) for tag, value in flat.items()]


def encode_one(tag: str, value: Any, warn: WarnOnce) -> Value:
    if isinstance(value, (str, bytes)):
        return text.encode(tag, value)
    if type(value) in NUMBER_TYPES:
        return scalar.encode(tag, value, warn)
    if isinstance(value, (list, tuple)) or hasattr(value, "shape"):
        array = to_array(tag, value)
        if array.size and isinstance(array.flat[0], (str, bytes)):
            return text.encode(tag, array)
        if array.size != 1:
            return histogram.encode(tag, array, warn)
    return scalar.encode(tag, value, warn)
