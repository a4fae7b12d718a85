"""The protocol buffer wire format: fields to bytes, and back."""

import struct
from typing import Any, Dict, Iterator, List, Sequence, Tuple

VARINT = 0
FIXED64 = 1
DELIMITED = 2
FIXED32 = 5

_ONE_BYTE = [bytes([number]) for number in range(0x80)]
_two_bytes = struct.Struct("BB").pack
_three_bytes = struct.Struct("BBB").pack


class DecodeError(ValueError):
    """The bytes are not a well-formed message."""


def varint(number: int) -> bytes:
    """An int64 in base 128. Every point has a step, so the usual sizes are spelled out."""
    if number < 0:
        number += 1 << 64
    elif number < 0x80:
        return _ONE_BYTE[number]
    elif number < 0x4000:
        return _two_bytes(number & 0x7F | 0x80, number >> 7)
    elif number < 0x200000:
        return _three_bytes(number & 0x7F | 0x80, number >> 7 & 0x7F | 0x80, number >> 14)
    low = _three_bytes(number & 0x7F | 0x80, number >> 7 & 0x7F | 0x80, number >> 14 & 0x7F | 0x80)
    return low + varint(number >> 21)


def key(field: int, wire_type: int) -> bytes:
    return varint(field << 3 | wire_type)


def integer(field: int, number: int) -> bytes:
    return key(field, VARINT) + varint(number)


def float32(field: int, number: float) -> bytes:
    return key(field, FIXED32) + struct.pack("<f", number)


def double(field: int, number: float) -> bytes:
    return key(field, FIXED64) + struct.pack("<d", number)


def nested(field: int, content: bytes) -> bytes:
    """A message, a bytes field or a packed array."""
    return key(field, DELIMITED) + varint(len(content)) + content


def string(field: int, text: str) -> bytes:
    # Lone surrogates, as in undecodable file names, become visible escapes.
    return nested(field, text.encode("utf-8", "backslashreplace"))


def doubles(field: int, numbers: Sequence[float]) -> bytes:
    return nested(field, struct.pack(f"<{len(numbers)}d", *numbers))


def read_varint(data: bytes, offset: int) -> Tuple[int, int]:
    """The int64 at `offset`, and the offset after it."""
    if offset < len(data) and data[offset] < 0x80:
        return data[offset], offset + 1
    number = shift = 0
    for byte in data[offset : offset + 10]:
        number |= (byte & 0x7F) << shift
        shift += 7
        if byte < 0x80:
            if number >> 63:
                number = (number & (1 << 63) - 1) - (number & 1 << 63)
            return number, offset + shift // 7
    raise DecodeError("a number has no end")


def fields(data: bytes) -> Iterator[Tuple[int, int, Any, int]]:
    """Each field's number, wire type, content (an int for VARINT, else bytes) and end offset."""
    offset = 0
    size = len(data)
    while offset < size:
        head = data[offset]
        offset += 1
        if head >= 0x80:
            head, offset = read_varint(data, offset - 1)
        field = head >> 3
        wire_type = head & 7
        if not 0 < field < 1 << 29:
            raise DecodeError(f"{field} is not a field number")
        if wire_type == VARINT:
            number, offset = read_varint(data, offset)
            yield field, wire_type, number, offset
            continue
        if wire_type == DELIMITED:
            length, offset = read_varint(data, offset)
        elif wire_type in (FIXED32, FIXED64):
            length = 4 if wire_type == FIXED32 else 8
        else:
            raise DecodeError(f"{wire_type} is not a wire type")
        if not 0 <= length <= size - offset:
            raise DecodeError("a field runs past the end of its message")
        offset += length
        yield field, wire_type, data[offset - length : offset], offset


class ParsedMessage:
    """A decoded message. Where a single field occurs twice, the last counts, as in protobuf."""

    def __init__(self, data: bytes) -> None:
        self._fields: Dict[int, List[Tuple[int, Any]]] = {}
        for field, wire_type, content, _ in fields(data):
            self._fields.setdefault(field, []).append((wire_type, content))

    def __contains__(self, field: int) -> bool:
        return field in self._fields

    def all(self, field: int, wire_type: int = DELIMITED) -> List[Any]:
        return [content for kind, content in self._fields.get(field, ()) if kind == wire_type]

    def raw(self, field: int) -> bytes:
        return bytes([b"", *self.all(field)][-1])

    def text(self, field: int) -> str:
        return decode_text(self.raw(field))

    def child(self, field: int) -> "ParsedMessage":
        return ParsedMessage(b"".join(self.all(field)))

    def children(self, field: int) -> List["ParsedMessage"]:
        return [ParsedMessage(content) for content in self.all(field)]

    def integer(self, field: int) -> int:
        return int([0, *self.all(field, VARINT)][-1])

    def real(self, field: int, code: str = "d") -> float:
        return [0.0, *self.reals(field, code)][-1]

    def reals(self, field: int, code: str = "d") -> List[float]:
        """A repeated double ("d") or float ("f"), packed or not."""
        single, size = (FIXED64, 8) if code == "d" else (FIXED32, 4)
        data = b"".join(c for kind, c in self._fields.get(field, ()) if kind in (single, DELIMITED))
        if len(data) % size:
            raise DecodeError("an array of numbers ends within a number")
        return list(struct.unpack(f"<{len(data) // size}{code}", data))

    def integers(self, field: int) -> List[int]:
        """A repeated integer, packed or not."""
        numbers = self.all(field, VARINT)
        for data in self.all(field):
            offset = 0
            while offset < len(data):
                number, offset = read_varint(data, offset)
                numbers.append(number)
        return numbers


def decode_text(data: bytes) -> str:
    return str(data, "utf-8", "backslashreplace")
