"""A run's hyperparameters.

Only the session's start is written. Without an experiment record, TensorBoard shows the
union of all runs' keys, and takes each run's scalars for its metrics.
"""

import math
import time
from typing import Any, Dict, Union

from ..wire import dtypes, event, proto
from . import config, config_tables, row
from .value import Value, metadata

KIND = "hparams"
TAG = "_hparams_/session_start_info"

Flat = Dict[str, Union[bool, int, float, str]]

_UNUSED_TENSOR = proto.nested(
    event.TENSOR,
    proto.integer(dtypes.DTYPE, dtypes.FLOAT)
    + proto.nested(dtypes.SHAPE, b"")
    + proto.nested(dtypes.CONTENT, bytes(4)),
)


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
    start = b"".join(
        proto.nested(1, proto.string(1, name) + proto.nested(2, _protobuf_value(value)))
        for name, value in flat.items()
    )
    content = proto.nested(3, start + proto.double(5, time.time()))
    return Value(TAG, KIND, _UNUSED_TENSOR + metadata("hparams", content))


def _protobuf_value(value: Union[bool, int, float, str]) -> bytes:
    if isinstance(value, bool):
        return proto.integer(4, value)
    return proto.string(3, value) if isinstance(value, str) else proto.double(2, value)
