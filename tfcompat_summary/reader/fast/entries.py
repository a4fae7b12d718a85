"""Reads the values in all summaries of a stretch.

A value consists of a tag, its data, and a frame: the bytes around the data. A run has few distinct
tags and frames. So each gets a number, and the plain path decodes only one example of it.
"""

import math
from typing import Dict, List, NamedTuple, Optional, Tuple

import numpy as np

from ...values import Array
from ...wire import proto
from ...wire.fields import TensorProto, Value
from ..event_index import SCALAR, VALUE_KINDS, Entry, index_value
from .columns import Spans, bytes_at, contents, distinct, floats_at
from .heads import Heads
from .tags import UNKNOWN, TagTable
from .walking import Walker

_MAX_FRAMES = 10_000  # Past this, new ones are not kept, so that they cannot fill the memory.


def _key(field: int, wire_type: int = proto.DELIMITED) -> int:
    return proto.key(field, wire_type)[0]


def _any_of(*fields: int) -> Array:
    """A table of which bytes are the key of one of these delimited fields."""
    table = np.zeros(256, bool)
    table[list(map(_key, fields))] = True
    return table


_TAG_KEY = _key(Value.TAG)
_TENSOR_KEY = _key(Value.TENSOR)
_SIMPLE_KEY = _key(Value.SIMPLE_VALUE, proto.FIXED32)
_DTYPE_KEY = _key(TensorProto.DTYPE, proto.VARINT)
_SHAPE_KEY = _key(TensorProto.TENSOR_SHAPE)
_STRING_KEY = _key(TensorProto.STRING_VAL)
_SIMPLE_ZERO = proto.float32(Value.SIMPLE_VALUE, 0)
_IS_CONTENT = _any_of(Value.IMAGE, Value.HISTO, Value.AUDIO, Value.TENSOR)
_IS_ELEMENTS = _any_of(
    TensorProto.TENSOR_CONTENT,
    TensorProto.FLOAT_VAL,
    TensorProto.DOUBLE_VAL,
    TensorProto.STRING_VAL,
)


class ValueForm(NamedTuple):
    """What is known of a value besides its tag and its number."""

    kind: str
    width: int
    """4 for a float32 scalar, 8 for a float64 one, and otherwise 0."""
    has_valid_tag: bool = True
    blank: Optional[bytes] = None
    """The bytes after its tag, without the data. None if the data is a message, or unusual."""


class Entries(NamedTuple):
    """A row for each value, in the order of the file."""

    records: Array
    """The row of its record."""
    tags: Array
    forms: Array
    """These two are indices into the lists of an EntryReader."""
    numbers: Array
    """NaN, unless it is a scalar."""

    def only(self, kept: Array) -> "Entries":
        if kept.all():
            return self
        rows = np.flatnonzero(kept)
        return Entries(*(column.take(rows) for column in self))


class EntryReader:
    """Numbers the tags and forms that it meets, across the stretches of a run."""

    def __init__(self) -> None:
        self._table = TagTable()
        self.tags = self._table.names
        self.forms: List[ValueForm] = []
        self._form_ids: Dict[ValueForm, int] = {}
        self._frame_ids: Dict[Tuple[bytes, bytes], int] = {}
        self._simple = self._form_id(ValueForm(SCALAR, width=4, blank=_SIMPLE_ZERO))
        self._walker = Walker()

    def kinds(self, forms: Array) -> Array:
        """The index in VALUE_KINDS of each form's kind."""
        return np.array([VALUE_KINDS.index(form.kind) for form in self.forms]).take(forms)

    def read(self, data: bytes, heads: Heads) -> Entries:
        """Raises DecodeError if a summary is not a plain list of well-formed values."""
        records, values = self._walker.find_values(data, heads.summaries)
        entries = Entries(records, *self._read_values(data, values))
        others = [(row, entry) for row, event in heads.indexed.items() for entry in event.entries]
        if not others:
            return entries
        rows = [(row, *self._numbered(entry)) for row, entry in others]
        before = records.searchsorted([row for row, _ in others])
        return Entries(*(np.insert(old, before, new) for old, new in zip(entries, zip(*rows))))

    def _read_values(self, data: bytes, values: Spans) -> Tuple[Array, Array, Array]:
        starts, stops = values
        if not len(starts):
            return starts, starts, np.zeros(0)
        tag_starts, tag_stops = contents(data, starts)
        has_tag = bytes_at(data, starts) == _TAG_KEY
        has_tag &= (tag_starts < tag_stops) & (tag_stops < stops)
        untagged = np.flatnonzero(~has_tag)
        tag_starts[untagged] = tag_stops[untagged] = 0
        tags = self._table.numbers(data, (tag_starts, tag_stops))
        tags[untagged] = UNKNOWN

        # Most values are a tag and a float32 with no more around them.
        forms = np.full(len(starts), self._simple)
        numbers = floats_at(data, stops - 4, 4)
        is_simple = (bytes_at(data, tag_stops) == _SIMPLE_KEY) & (tag_stops + 5 == stops)
        framed = np.flatnonzero(~is_simple & (tags != UNKNOWN))
        if len(framed):
            spans = tag_stops[framed], stops[framed]
            forms[framed], numbers[framed] = self._read_frames(data, spans)

        for row in np.flatnonzero((tags == UNKNOWN) | (forms == UNKNOWN)).tolist():
            entry = index_value(data[starts[row] : stops[row]])
            tags[row], forms[row], numbers[row] = self._numbered(entry)
        return tags, forms, numbers

    def _read_frames(self, data: bytes, rests: Spans) -> Tuple[Array, Array]:
        """The form and number of each value, given all that follows its tag."""
        before, inside, after = _split_at_data(data, rests)
        examples, alike = distinct(data, [before, after])
        places = zip(*(column[examples].tolist() for column in (*rests, *before, *inside)))
        ids = [self._frame_id(data, *example) for example in places]
        widths = np.array([0 if n == UNKNOWN else self.forms[n].width for n in ids]).take(alike)

        forms = np.array(ids).take(alike)
        numbers = np.full(len(alike), math.nan)
        forms[(widths > 0) & (widths != inside[1] - inside[0])] = UNKNOWN
        for width in (4, 8):
            scalars = np.flatnonzero(widths == width)
            numbers[scalars] = floats_at(data, inside[0][scalars], width)
        return forms, numbers

    def _frame_id(self, data: bytes, *places: int) -> int:
        """The form's number. `places` span what follows an example's tag, its head and its data."""
        start, stop, head_start, head_stop, data_start, data_stop = places
        frame = head, tail = data[head_start:head_stop], data[data_stop:stop]
        if frame not in self._frame_ids and head and len(self._frame_ids) < _MAX_FRAMES:
            data_at = range(data_start - start, data_stop - start)
            form = _form_of(data[start:stop], data_at, head, tail)
            self._frame_ids[frame] = UNKNOWN if form is None else self._form_id(form)
        return self._frame_ids.get(frame, UNKNOWN)

    def _numbered(self, entry: Entry) -> Tuple[int, int, float]:
        form = ValueForm(entry.kind, len(entry.number_at), entry.has_valid_tag)
        return self._table.number(entry.tag), self._form_id(form), entry.number

    def _form_id(self, form: ValueForm) -> int:
        number = self._form_ids.setdefault(form, len(self.forms))
        if number == len(self.forms):
            self.forms.append(form)
        return number


def _split_at_data(data: bytes, rests: Spans) -> Tuple[Spans, Spans, Spans]:
    """Each value's head, its data and its tail. The frame is the head and tail, without lengths.

    The data is a float32, the elements that end a tensor, or else a whole message.
    If no such field follows the tag, all three are empty.
    """
    keys, stops = rests
    key = bytes_at(data, keys)
    starts, ends = contents(data, keys)
    is_simple = key == _SIMPLE_KEY
    starts = np.where(is_simple, keys + 1, starts)
    ends = np.where(is_simple, keys + 5, ends)

    elements_key = contents(data, starts + 2)[1]  # It follows the type and the shape.
    elements_start, elements_end = contents(data, elements_key)
    is_flat = (key == _TENSOR_KEY) & (elements_end == ends)
    is_flat &= (bytes_at(data, starts) == _DTYPE_KEY) & (bytes_at(data, starts + 1) < 0x80)
    is_flat &= bytes_at(data, starts + 2) == _SHAPE_KEY
    is_flat &= _IS_ELEMENTS.take(bytes_at(data, elements_key))

    head_starts: Array = np.where(is_flat, starts, keys)
    head_stops: Array = np.where(is_flat, elements_key + 1, keys + 1)
    inner_starts: Array = np.where(is_flat, elements_start, starts)
    others = np.flatnonzero(~(is_simple | _IS_CONTENT.take(key)) | (ends > stops))
    for places in (head_starts, head_stops, inner_starts, ends):
        places[others] = stops[others]
    return (head_starts, head_stops), (inner_starts, ends), (ends, stops)


def _form_of(example: bytes, data_at: range, head: bytes, tail: bytes) -> Optional[ValueForm]:
    """The form of all values with this head and tail, or None if their data could change it."""
    tag = proto.string(Value.TAG, "x")
    entry = index_value(tag + example, -len(tag))
    if entry.kind == SCALAR:
        is_fixed = bool(data_at) and entry.number_at == data_at
    else:
        is_fixed = entry.kind != "tensor" or (head[0], head[-1]) == (_DTYPE_KEY, _STRING_KEY)
    if not is_fixed or entry.tag_at != range(-1, 0):
        return None
    blanks = {_SIMPLE_KEY: _SIMPLE_ZERO, _DTYPE_KEY: proto.nested(Value.TENSOR, head + b"\0")}
    blank = blanks[head[0]] + tail if head[0] in blanks else None
    return ValueForm(entry.kind, len(entry.number_at), blank=blank)
