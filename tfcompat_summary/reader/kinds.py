"""Summary values as Python values, from TensorFlow 1's messages or TensorFlow 2's tensors."""

import math
from typing import Any, Callable, Dict, List, NamedTuple, Optional

from ..values import Array
from ..wire import dtypes, event, proto
from .tensors import Tensor


class Histogram(NamedTuple):
    min: float
    max: float
    limits: Array
    """The right edge of each bucket. The first bucket starts at `min`."""
    counts: Array
    sum: float = math.nan
    """NaN where TensorFlow 2 wrote it, as is `sum_squares`."""
    sum_squares: float = math.nan


class Image(NamedTuple):
    width: int
    height: int
    encoded: bytes
    """The PNG, GIF or JPEG file."""


class Audio(NamedTuple):
    sample_rate: Optional[float]
    encoded: bytes
    """The WAV file."""


def decode(kind: str, value: proto.Message) -> List[Any]:
    """What a Summary.Value holds. TensorFlow 2 puts several images or clips into one."""
    return _DECODERS.get(kind, _array)(value)


def _tensor(value: proto.Message) -> Tensor:
    return Tensor(value.raw(event.TENSOR))


def _array(value: proto.Message) -> List[Any]:
    array = _tensor(value).to_array()
    return [value.raw(event.TENSOR) if array is None else array]


def _text(value: proto.Message) -> List[Any]:
    tensor = _tensor(value)
    if tensor.dtype != dtypes.STRING:
        return _array(value)
    texts = [proto.decode_text(each) for each in tensor.strings()]
    if len(texts) == tensor.size == 1:
        return texts
    array = tensor.to_array()
    array.flat = texts
    return [array]


def _histogram(value: proto.Message) -> List[Any]:
    import numpy as np

    if event.HISTO in value:
        old = value.child(event.HISTO)
        limits, counts = np.array(old.reals(6)), np.array(old.reals(7))
        return [Histogram(old.real(1), old.real(2), limits, counts, old.real(4), old.real(5))]
    tensor = _tensor(value)
    if tensor.dtype not in dtypes.NUMERIC or (tensor.size and tensor.shape[1:] != (3,)):
        raise proto.DecodeError("a histogram is not a table of three columns")
    left, right, counts = tensor.to_array().astype(float).reshape(-1, 3).T
    low, high = (float(left[0]), float(right[-1])) if tensor.size else (0.0, 0.0)
    return [Histogram(low, high, right, counts)]


def _images(value: proto.Message) -> List[Any]:
    if event.IMAGE in value:
        old = value.child(event.IMAGE)
        return [Image(old.integer(2), old.integer(1), old.raw(4))]
    try:
        width, height, *files = _tensor(value).strings()
        return [Image(int(width), int(height), file) for file in files]
    except ValueError:
        raise proto.DecodeError("images do not begin with their width and height") from None


def _audio(value: proto.Message) -> List[Any]:
    if event.AUDIO in value:
        old = value.child(event.AUDIO)
        return [Audio(old.real(1, "f"), old.raw(4))]
    files = _tensor(value).strings()[::2]  # Each has a label after it.
    rates = [float(int.from_bytes(f[24:28], "little")) if f[:4] == b"RIFF" else None for f in files]
    return list(map(Audio, rates, files))


def _hparams(value: proto.Message) -> List[Any]:
    """A dict for a session's start; for the plugin's other records, their bytes."""
    content = value.child(event.METADATA).child(1).raw(2)
    data = proto.Message(content)
    if 3 not in data:
        return [content]
    found = {}
    for entry in map(proto.Message, data.child(3).all(1)):
        item = entry.child(2)
        choices = {2: item.real(2), 3: item.text(3), 4: bool(item.integer(4))}
        found[entry.text(1)] = next((x for field, x in choices.items() if field in item), None)
    return [found]


_DECODERS: Dict[str, Callable[[proto.Message], List[Any]]] = {
    "text": _text,
    "histogram": _histogram,
    "image": _images,
    "audio": _audio,
    "hparams": _hparams,
}
