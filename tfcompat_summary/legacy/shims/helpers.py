"""The small names of the stand-in for TensorFlow."""

from typing import Any

# Programs choose between the old API and the new by this number.
VERSION = "1.15.0"


def as_bytes(bytes_or_text: Any, encoding: str = "utf-8") -> bytes:
    if not isinstance(bytes_or_text, (bytes, bytearray, str)):
        raise TypeError(f"expected bytes or a string, got {bytes_or_text!r}")
    return (
        bytes_or_text.encode(encoding) if isinstance(bytes_or_text, str) else bytes(bytes_or_text)
    )


def as_text(bytes_or_text: Any, encoding: str = "utf-8") -> str:
    if isinstance(bytes_or_text, str):
        return bytes_or_text
    return as_bytes(bytes_or_text).decode(encoding)


as_str = as_text


def as_str_any(value: Any) -> str:
    return as_text(value) if isinstance(value, bytes) else str(value)


def make_ndarray(tensor: Any) -> Any:
    from ...reader.tensors import StoredTensor

    return StoredTensor(tensor.SerializeToString()).to_array()


def set_random_seed(seed: int) -> None:
    """Without TensorFlow there are no random ops, and so there is nothing to seed."""


def is_tensor(x: Any) -> bool:
    return False


class NoInstances:
    """TensorFlow's classes, as far as `isinstance` needs them."""

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        raise TypeError(
            "graphs, tensors and variables need real TensorFlow, which is not installed; "
            "tfcompat_summary's stand-in only writes and reads summaries"
        )
