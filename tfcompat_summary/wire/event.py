"""The Event message, which every record holds."""

import struct

from . import proto
from .fields import Event, SessionLog, SessionStatus
from .proto import varint

# The content of the event which says that a run starts again from its step.
RESTART = proto.nested(Event.SESSION_LOG, proto.integer(SessionLog.STATUS, SessionStatus.START))

# TensorBoard cannot serve a response above 256 MiB.
MAX_SIZE = 200 * 2**20

_TIME_KEY, _STEP_KEY = Event.WALL_TIME << 3 | proto.FIXED64, Event.STEP << 3 | proto.VARINT
_head_without_step = struct.Struct("<BdB").pack
_short_head = struct.Struct("<BdBBB").pack


def encode(wall_time: float, step: int, content: bytes) -> bytes:
    """An Event around `content`, its other fields. Step 0 is written out like any other."""
    if 0x80 <= step < 0x4000:  # Most steps take two bytes, which the same `pack` can write.
        return _short_head(_TIME_KEY, wall_time, _STEP_KEY, step & 0x7F | 0x80, step >> 7) + content
    return _head_without_step(_TIME_KEY, wall_time, _STEP_KEY) + varint(step) + content


def file_version(wall_time: float) -> bytes:
    """The event that opens every file."""
    version = proto.string(Event.FILE_VERSION, "brain.Event:2")
    return proto.double(Event.WALL_TIME, wall_time) + version
