"""The TensorProto message, in which newer kinds carry their data."""

from typing import Sequence

from ..wire import proto
from ..wire.event import TENSOR

_DT_STRING = 7


def _tensor(dtype: int, shape: Sequence[int], data: bytes) -> bytes:
    dims = b"".join(proto.nested(2, proto.integer(1, size)) for size in shape)
    return proto.nested(TENSOR, proto.integer(1, dtype) + proto.nested(2, dims) + data)


def of_strings(texts: Sequence[str], shape: Sequence[int]) -> bytes:
    return _tensor(_DT_STRING, shape, b"".join(proto.string(8, text) for text in texts))
