"""Protobuf's scalar types: which values each takes, and their bytes."""

import math
import operator
import struct
from typing import Any, Callable, Iterator, NamedTuple

from . import proto


class ScalarType(NamedTuple):
    wire_type: int
    default: Any
    check: Callable[[Any], Any]
    """Returns the value as it is stored, or raises TypeError or ValueError."""
    encode: Callable[[Any], bytes]
    decode: Callable[[Any], Any]
    """Takes the content that `proto.fields` yields."""
    show: Callable[[Any], str] = repr

    def unpack(self, data: bytes) -> Iterator[Any]:
        """The values of a packed array."""
        offset = 0
        size = 8 if self.wire_type == proto.FIXED64 else 4
        if self.wire_type != proto.VARINT and len(data) % size:
            raise proto.DecodeError("an array of numbers ends within a number")
        while offset < len(data):
            content: Any
            if self.wire_type == proto.VARINT:
                content, offset = proto.read_varint(data, offset)
            else:
                content = data[offset : offset + size]
                offset += size
            yield self.decode(content)


def _double(value: Any) -> float:
    if isinstance(value, (str, bytes)):
        raise TypeError(f"expected a number, got {type(value).__name__}")
    return float(value)


def _float(value: Any) -> float:
    number = _double(value)
    try:
        return float(struct.unpack("<f", struct.pack("<f", number))[0])
    except OverflowError:
        return math.copysign(math.inf, number)


def _show_float(number: float) -> str:
    shortened = (float(f"{number:.{digits}g}") for digits in range(6, 10))
    return repr(next((short for short in shortened if _float(short) == number), number))


def _real(wire_type: int, code: str, check: Callable[[Any], float], show: Any) -> ScalarType:
    layout = struct.Struct(code)
    return ScalarType(wire_type, 0.0, check, layout.pack, lambda data: layout.unpack(data)[0], show)


def _integer(least: int, bits: int) -> ScalarType:
    def check(value: Any) -> int:
        number = operator.index(value)
        if not 0 <= number - least < 2**bits:
            raise ValueError(f"{number} is out of range")
        return number

    return ScalarType(proto.VARINT, 0, check, proto.varint, lambda n: (n - least) % 2**bits + least)


def _bytes(value: Any) -> bytes:
    if not isinstance(value, bytes):
        raise TypeError(f"expected bytes, got {type(value).__name__}")
    return bytes(value)


def _string(value: Any) -> str:
    return (value.encode() if isinstance(value, str) else _bytes(value)).decode()


def quoted(value: Any) -> str:
    """Text or bytes as a string of protobuf's text format, in ASCII."""
    data = value.encode() if isinstance(value, str) else value
    escaped = (chr(b) if 32 <= b < 127 and b not in b'"\\' else f"\\{b:03o}" for b in data)
    return '"' + "".join(escaped) + '"'


def enum(**numbers: int) -> ScalarType:
    """An int32 that may also be given by one of these names."""
    names = {number: name for name, number in numbers.items()}

    def check(value: Any) -> int:
        if isinstance(value, str) and value not in numbers:
            raise ValueError(f"{value!r} is none of {', '.join(numbers)}")
        return int(numbers[value] if isinstance(value, str) else INT32.check(value))

    return INT32._replace(check=check, show=lambda number: names.get(number, str(number)))


DOUBLE = _real(proto.FIXED64, "<d", _double, repr)
FLOAT = _real(proto.FIXED32, "<f", _float, _show_float)
INT32 = _integer(least=-(2**31), bits=32)
INT64 = _integer(least=-(2**63), bits=64)
UINT32 = _integer(least=0, bits=32)
UINT64 = _integer(least=0, bits=64)
BOOL = ScalarType(
    proto.VARINT,
    default=False,
    check=bool,
    encode=proto.varint,
    decode=bool,
    show=lambda flag: str(flag).lower(),
)
BYTES = ScalarType(
    proto.DELIMITED, default=b"", check=_bytes, encode=bytes, decode=bytes, show=quoted
)
STRING = ScalarType(
    proto.DELIMITED, default="", check=_string, encode=str.encode, decode=_string, show=quoted
)
