"""The element types of TensorProto."""

from typing import NamedTuple

from .fields import TensorProto


class DataType(NamedTuple):
    code: str
    """How `struct` and numpy spell one element of `tensor_content`."""
    field: int
    """The field that holds the elements when `tensor_content` does not."""


FLOAT = 1
DOUBLE = 2
INT32 = 3
UINT8 = 4
INT16 = 5
INT8 = 6
STRING = 7
INT64 = 9
BOOL = 10
BFLOAT16 = 14
UINT16 = 17
HALF = 19
UINT32 = 22
UINT64 = 23

NUMERIC = {
    FLOAT: DataType("f", TensorProto.FLOAT_VAL),
    DOUBLE: DataType("d", TensorProto.DOUBLE_VAL),
    INT32: DataType("i", TensorProto.INT_VAL),
    UINT8: DataType("B", TensorProto.INT_VAL),
    INT16: DataType("h", TensorProto.INT_VAL),
    INT8: DataType("b", TensorProto.INT_VAL),
    INT64: DataType("q", TensorProto.INT64_VAL),
    BOOL: DataType("?", TensorProto.BOOL_VAL),
    BFLOAT16: DataType("H", TensorProto.HALF_VAL),  # the upper half of a float32
    UINT16: DataType("H", TensorProto.INT_VAL),
    HALF: DataType("e", TensorProto.HALF_VAL),
    UINT32: DataType("I", TensorProto.UINT32_VAL),
    UINT64: DataType("Q", TensorProto.UINT64_VAL),
}
