"""Histograms, images and sound as TensorFlow 2 stores them: each is one tensor.

Only this form can hold several images or clips under one tag.
"""

from typing import Any, Callable, NamedTuple

from ..errors import WarnOnce
from ..values import Array, to_number, to_real_array
from ..wire import proto
from ..wire.fields import AudioPluginData, Encoding
from . import audio, histogram, image, pixels, png, tensor
from .value import Value, check_size, metadata, refusal

_DEFAULT_BUCKETS = 30


class TensorForm(NamedTuple):
    kind: str
    plugin: str
    dtype: str
    to_tensor: Callable[..., Array]
    """It takes the tag, the data, a WarnOnce, and the kind's own arguments."""
    plugin_data: bytes = b""

    def encode(self, tag: str, data: Any, description: str, *arguments: Any) -> Value:
        array = self.to_tensor(tag, data, *arguments)
        is_text = self.dtype == "string"
        content = tensor.of_strings(array.flat, array.shape) if is_text else tensor.of_array(array)
        content += metadata(self.plugin, self.plugin_data, description=description)
        return Value(tag, self.kind, content)


def _buckets(tag: str, data: Any, warn: WarnOnce, buckets: Any) -> Array:
    """A row for each of the equally wide buckets: its left edge, right edge and count."""
    import numpy as np

    count = _DEFAULT_BUCKETS if buckets is None else _count(tag, buckets, "number of buckets")
    check_size(tag, 24 * count)
    values = to_real_array(tag, data).astype(np.float64).ravel()
    if not np.isfinite(values).all():
        warn(f"tag {tag!r}: NaN and infinite values are left out of the histogram")
        values = values[np.isfinite(values)]
    if not values.size or not count:
        return np.zeros((count, 3))
    # Halving keeps the range finite, and is exact.
    halves = values / 2
    low = halves.min()
    high = halves.max()
    width = (high - low) / count
    places = (halves - low) / width if width else np.full(values.size, count)
    counts = np.bincount(np.minimum(places.astype(np.intp), count - 1), minlength=count)
    edges = 2 * np.linspace(low, high, count + 1)
    return np.stack([edges[:-1], edges[1:], counts], axis=1)


def _images(tag: str, data: Any, warn: WarnOnce, max_outputs: Any) -> Array:
    """The width, the height, and a PNG file for each image."""
    import numpy as np

    batch = _batch(tag, data, ("images", "height", "width", "channels"), max_outputs)
    if batch.dtype == np.uint16:
        batch = (batch >> 8).astype(np.uint8)
    pictures = pixels.arrange(tag, batch, "NHWC", pixels.BATCH, warn)[:, 0] if len(batch) else ()
    _, height, width, _ = batch.shape
    return np.array([b"%d" % width, b"%d" % height, *map(png.encode, pictures)], object)


def _clips(tag: str, data: Any, warn: WarnOnce, sample_rate: Any, max_outputs: Any) -> Array:
    """A row for each clip: its WAV file, and an empty label."""
    import numpy as np

    batch = _batch(tag, data, ("clips", "frames", "channels"), max_outputs)
    rows = [(audio.to_wav(tag, clip, sample_rate, warn), b"") for clip in batch]
    return np.array(rows, object).reshape(-1, 2)


def _batch(tag: str, data: Any, axes: Any, max_outputs: Any) -> Array:
    array = to_real_array(tag, data)
    if array.ndim != len(axes) or not array.shape[-1]:
        raise refusal(tag, f"expected the shape ({', '.join(axes)}), got {array.shape}")
    return array[: _count(tag, max_outputs, "number of outputs")]


def _count(tag: str, value: Any, role: str) -> int:
    number = to_number(tag, value, role)
    if not number >= 0 or number % 1:
        raise refusal(tag, f"the {role} must be a whole number from 0, not {number}")
    return int(number)


HISTOGRAM = TensorForm(histogram.KIND, plugin="histograms", dtype="float64", to_tensor=_buckets)
IMAGES = TensorForm(image.KIND, plugin="images", dtype="string", to_tensor=_images)
AUDIO = TensorForm(
    audio.KIND,
    plugin="audio",
    dtype="string",
    to_tensor=_clips,
    plugin_data=proto.integer(AudioPluginData.ENCODING, Encoding.WAV),
)
