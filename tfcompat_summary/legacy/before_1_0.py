"""The summary ops from before TensorFlow 1.0: their own arguments, and their 1.x twins' results.

A twin names its op after the tag, so `name` counts only where the tags are a list or a
tensor, which the twins cannot take.
"""

from typing import Any, Optional

from ..environment import quirks
from ..environment.optional import require
from ..patching.rows import Row

_KINDS = ("scalar", "histogram", "image", "audio", "merge")

ROWS = [
    Row(f"tensorflow.{name}", (f"{__name__}:{name}",))
    for name in (*(f"{kind}_summary" for kind in _KINDS), "merge_all_summaries")
]


def _twins() -> Any:
    return quirks.v1(require("tensorflow")).summary


def _first_ops() -> Any:
    return quirks.import_submodule("tensorflow.python.ops.logging_ops")


def scalar_summary(
    tags: Any, values: Any, collections: Any = None, name: Optional[str] = None
) -> Any:
    if isinstance(tags, str):
        return _twins().scalar(tags, values, collections)
    return _first_ops().scalar_summary(tags, values, collections, name)


def histogram_summary(
    tag: Any, values: Any, collections: Any = None, name: Optional[str] = None
) -> Any:
    if isinstance(tag, str):
        return _twins().histogram(tag, values, collections)
    return _first_ops().histogram_summary(tag, values, collections, name)


def image_summary(
    tag: Any, tensor: Any, max_images: int = 3, collections: Any = None, name: Optional[str] = None
) -> Any:
    if isinstance(tag, str):
        return _twins().image(tag, tensor, max_images, collections)
    return _first_ops().image_summary(tag, tensor, max_images, collections, name)


def audio_summary(
    tag: Any,
    tensor: Any,
    sample_rate: Any,
    max_outputs: int = 3,
    collections: Any = None,
    name: Optional[str] = None,
) -> Any:
    if isinstance(tag, str):
        return _twins().audio(tag, tensor, sample_rate, max_outputs, collections)
    return _first_ops().audio_summary(tag, tensor, sample_rate, max_outputs, collections, name)


def merge_summary(inputs: Any, collections: Any = None, name: Optional[str] = None) -> Any:
    return _twins().merge(inputs, collections, name)


def merge_all_summaries(key: str = "summaries") -> Any:
    return _twins().merge_all(key)
