"""`tf.summary.scalar` and its kin for TensorFlow 2's own writers, without tensorboard.

Each hands one tensor to `tf.summary.write`, which knows the default writer, step and condition.
"""

from typing import Any, Callable, Optional

import tensorflow as tf

from ...encoders.tf2_forms import AUDIO, HISTOGRAM, IMAGES, TensorForm
from ...encoders.value import metadata, refusal
from ...environment.quirks import not_converted
from ...errors import WarnOnce
from ...wire import fields, proto

_Text = Optional[str]


class _Quiet(WarnOnce):
    """Gives no warnings, because tensorboard's functions, which these replace, clip silently."""

    def __call__(self, message: str, topic: Optional[str] = None) -> None:
        pass


@not_converted
def scalar(name: str, data: Any, step: Any = None, description: _Text = None) -> Any:
    """Write one number."""
    info = metadata("scalars", description=description or "")
    return _write(name, lambda _: tf.reshape(tf.cast(data, tf.float32), []), step, info)


@not_converted
def text(name: str, data: Any, step: Any = None, description: _Text = None) -> Any:
    """Write Markdown."""
    info = metadata("text", description=description or "")
    return _write(name, lambda _: tf.convert_to_tensor(data, tf.string), step, info)


@not_converted
def histogram(
    name: str, data: Any, step: Any = None, buckets: Any = None, description: _Text = None
) -> Any:
    """Write a distribution."""
    return _write_form(HISTOGRAM, name, data, step, description, buckets)


@not_converted
def image(
    name: str, data: Any, step: Any = None, max_outputs: Any = 3, description: _Text = None
) -> Any:
    """Write a batch of images."""
    return _write_form(IMAGES, name, data, step, description, max_outputs)


@not_converted
def audio(
    name: str,
    data: Any,
    sample_rate: Any,
    step: Any = None,
    max_outputs: Any = 3,
    encoding: _Text = None,
    description: _Text = None,
) -> Any:
    """Write a batch of clips."""
    if encoding not in (None, "wav"):
        raise refusal(name, f"the only encoding is 'wav', not {encoding!r}")
    return _write_form(AUDIO, name, data, step, description, sample_rate, max_outputs)


def _write_form(
    form: TensorForm, name: str, data: Any, step: Any, description: _Text, *rest: Any
) -> Any:
    def make_tensor(tag: str) -> Any:
        def encode(array: Any, *options: Any) -> Any:
            return form.to_tensor(tag, array, _Quiet(), *(options or rest))

        if tf.executing_eagerly():
            return tf.constant(encode(data), form.dtype)
        options = [option for option in rest if option is not None]
        return tf.numpy_function(encode, [data, *options], tf.as_dtype(form.dtype))

    info = metadata(form.plugin, form.plugin_data, description=description or "")
    return _write(name, make_tensor, step, info)


def _write(name: str, make_tensor: Callable[[str], Any], step: Any, metadata_field: bytes) -> Any:
    v2, info = tf.compat.v2.summary, proto.ParsedMessage(metadata_field).raw(fields.Value.METADATA)
    with v2.experimental.summary_scope(name) as (tag, _):
        return v2.write(tag, lambda: make_tensor(tag), step, info)
