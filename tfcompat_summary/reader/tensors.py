"""The TensorProto message, decoded. Only `to_array` needs numpy."""

import functools
import operator
import struct
from typing import List, Optional, Tuple

from ..values import Array
from ..wire import dtypes, proto
from ..wire.fields import Dim, TensorProto, TensorShapeProto

# A few bytes can stand for any number of equal elements, so memory needs a limit.
_MAX_IMPLIED_ELEMENTS = 2**24


class StoredTensor:
    def __init__(self, data: bytes) -> None:
        self.message = proto.ParsedMessage(data)
        self.dtype = self.message.integer(TensorProto.DTYPE)
        dims = self.message.child(TensorProto.TENSOR_SHAPE).children(TensorShapeProto.DIM)
        self.shape = tuple(dim.integer(Dim.SIZE) for dim in dims)
        if len(dims) > 32 or any(not 0 <= size < 2**31 for size in self.shape):
            raise proto.DecodeError("a tensor has an impossible shape")
        self.size: int = functools.reduce(operator.mul, self.shape, 1)

    def strings(self) -> List[bytes]:
        return [bytes(item) for item in self.message.all(TensorProto.STRING_VAL)]

    def number(self) -> Optional[float]:
        """The one number in the tensor, if that is what it holds."""
        if self.size != 1 or self.dtype not in dtypes.NUMERIC:
            return None
        code, content = self._content()
        return float(struct.unpack(f"<{code}", content)[0])

    def to_array(self) -> Array:
        """The elements, with strings as bytes; None for a type that numpy lacks."""
        import numpy as np

        if self.dtype == dtypes.STRING:
            array = np.array(self.strings(), object)
        elif self.dtype in dtypes.NUMERIC:
            code, content = self._content()
            array = np.frombuffer(content, f"<{code}").copy()
        else:
            return None
        try:
            return array.reshape(self.shape)
        except ValueError:
            raise proto.DecodeError("a tensor does not fill its shape") from None

    def _content(self) -> Tuple[str, bytes]:
        """The elements' `struct` code, and their packed bytes, from whichever field holds them."""
        code, field = dtypes.NUMERIC[self.dtype]
        width = struct.calcsize(f"<{code}")
        content = self.message.raw(TensorProto.TENSOR_CONTENT)
        if not content:
            if code in "fd":
                numbers = self.message.reals(field, code)
                content = struct.pack(f"<{len(numbers)}{code}", *numbers)
            else:  # Half-precision floats are stored as their bits.
                integers = self.message.integers(field)
                content = b"".join((n % 256**width).to_bytes(width, "little") for n in integers)
            missing = self.size - len(content) // width
            if missing <= _MAX_IMPLIED_ELEMENTS:  # The last element repeats.
                content += (content[-width:] or bytes(width)) * max(missing, 0)
        if len(content) != self.size * width:
            raise proto.DecodeError("a tensor does not fill its shape")
        if self.dtype == dtypes.BFLOAT16:
            wide = bytearray(2 * len(content))
            wide[2::4] = content[::2]
            wide[3::4] = content[1::2]
            return "f", bytes(wide)
        return code, content
