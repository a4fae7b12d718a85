"""The summary ops from before TensorFlow 1.0: their own arguments, and their 1.x twins' results.

A twin names its op after the tag, so `name` counts only where the tags are a list or a
tensor, which the twins cannot take.
"""

from typing import Any, Optional

import tensorflow as tf
from tensorflow.python.ops import logging_ops as _first_ops

from ..environment.quirks import v1

_twins = v1(tf).summary


def scalar_summary(
    tags: Any, values: Any, collections: Any = None, name: Optional[str] = None
) -> Any:
    if isinstance(tags, str):
        return _twins.scalar(tags, values, collections)
    return _first_ops.scalar_summary(tags, values, collections, name)


def histogram_summary(
    tag: Any, values: Any, collections: Any = None, name: Optional[str] = None
) -> Any:
    if isinstance(tag, str):
        return _twins.histogram(tag, values, collections)
    return _first_ops.histogram_summary(tag, values, collections, name)


def image_summary(
    tag: Any, tensor: Any, max_images: int = 3, collections: Any = None, name: Optional[str] = None
) -> Any:
    if isinstance(tag, str):
        return _twins.image(tag, tensor, max_images, collections)
    return _first_ops.image_summary(tag, tensor, max_images, collections, name)


def audio_summary(
    tag: Any,
    tensor: Any,
    sample_rate: Any,
    max_outputs: int = 3,
    collections: Any = None,
    name: Optional[str] = None,
) -> Any:
    if isinstance(tag, str):
        return _twins.audio(tag, tensor, sample_rate, max_outputs, collections)
    return _first_ops.audio_summary(tag, tensor, sample_rate, max_outputs, collections, name)


def merge_summary(inputs: Any, collections: Any = None, name: Optional[str] = None) -> Any:
    return _twins.merge(inputs, collections, name)


def merge_all_summaries(key: str = "summaries") -> Any:
    return _twins.merge_all(key)
