"""The element types of TensorProto."""

from typing import NamedTuple


class DataType(NamedTuple):
    code: str
    """How `struct` and numpy spell one element of `tensor_content`."""
    field: int
    """The field that holds the elements when `tensor_content` does not."""


FLOAT, DOUBLE, INT32, UINT8, STRING, BFLOAT16, HALF = 1, 2, 3, 4, 7, 14, 19

DTYPE, SHAPE, CONTENT, STRING_VAL = 1, 2, 4, 8

NUMERIC = {
    FLOAT: DataType("f", 5),
    DOUBLE: DataType("d", 6),
    INT32: DataType("i", 7),
    UINT8: DataType("B", 7),
    5: DataType("h", 7),
    6: DataType("b", 7),
    9: DataType("q", 10),
    10: DataType("?", 11),
    BFLOAT16: DataType("H", 13),  # the upper half of a float32
    17: DataType("H", 7),
    HALF: DataType("e", 13),
    22: DataType("I", 16),
    23: DataType("Q", 17),
}
