"""A run's hyperparameters.

Only the session's start is written. Without an experiment record, TensorBoard shows the
union of all runs' keys, and takes each run's scalars for its metrics.
"""

import math
import time
from typing import Any, Dict, Union

from ..wire import dtypes, proto
from ..wire.fields import HparamsEntry, HParamsPluginData, ProtobufValue, SessionStartInfo
from . import config, config_tables, row, tensor
from .value import Value, metadata

KIND = "hparams"
TAG = "_hparams_/session_start_info"

Flat = Dict[str, Union[bool, int, float, str]]

_UNUSED_TENSOR = tensor.of_packed(dtypes.FLOAT, (), bytes(4))


def flatten(hparams: Any) -> Flat:
    """Names like `optimizer/lr`, with the values that TensorBoard has: bools, numbers, text."""

    def simple(value: Any) -> Any:
        if isinstance(value, dict) and value:
            return {key: simple(item) for key, item in value.items()}
        # TensorBoard's page cannot parse a NaN, and would round a long seed.
        exact = isinstance(value, int) and abs(value) <= 2**53
        finite = isinstance(value, float) and math.isfinite(value)
        return value if exact or finite else config_tables.show(value)

    return row.flatten({key: simple(x) for key, x in config.to_tree("hparams", hparams).items()})


def encode(flat: Flat) -> Value:
    start = bytearray()
    for name, value in flat.items():
        entry = proto.string(HparamsEntry.KEY, name)
        entry += proto.nested(HparamsEntry.VALUE, _protobuf_value(value))
        start += proto.nested(SessionStartInfo.HPARAMS, entry)
    start += proto.double(SessionStartInfo.START_TIME_SECS, time.time())
    content = proto.nested(HParamsPluginData.SESSION_START_INFO, bytes(start))
    return Value(TAG, KIND, _UNUSED_TENSOR + metadata("hparams", content))


def _protobuf_value(value: Union[bool, int, float, str]) -> bytes:
    if isinstance(value, bool):
        return proto.integer(ProtobufValue.BOOL_VALUE, value)
    if isinstance(value, str):
        return proto.string(ProtobufValue.STRING_VALUE, value)
    return proto.double(ProtobufValue.NUMBER_VALUE, value)
