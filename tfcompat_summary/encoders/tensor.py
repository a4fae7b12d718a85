"""The TensorProto message, in which newer kinds carry their data, and plain tensors."""

from typing import Any, Iterable, Sequence

from ..values import Array, to_array, to_real_array, to_text
from ..wire import dtypes, fields, proto
from ..wire.fields import Dim, TensorProto, TensorShapeProto
from .value import Value, check_size, metadata, summary_entry

KIND = "tensor"

_DTYPE_OF_CODE = {kind.code: n for n, kind in dtypes.NUMERIC.items() if n != dtypes.BFLOAT16}


def _tensor(dtype: int, shape: Sequence[int], data: bytes) -> bytes:
    dims = b"".join(proto.nested(TensorShapeProto.DIM, proto.integer(Dim.SIZE, n)) for n in shape)
    head = proto.integer(TensorProto.DTYPE, dtype) + proto.nested(TensorProto.TENSOR_SHAPE, dims)
    return proto.nested(fields.Value.TENSOR, head + data)


def of_strings(strings: Iterable[bytes], shape: Sequence[int]) -> bytes:
    data = b"".join(proto.nested(TensorProto.STRING_VAL, string) for string in strings)
    return _tensor(dtypes.STRING, shape, data)


def of_packed(dtype: int, shape: Sequence[int], elements: bytes) -> bytes:
    return _tensor(dtype, shape, proto.nested(TensorProto.TENSOR_CONTENT, elements))


def of_array(array: Array) -> bytes:
    import numpy as np

    wanted = array.dtype.kind, min(array.dtype.itemsize, 8)
    code = next(c for c in _DTYPE_OF_CODE if (np.dtype(c).kind, np.dtype(c).itemsize) == wanted)
    elements = array.astype(f"<{code}", copy=False).tobytes()
    return of_packed(_DTYPE_OF_CODE[code], array.shape, elements)


def summary_of(tag: str, data: Any, metadata_message: bytes) -> bytes:
    """The content of an Event that holds numbers or strings as they are, for any plugin."""
    if isinstance(data, (str, bytes)):
        content = of_strings([_as_bytes(tag, data)], ())
    else:
        array = to_array(tag, data)
        if array.dtype.kind in "OSU":
            content = of_strings([_as_bytes(tag, item) for item in array.flat], array.shape)
        else:
            content = of_array(to_real_array(tag, array))
    if metadata_message:
        content += proto.nested(fields.Value.METADATA, metadata_message)
    return proto.nested(fields.Event.SUMMARY, summary_entry(tag, content))


def _as_bytes(tag: str, item: Any) -> bytes:
    return item if isinstance(item, bytes) else to_text(tag, item).encode()


def encode(tag: str, value: Any) -> Value:
    array = to_real_array(tag, value)
    check_size(tag, array.nbytes)
    return Value(tag, KIND, of_array(array) + metadata("tensor"))
