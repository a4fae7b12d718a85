"""The element types of TensorProto."""

from typing import NamedTuple

from .fields import TensorProto


class DataType(NamedTuple):
    code: str
    """How `struct` and numpy spell one element of `tensor_content`."""
    field: int
    """The field that holds the elements when `tensor_content` does not."""


FLOAT, DOUBLE, INT32, UINT8, INT16, INT8, STRING, INT64, BOOL = 1, 2, 3, 4, 5, 6, 7, 9, 10
BFLOAT16, UINT16, HALF, UINT32, UINT64 = 14, 17, 19, 22, 23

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
