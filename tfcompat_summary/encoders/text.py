"""Text, which TensorBoard shows as Markdown."""

from typing import Any

from ..values import to_array, to_text
from . import markdown, tensor
from .value import Value, check_size, metadata

KIND = "text"

_METADATA = metadata("text")


def encode(tag: str, text: Any, verbatim: bool = False) -> Value:
    """One string, or a list or table of strings."""
    if isinstance(text, (str, bytes)):
        texts = [to_text(tag, text)]
        shape = ()
    else:
        array = to_array(tag, text)
        if array.ndim > 2:
            raise ValueError(f"tag {tag!r}: a table of text has two axes, not shape {array.shape}")
        texts = [to_text(tag, item) for item in array.ravel().tolist()]
        shape = array.shape
    if verbatim:
        check_size(tag, sum(map(markdown.least_block_size, texts)))
        texts = list(map(markdown.block, texts))
    encoded = [item.encode("utf-8", "backslashreplace") for item in texts]
    return Value(tag, KIND, tensor.of_strings(encoded, shape) + _METADATA)
