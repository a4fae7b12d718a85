"""The Event message, which every record holds."""

import functools
import struct
from typing import Callable, Tuple

from . import proto
from .fields import Event, SessionLog, SessionStatus
from .proto import varint

# The content of the event which says that a run starts again from its step.
RESTART = proto.nested(Event.SESSION_LOG, proto.integer(SessionLog.STATUS, SessionStatus.START))

# TensorBoard cannot serve a response above 256 MiB.
MAX_SIZE = 200 * 2**20

_TIME_KEY = Event.WALL_TIME << 3 | proto.FIXED64
_STEP_KEY = Event.STEP << 3 | proto.VARINT
_head_without_step = struct.Struct("<BdB").pack
_short_head = struct.Struct("<BdBBB").pack


def encode(wall_time: float, step: int, content: bytes) -> bytes:
    """An Event around `content`, its other fields. Step 0 is written out like any other."""
    if 0x80 <= step < 0x4000:  # Most steps take two bytes, which the same `pack` can write.
        return _short_head(_TIME_KEY, wall_time, _STEP_KEY, step & 0x7F | 0x80, step >> 7) + content
    return _head_without_step(_TIME_KEY, wall_time, _STEP_KEY) + varint(step) + content


def float_encoder(head: bytes) -> Callable[[float, int, float], bytes]:
    """`encode(wall_time, step, head + float32)` as a function that usually needs one `pack`.

    A number beyond float32, or a step beyond int64, raises OverflowError.
    """
    one, two, three, four = _packers(len(head))

    def encode_float(when: float, step: int, number: float) -> bytes:
        if step < 0x4000:
            if step >= 0x80:
                return two(_TIME_KEY, when, _STEP_KEY, step & 0x7F | 0x80, step >> 7, head, number)
            if step >= 0:
                return one(_TIME_KEY, when, _STEP_KEY, step, head, number)
        elif step < 0x10000000:
            a = step & 0x7F | 0x80
            b = step >> 7 & 0x7F | 0x80
            c = step >> 14
            if c < 0x80:
                return three(_TIME_KEY, when, _STEP_KEY, a, b, c, head, number)
            return four(_TIME_KEY, when, _STEP_KEY, a, b, c & 0x7F | 0x80, c >> 7, head, number)
        if not -(2**63) <= step < 2**63:
            raise OverflowError("the step does not fit 64 bits")
        return encode(when, step, head + struct.pack("<f", number))

    return encode_float


@functools.lru_cache(maxsize=256)
def _packers(head_size: int) -> Tuple[Callable[..., bytes], ...]:
    """A `pack` function for each size of step, from one byte to four."""
    return tuple(struct.Struct(f"<BdB{size}B{head_size}sf").pack for size in range(1, 5))


def file_version(wall_time: float) -> bytes:
    """The event that opens every file."""
    version = proto.string(Event.FILE_VERSION, "brain.Event:2")
    return proto.double(Event.WALL_TIME, wall_time) + version
