"""The summary ops from before TensorFlow 1.0: their own arguments, and their 1.x twins' results."""

from typing import Any, Optional

from ...environment import quirks
from ...environment.optional import import_submodule, require

_Name = Optional[str]


def _twins() -> Any:
    return quirks.v1(require("tensorflow")).summary


def _op(kind: str, tag: Any, *arguments: Any, name: _Name) -> Any:
    """A twin names its op after the tag, so `name` counts only for tags that it cannot take."""
    if isinstance(tag, str):
        return getattr(_twins(), kind)(tag, *arguments)
    first_ops = import_submodule("tensorflow.python.ops.logging_ops")
    return getattr(first_ops, f"{kind}_summary")(tag, *arguments, name)


def scalar_summary(tags: Any, values: Any, collections: Any = None, name: _Name = None) -> Any:
    return _op("scalar", tags, values, collections, name=name)


def histogram_summary(tag: Any, values: Any, collections: Any = None, name: _Name = None) -> Any:
    return _op("histogram", tag, values, collections, name=name)


def image_summary(
    tag: Any, tensor: Any, max_images: int = 3, collections: Any = None, name: _Name = None
) -> Any:
    return _op("image", tag, tensor, max_images, collections, name=name)


def audio_summary(
    tag: Any,
    tensor: Any,
    sample_rate: Any,
    max_outputs: int = 3,
    collections: Any = None,
    name: _Name = None,
) -> Any:
    return _op("audio", tag, tensor, sample_rate, max_outputs, collections, name=name)


def merge_summary(inputs: Any, collections: Any = None, name: _Name = None) -> Any:
    return _twins().merge(inputs, collections, name)


def merge_all_summaries(key: str = "summaries") -> Any:
    return _twins().merge_all(key)
