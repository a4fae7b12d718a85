"""Sound, as 16-bit WAV."""

import struct
from typing import Any

from ..errors import WarnOnce
from ..values import Array, to_float, to_real_array
from ..wire import proto
from ..wire.event import AUDIO
from .value import Value, check_size

KIND = "audio"

_MAX_CHANNELS = 8


def encode(tag: str, sound: Any, sample_rate: Any, warn: WarnOnce) -> Value:
    rate = to_float(tag, sample_rate, "sample rate")
    if not 1 <= rate < 1e8:
        raise ValueError(f"tag {tag!r}: {sample_rate} is not a sample rate")
    array = to_real_array(tag, sound)
    check_size(tag, 2 * array.size)
    samples = _to_int16(tag, _by_frame(tag, array), warn)
    frames, channels = samples.shape
    data = samples.tobytes()
    layout = struct.pack(
        "<HHIIHH", 1, channels, round(rate), round(rate) * 2 * channels, 2 * channels, 16
    )
    wav = _chunk(b"RIFF", b"WAVE" + _chunk(b"fmt ", layout) + _chunk(b"data", data))
    message = proto.float32(1, rate) + proto.integer(2, channels) + proto.integer(3, frames)
    message += proto.nested(4, wav) + proto.string(5, "audio/wav")
    return Value(tag, KIND, proto.nested(AUDIO, message))


def _chunk(name: bytes, content: bytes) -> bytes:
    return name + struct.pack("<I", len(content)) + content


def _by_frame(tag: str, array: Array) -> Array:
    """Frames by channels. The shorter axis is taken for the channels."""
    squeezed = array.squeeze()
    if squeezed.ndim < 2:
        return squeezed.reshape(squeezed.size, 1)
    if squeezed.ndim > 2 or not 0 < min(squeezed.shape) <= _MAX_CHANNELS:
        raise ValueError(
            f"tag {tag!r}: shape {array.shape} is not one clip of up to {_MAX_CHANNELS} channels"
        )
    return squeezed.T if squeezed.shape[0] < squeezed.shape[1] else squeezed


def _to_int16(tag: str, samples: Array, warn: WarnOnce) -> Array:
    import numpy as np

    if samples.dtype == np.int16:
        return samples.astype("<i2")
    samples = samples.astype(np.float64)
    with np.errstate(invalid="ignore"):
        if not (np.abs(samples) <= 1).all():
            warn(f"tag {tag!r}: sound runs from -1 to 1; other values are clipped")
            samples = np.nan_to_num(samples.clip(-1, 1))
    return np.rint(samples * 32767).astype("<i2")
