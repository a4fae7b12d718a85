"""The TensorProto message, in which newer kinds carry their data, and plain tensors."""

from typing import Any, Sequence

from ..values import Array, to_real_array
from ..wire import dtypes, proto
from ..wire.event import TENSOR
from .value import Value, check_size, metadata

KIND = "tensor"

_DTYPE_OF_CODE = {each.code: n for n, each in dtypes.NUMERIC.items() if n != dtypes.BFLOAT16}


def _tensor(dtype: int, shape: Sequence[int], data: bytes) -> bytes:
    dims = b"".join(proto.nested(2, proto.integer(1, size)) for size in shape)
    return proto.nested(
        TENSOR, proto.integer(dtypes.DTYPE, dtype) + proto.nested(dtypes.SHAPE, dims) + data
    )


def of_strings(strings: Sequence[bytes], shape: Sequence[int]) -> bytes:
    data = b"".join(proto.nested(dtypes.STRING_VAL, each) for each in strings)
    return _tensor(dtypes.STRING, shape, data)


def of_array(array: Array) -> bytes:
    import numpy as np

    wanted = array.dtype.kind, min(array.dtype.itemsize, 8)
    code = next(c for c in _DTYPE_OF_CODE if (np.dtype(c).kind, np.dtype(c).itemsize) == wanted)
    data = proto.nested(dtypes.CONTENT, array.astype(f"<{code}", copy=False).tobytes())
    return _tensor(_DTYPE_OF_CODE[code], array.shape, data)


def encode(tag: str, value: Any) -> Value:
    array = to_real_array(tag, value)
    check_size(tag, array.nbytes)
    return Value(tag, KIND, of_array(array) + metadata("tensor"))
