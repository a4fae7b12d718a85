"""Summary values as Python values, from TensorFlow 1's messages or TensorFlow 2's tensors."""

import base64
import functools
import io
import math
import struct
from typing import Any, List, NamedTuple, Optional, Tuple, Union

from ..values import Array
from ..wire import dtypes, fields, proto
from ..wire.fields import HistogramProto, ProtobufValue, Value
from .tensors import StoredTensor


class Histogram(NamedTuple):
    min: float
    max: float
    limits: Array
    """The right edge of each bucket. The first bucket starts at `min`."""
    counts: Array
    sum: float = math.nan
    """NaN where TensorFlow 2 wrote it, as is `sum_squares`."""
    sum_squares: float = math.nan

    def __repr__(self) -> str:
        extent = f"from {self.min:g} to {self.max:g}"
        return f"<Histogram of {self.counts.sum():g} values {extent}, {len(self.counts)} buckets>"


class Image(NamedTuple):
    width: int
    height: int
    encoded: bytes
    """The PNG, GIF or JPEG file."""

    def __repr__(self) -> str:
        return f"<Image {self.width}x{self.height}, {len(self.encoded)} bytes>"

    def _repr_html_(self) -> str:
        url = _data_url(f"image/{image_format(self.encoded)}", self.encoded)
        return f'<img src="{url}">'

    def _repr_png_(self) -> Optional[bytes]:
        return self.encoded if image_format(self.encoded) == "png" else None


class Audio(NamedTuple):
    sample_rate: Optional[float]
    encoded: bytes
    """The WAV file."""

    def __repr__(self) -> str:
        return f"<Audio at {self.sample_rate} Hz, {len(self.encoded)} bytes>"

    def _repr_html_(self) -> str:
        url = _data_url("audio/wav", self.encoded)
        return f'<audio controls src="{url}"></audio>'


def image_format(encoded: bytes) -> str:
    return {b"GI": "gif", b"\xff\xd8": "jpeg", b"BM": "bmp"}.get(encoded[:2], "png")


def _data_url(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def decode(kind: str, value: proto.ParsedMessage) -> List[Any]:
    """What a Summary.Value holds. TensorFlow 2 puts several images or clips into one."""
    decoders = {"text": _text, "histogram": _histogram, "image": _images, "audio": _audio}
    return _hparams(value) if kind == "hparams" else decoders.get(kind, _array)(value)


def _array(value: proto.ParsedMessage) -> List[Any]:
    array = StoredTensor(value.raw(Value.TENSOR)).to_array()
    return [value.raw(Value.TENSOR) if array is None else array]


def _text(value: proto.ParsedMessage) -> List[Any]:
    tensor = StoredTensor(value.raw(Value.TENSOR))
    if tensor.dtype != dtypes.STRING:
        return _array(value)
    texts = [proto.decode_text(string) for string in tensor.strings()]
    if len(texts) == tensor.size == 1:
        return texts
    array = tensor.to_array()
    array.flat = texts
    return [array]


def _histogram(value: proto.ParsedMessage) -> List[Any]:
    import numpy as np

    if Value.HISTO in value:
        message = value.child(Value.HISTO)
        limits = np.array(message.reals(HistogramProto.BUCKET_LIMIT))
        counts = np.array(message.reals(HistogramProto.BUCKET))
        extremes = message.real(HistogramProto.MIN), message.real(HistogramProto.MAX)
        sums = message.real(HistogramProto.SUM), message.real(HistogramProto.SUM_SQUARES)
        return [Histogram(*extremes, limits, counts, *sums)]
    tensor = StoredTensor(value.raw(Value.TENSOR))
    if tensor.dtype not in dtypes.NUMERIC or (tensor.size and tensor.shape[1:] != (3,)):
        raise proto.DecodeError("a histogram is not a table of three columns")
    left, right, counts = tensor.to_array().astype(float).reshape(-1, 3).T
    low, high = (float(left[0]), float(right[-1])) if tensor.size else (0.0, 0.0)
    return [Histogram(low, high, right, counts)]


def _images(value: proto.ParsedMessage) -> List[Any]:
    if Value.IMAGE in value:
        message = value.child(Value.IMAGE)
        size = message.integer(fields.Image.WIDTH), message.integer(fields.Image.HEIGHT)
        return [Image(*size, message.raw(fields.Image.ENCODED_IMAGE_STRING))]
    try:
        width, height, *files = StoredTensor(value.raw(Value.TENSOR)).strings()
        return [Image(int(width), int(height), file) for file in files]
    except ValueError:
        raise proto.DecodeError("images do not begin with their width and height") from None


def _audio(value: proto.ParsedMessage) -> List[Any]:
    if Value.AUDIO in value:
        message = value.child(Value.AUDIO)
        rate = message.real(fields.Audio.SAMPLE_RATE, "f")
        return [Audio(rate, message.raw(fields.Audio.ENCODED_AUDIO_STRING))]
    # Each file is followed by its label.
    files = StoredTensor(value.raw(Value.TENSOR)).strings()[::2]
    return [Audio(_sample_rate(file), file) for file in files]


def _sample_rate(file: bytes) -> Optional[float]:
    import wave

    try:
        return float(wave.open(io.BytesIO(file), "rb").getframerate())
    except (wave.Error, EOFError, RuntimeError, struct.error):  # It is not a PCM WAV file.
        return None


def _hparams(value: proto.ParsedMessage) -> List[Any]:
    """A dict for a session's start; for the plugin's other records, their bytes."""
    plugin_data = value.child(Value.METADATA).child(fields.SummaryMetadata.PLUGIN_DATA)
    content = plugin_data.raw(fields.PluginData.CONTENT)
    data = proto.ParsedMessage(content)
    start = fields.HParamsPluginData.SESSION_START_INFO
    if start not in data:
        return [content]
    both = fields.SessionStartInfo.HPARAMS, fields.SessionStartInfo.UNSHOWN_HPARAMS
    info = data.child(start)
    return [dict(_hparam(bytes(entry)) for field in both for entry in info.all(field))]


@functools.lru_cache(maxsize=1024)  # The runs of a sweep share most of their entries.
def _hparam(data: bytes) -> Tuple[str, Union[bool, float, str, None]]:
    entry = proto.ParsedMessage(data)
    key = entry.text(fields.HparamsEntry.KEY)
    value = entry.child(fields.HparamsEntry.VALUE)
    if ProtobufValue.NUMBER_VALUE in value:
        return key, value.real(ProtobufValue.NUMBER_VALUE)
    if ProtobufValue.STRING_VALUE in value:
        return key, value.text(ProtobufValue.STRING_VALUE)
    is_bool = ProtobufValue.BOOL_VALUE in value
    return key, bool(value.integer(ProtobufValue.BOOL_VALUE)) if is_bool else None
