"""Sound, as 16-bit WAV."""

import io
from typing import Any

from ..errors import WarnOnce
from ..values import Array, to_float, to_real_array
from ..wire import fields, proto
from ..wire.fields import Audio
from .value import Value, check_size, refusal

KIND = "audio"

_MAX_CHANNELS = 8


def encode(tag: str, sound: Any, sample_rate: Any, warn: WarnOnce) -> Value:
    samples = _by_frame(tag, to_real_array(tag, sound))
    file = to_wav(tag, samples, sample_rate, warn)
    frames, channels = samples.shape
    message = proto.float32(Audio.SAMPLE_RATE, to_float(tag, sample_rate))
    message += proto.integer(Audio.NUM_CHANNELS, channels)
    message += proto.integer(Audio.LENGTH_FRAMES, frames)
    message += proto.nested(Audio.ENCODED_AUDIO_STRING, file)
    message += proto.string(Audio.CONTENT_TYPE, "audio/wav")
    return Value(tag, KIND, proto.nested(fields.Value.AUDIO, message))


def to_wav(tag: str, samples: Array, sample_rate: Any, warn: WarnOnce) -> bytes:
    """`samples` has the shape (frames, channels)."""
    import wave

    rate = to_float(tag, sample_rate, "sample rate")
    if not 1 <= rate < 1e8:
        raise refusal(tag, f"{sample_rate} is not a sample rate")
    check_size(tag, 2 * samples.size)
    file = io.BytesIO()
    with wave.open(file, "wb") as wav:
        wav.setparams((samples.shape[1], 2, round(rate), len(samples), "NONE", ""))
        wav.writeframes(_to_int16(tag, samples, warn).tobytes())
    return file.getvalue()


def _by_frame(tag: str, array: Array) -> Array:
    """Reshape to (frames, channels). The shorter axis is taken for the channels."""
    squeezed = array.squeeze()
    if squeezed.ndim < 2:
        return squeezed.reshape(squeezed.size, 1)
    if squeezed.ndim > 2 or not 0 < min(squeezed.shape) <= _MAX_CHANNELS:
        raise refusal(tag, f"shape {array.shape} is not one clip of up to {_MAX_CHANNELS} channels")
    return squeezed.T if squeezed.shape[0] < squeezed.shape[1] else squeezed


def _to_int16(tag: str, samples: Array, warn: WarnOnce) -> Array:
    import numpy as np

    if samples.dtype == np.int16:
        return samples
    samples = samples.astype(np.float64)
    with np.errstate(invalid="ignore"):
        if not (np.abs(samples) <= 1).all():
            warn(f"tag {tag!r}: sound runs from -1 to 1; other values are clipped")
            samples = np.nan_to_num(samples.clip(-1, 1))
    return np.rint(samples * 32767).astype(np.int16)
