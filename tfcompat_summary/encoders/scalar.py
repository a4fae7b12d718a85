"""Scalars, always as `simple_value`: the only form that every TensorBoard and reader sees."""

import math
import struct
from typing import Any, Iterable, List, Sequence

from ..errors import WarnOnce
from ..values import to_float
from ..wire import fields, proto
from .value import Value, metadata, summary_entry

KIND = "scalar"

_ZERO = proto.float32(fields.Value.SIMPLE_VALUE, 0.0)


def encode(
    tag: str, value: Any, warn: WarnOnce, display_name: str = "", description: str = ""
) -> Value:
    number = to_float(tag, value)
    try:
        content = proto.float32(fields.Value.SIMPLE_VALUE, number)
    except OverflowError:
        warn(f"tag {tag!r}: a value beyond the range of float32 is stored as infinity")
        content = proto.float32(fields.Value.SIMPLE_VALUE, math.copysign(math.inf, number))
    if display_name or description:
        content += metadata("scalars", display_name=display_name, description=description)
    return Value(tag, KIND, content)


# The fast path. Events for the same tags differ only in their floats, so all the rest is
# encoded once. The tests check that both templates give the same bytes as `encode`.

PACK_ERRORS = (OverflowError, struct.error)  # A number beyond float32 needs `encode`.


def template(tag: str) -> bytes:
    """The content of an Event with one scalar, up to the float that ends it."""
    return proto.nested(fields.Event.SUMMARY, summary_entry(tag, _ZERO))[:-4]


class RowTemplate:
    """The content of an Event with one scalar for each of `tags`."""

    def __init__(self, tags: Sequence[str]) -> None:
        entries = [summary_entry(tag, _ZERO) for tag in tags]
        size = proto.varint(sum(map(len, entries)))
        entries[0] = proto.key(fields.Event.SUMMARY, proto.DELIMITED) + size + entries[0]
        self._pack = struct.Struct("<" + "".join(f"{len(e) - 4}sf" for e in entries)).pack
        self._parts: List[Any] = [part for entry in entries for part in (entry[:-4], 0.0)]

    def fill(self, numbers: Iterable[Any]) -> bytes:
        parts = self._parts[:]
        parts[1::2] = numbers
        return self._pack(*parts)
