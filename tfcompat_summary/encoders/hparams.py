"""A run's hyperparameters.

No experiment record is written. Without one, TensorBoard shows the union of all runs' keys,
and takes each run's scalars for its metrics.
"""

import math
import time
from typing import Any, Dict, Union

from ..wire import dtypes, fields, proto
from ..wire.fields import HparamsEntry, HParamsPluginData, ProtobufValue, SessionStartInfo
from . import config, config_tables, row, tensor
from .value import Value, metadata

KIND = "hparams"
TAG = "_hparams_/session_start_info"

Simple = Union[None, bool, int, float, str]
Flat = Dict[str, Simple]

_UNUSED_TENSOR = tensor.of_packed(dtypes.FLOAT, (), bytes(4))


def _record(tag: str, field: int, content: bytes) -> Value:
    return Value(tag, KIND, _UNUSED_TENSOR + metadata("hparams", proto.nested(field, content)))


# The table lists only sessions with a status from 0 to 3. This record hides one by giving it 100.
UNLISTED = _record(
    "_hparams_/session_end_info",
    HParamsPluginData.SESSION_END_INFO,
    proto.integer(fields.SessionEndInfo.STATUS, 100),
)


def flatten(hparams: Any) -> Flat:
    """Names like `optimizer/lr`, with None, bools, numbers and text for values."""

    def simple(value: Any) -> Any:
        if isinstance(value, dict) and value:
            return {key: simple(item) for key, item in value.items()}
        exact = isinstance(value, int) and abs(value) <= 2**53  # A long seed would be rounded.
        is_simple = exact or value is None or isinstance(value, float)
        # Each value is wrapped in a list, because `row.flatten` would drop a bare None.
        return [value if is_simple else config_tables.show(value)]

    tree = {key: simple(value) for key, value in config.to_tree("hparams", hparams).items()}
    return {name: value for name, (value,) in row.flatten(tree).items()}


def identity(flat: Flat) -> str:
    """A key for comparing sets. It stays the same when a set is read back, from any release."""

    def normal(value: Simple) -> Simple:
        if not _can_show(value):
            return config_tables.show(value)
        return value if isinstance(value, (bool, str)) else float(value or 0)

    return ascii(sorted((name, normal(value)) for name, value in flat.items()))


def encode(flat: Flat) -> Value:
    start = bytearray()
    for name, value in flat.items():
        entry = proto.string(HparamsEntry.KEY, name)
        entry += proto.nested(HparamsEntry.VALUE, _protobuf_value(value))
        field = SessionStartInfo.HPARAMS if _can_show(value) else SessionStartInfo.UNSHOWN_HPARAMS
        start += proto.nested(field, entry)
    start += proto.double(SessionStartInfo.START_TIME_SECS, time.time())
    return _record(TAG, HParamsPluginData.SESSION_START_INFO, bytes(start))


def _can_show(value: Simple) -> bool:
    """TensorBoard's page fails on None and NaN. As text, they would hide the runs with numbers."""
    return math.isfinite(value) if isinstance(value, float) else value is not None


def _protobuf_value(value: Simple) -> bytes:
    if value is None:
        return proto.integer(ProtobufValue.NULL_VALUE, 0)
    if isinstance(value, bool):
        return proto.integer(ProtobufValue.BOOL_VALUE, value)
    if isinstance(value, str):
        return proto.string(ProtobufValue.STRING_VALUE, value)
    return proto.double(ProtobufValue.NUMBER_VALUE, value)
