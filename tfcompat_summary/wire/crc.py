"""CRC-32C, from google-crc32c where it is installed."""

import functools
import importlib
from importlib.machinery import PathFinder
from typing import Any, Callable, List

_POLYNOMIAL = 0x82F63B78
MASK_OFFSET = 0xA282EAD8


@functools.lru_cache(maxsize=None)
def byte_table() -> List[int]:
    table = list(range(256))
    for _ in range(8):
        table = [crc >> 1 ^ (_POLYNOMIAL if crc & 1 else 0) for crc in table]
    return table


def portable_crc32c(data: bytes) -> int:
    table = byte_table()
    crc = 0xFFFFFFFF
    for byte in data:
        crc = table[crc & 0xFF ^ byte] ^ crc >> 8
    return crc ^ 0xFFFFFFFF


def _fastest_crc32c() -> Callable[[bytes], int]:
    for load in (_extension_alone, lambda: importlib.import_module("google_crc32c.cext")):
        try:
            return load().value  # type: ignore[no-any-return]
        except Exception:  # If the dependency is broken, the slow version still works.
            continue
    return portable_crc32c


def _extension_alone() -> Any:
    """Load the C extension directly. Up to version 1.5, its package imports slow pkg_resources."""
    package: Any = PathFinder.find_spec("google_crc32c")
    spec: Any = PathFinder.find_spec("google_crc32c._crc32c", package.submodule_search_locations)
    module = spec.loader.create_module(spec)
    spec.loader.exec_module(module)
    return module


crc32c = _fastest_crc32c()


def masked_crc(data: bytes) -> int:
    """The checksum as records store it: rotated and offset."""
    # The product holds the checksum twice, so one shift rotates it.
    return (crc32c(data) * 0x100000001 >> 15) + MASK_OFFSET & 0xFFFFFFFF
