"""An event's index: its time, step, tags and scalars, and where in the payload each lies.

This is the plain path. With the positions in one example, `fast/` reads all values like it.
"""

import struct
from typing import Dict, Iterable, List, NamedTuple, Optional, Tuple

from ..wire import dtypes, fields, proto
from ..wire.fields import Event, Summary, Value
from ..wire.proto import DELIMITED, FIXED32, FIXED64, VARINT
from .tensors import StoredTensor

SCALAR = "scalar"

_KIND_OF_FIELD = {Value.IMAGE: "image", Value.HISTO: "histogram", Value.AUDIO: "audio"}
# The kinds of tensor values. Scalars are recognised by their content, not by their plugin.
KIND_OF_PLUGIN = {"histograms": "histogram", "images": "image", "pr_curves": "pr_curve"}
KIND_OF_PLUGIN.update({n: n for n in ("audio", "text", "hparams", "mesh", "custom_scalars")})
VALUE_KINDS = (SCALAR, *KIND_OF_PLUGIN.values(), "tensor")
_NOWHERE = range(0)
_START_STATUS = proto.integer(fields.SessionLog.STATUS, fields.SessionStatus.START)
_SESSION_LOG_KEY = proto.key(Event.SESSION_LOG, DELIMITED)


class Entry(NamedTuple):
    """One value of the event's summary."""

    tag: str
    tag_at: range
    kind: str
    number: float
    """NaN, unless it is a scalar."""
    number_at: range
    """Empty, unless the number is a plain float32 or float64."""
    at: range
    """The whole Summary.Value message."""

    @property
    def has_valid_tag(self) -> bool:
        """Whether the tag is UTF-8. Other bytes have become escapes, which are longer."""
        return len(self.tag.encode()) == len(self.tag_at)


class EventIndex(NamedTuple):
    wall_time: float
    wall_time_at: range
    step: int
    step_at: range
    entries: List[Entry]
    restarts: bool
    """Whether it makes earlier points from its step on obsolete."""


class KindsByTag:
    """Remembers each tag's kind, which TensorFlow 1's writer gives only with the first value."""

    def __init__(self, known: Iterable[Tuple[str, str]] = ()) -> None:
        """`known` holds pairs of a tag and a kind."""
        self._by_tag: Dict[str, str] = {}
        for tag, kind in known:
            self.of(tag, kind)

    def of(self, tag: str, kind: str) -> str:
        """The true kind of a value. A bare "tensor" gets the kind that its tag had before."""
        if kind not in (SCALAR, "tensor"):
            self._by_tag[tag] = kind
        return self._by_tag.get(tag, kind) if kind == "tensor" else kind


def plugin_name(metadata: bytes) -> str:
    name = b""
    for field, wire_type, plugin_data, _ in proto.fields(metadata):
        if field == fields.SummaryMetadata.PLUGIN_DATA and wire_type == DELIMITED:
            for inner, inner_type, content, _ in proto.fields(plugin_data):
                if inner == fields.PluginData.PLUGIN_NAME and inner_type == DELIMITED:
                    name = content
    return proto.decode_text(name)


def index_event(payload: bytes) -> EventIndex:
    """Find the parts of an event. Raises DecodeError if `payload` is not one."""
    data: bytes = memoryview(payload) if len(payload) > 4096 else payload  # type: ignore[assignment]
    wall_time = 0.0
    wall_time_at = _NOWHERE
    step = 0
    step_at = _NOWHERE
    restarts = False
    entries = []
    start = 0
    for field, wire_type, content, end in proto.fields(data):
        if field == Event.WALL_TIME and wire_type == FIXED64:
            wall_time = struct.unpack("<d", content)[0]
            wall_time_at = range(end - 8, end)
        elif field == Event.STEP and wire_type == VARINT:
            step = content
            step_at = range(proto.read_varint(data, start)[1], end)
        elif field == Event.SUMMARY and wire_type == DELIMITED:
            base = end - len(content)
            for inner, inner_type, value, value_end in proto.fields(content):
                if inner == Summary.VALUE and inner_type == DELIMITED:
                    entries.append(index_value(value, base + value_end - len(value)))
        elif field == Event.SESSION_LOG and wire_type == DELIMITED:
            status = proto.ParsedMessage(content).integer(fields.SessionLog.STATUS)
            restarts = status == fields.SessionStatus.START
        start = end
    return EventIndex(wall_time, wall_time_at, step, step_at, entries, restarts)


def may_restart(payload: bytes) -> bool:
    """A quick test that every restart passes, and few other events do."""
    return _START_STATUS in payload and _SESSION_LOG_KEY in payload


def index_value(data: bytes, base: int = 0) -> Entry:
    """Find the parts of a Summary.Value that lies at `base` in its event."""
    tag_at = name_at = number_at = _NOWHERE
    kind = "tensor"
    number = float("nan")
    plugin = ""
    tensor: Optional[bytes] = None
    for field, wire_type, content, end in proto.fields(data):
        if field == Value.SIMPLE_VALUE and wire_type == FIXED32:
            kind = SCALAR
            number = struct.unpack("<f", content)[0]
            tensor = None
            number_at = range(base + end - 4, base + end)
        elif wire_type != DELIMITED:
            continue
        elif field == Value.TAG:
            tag_at = range(base + end - len(content), base + end)
        elif field == Value.NODE_NAME:
            name_at = range(base + end - len(content), base + end)
        elif field == Value.METADATA:
            plugin = plugin_name(content)
        elif field == Value.TENSOR:
            tensor = content
            tensor_at = base + end - len(content)
        elif field in _KIND_OF_FIELD:
            kind = _KIND_OF_FIELD[field]
            tensor = None

    if tensor is not None or kind == "tensor":
        kind = KIND_OF_PLUGIN.get(plugin, "tensor")
    # TensorFlow 1's writer keeps the metadata only on a tag's first value.
    if tensor is not None and plugin in ("", "scalars"):
        scalar = StoredTensor(tensor).number()
        if scalar is not None:
            kind = SCALAR
            number = scalar
            number_at = _float_in(tensor, tensor_at)
    if kind != SCALAR:
        number = float("nan")
        number_at = _NOWHERE
    tag_at = tag_at or name_at
    tag = proto.decode_text(data[tag_at.start - base : tag_at.stop - base]) if tag_at else ""
    return Entry(tag, tag_at, kind, number, number_at, range(base, base + len(data)))


def _float_in(tensor: bytes, base: int) -> range:
    """Where a tensor's one number lies, if it is a float32 or float64 that is stored once."""
    dtype = proto.ParsedMessage(tensor).integer(fields.TensorProto.DTYPE)
    if dtype not in (dtypes.FLOAT, dtypes.DOUBLE):
        return _NOWHERE
    holders = (fields.TensorProto.TENSOR_CONTENT, dtypes.NUMERIC[dtype].field)
    stored = [field for field in proto.fields(tensor) if field[0] in holders]
    if len(stored) != 1:
        return _NOWHERE
    field, wire_type, content, end = stored[0]
    width, single = (4, FIXED32) if dtype == dtypes.FLOAT else (8, FIXED64)
    allowed = (DELIMITED,) if field == fields.TensorProto.TENSOR_CONTENT else (DELIMITED, single)
    fits = wire_type in allowed and len(content) == width
    return range(base + end - width, base + end) if fits else _NOWHERE
