"""Record framing: length (8 bytes), its checksum (4), payload, its checksum (4)."""

import functools
import struct
from typing import Callable

from .crc import masked_crc

HEADER_SIZE = 12
OVERHEAD = 16

_checksum = struct.Struct("<I").pack


@functools.lru_cache(maxsize=4096)
def header(length: int) -> bytes:
    size = struct.pack("<Q", length)
    return size + _checksum(masked_crc(size))


def frame(payload: bytes) -> bytes:
    return header(len(payload)) + payload + _checksum(masked_crc(payload))


def packer(length: int) -> Callable[[bytes, bytes, int], bytes]:
    """A function that joins the header, a payload of this length and its masked checksum."""
    return struct.Struct(f"<{HEADER_SIZE}s{length}sI").pack
