"""TensorFlow's messages for summaries, without protobuf. This stands in for each `_pb2` module."""

from ...pickles import pickled_as
from ...wire import dtypes
from ...wire.message import Field, Message
from ...wire.scalar_types import (
    BOOL,
    BYTES,
    DOUBLE,
    FLOAT,
    INT32,
    INT64,
    STRING,
    UINT32,
    UINT64,
    enum,
)

DATA_CLASS_UNKNOWN, DATA_CLASS_SCALAR, DATA_CLASS_TENSOR, DATA_CLASS_BLOB_SEQUENCE = range(4)

_DATA_CLASS = enum(**{name: n for name, n in globals().items() if name.startswith("DATA_CLASS_")})
_DATA_TYPE = enum(**{f"DT_{name}": n for name, n in vars(dtypes).items() if type(n) is int})


class _Message(Message):
    """Gives each message the public name under which it is pickled."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        pickled_as("stand_ins.tensorflow")(cls)


class TensorShapeProto(_Message):
    class Dim(_Message):
        size = Field(1, INT64)
        name = Field(2, STRING)

    dim = Field(2, Dim, repeated=True)
    unknown_rank = Field(3, BOOL)


class TensorProto(_Message):
    dtype = Field(1, _DATA_TYPE)
    tensor_shape = Field(2, TensorShapeProto)
    version_number = Field(3, INT32)
    tensor_content = Field(4, BYTES)
    float_val = Field(5, FLOAT, repeated=True)
    double_val = Field(6, DOUBLE, repeated=True)
    int_val = Field(7, INT32, repeated=True)
    string_val = Field(8, BYTES, repeated=True)
    int64_val = Field(10, INT64, repeated=True)
    bool_val = Field(11, BOOL, repeated=True)
    half_val = Field(13, INT32, repeated=True)
    uint32_val = Field(16, UINT32, repeated=True)
    uint64_val = Field(17, UINT64, repeated=True)


class HistogramProto(_Message):
    min = Field(1, DOUBLE)
    max = Field(2, DOUBLE)
    num = Field(3, DOUBLE)
    sum = Field(4, DOUBLE)
    sum_squares = Field(5, DOUBLE)
    bucket_limit = Field(6, DOUBLE, repeated=True)
    bucket = Field(7, DOUBLE, repeated=True)


class SummaryDescription(_Message):
    type_hint = Field(1, STRING)


class SummaryMetadata(_Message):
    class PluginData(_Message):
        plugin_name = Field(1, STRING)
        content = Field(2, BYTES)

    plugin_data = Field(1, PluginData)
    display_name = Field(2, STRING)
    summary_description = Field(3, STRING)
    data_class = Field(4, _DATA_CLASS)


class Image(_Message):
    height = Field(1, INT32)
    width = Field(2, INT32)
    colorspace = Field(3, INT32)
    encoded_image_string = Field(4, BYTES)


class Audio(_Message):
    sample_rate = Field(1, FLOAT)
    num_channels = Field(2, INT64)
    length_frames = Field(3, INT64)
    encoded_audio_string = Field(4, BYTES)
    content_type = Field(5, STRING)


class Value(_Message):
    tag = Field(1, STRING)
    simple_value = Field(2, FLOAT, oneof="value")
    obsolete_old_style_histogram = Field(3, BYTES, oneof="value")
    image = Field(4, Image, oneof="value")
    histo = Field(5, HistogramProto, oneof="value")
    audio = Field(6, Audio, oneof="value")
    node_name = Field(7, STRING)
    tensor = Field(8, TensorProto, oneof="value")
    metadata = Field(9, SummaryMetadata)


class Summary(_Message):
    Audio = Audio
    Image = Image
    Value = Value

    value = Field(1, Value, repeated=True)


class LogMessage(_Message):
    UNKNOWN, DEBUGGING, INFO, WARN, ERROR, FATAL = range(0, 60, 10)

    level = Field(1, enum(UNKNOWN=0, DEBUGGING=10, INFO=20, WARN=30, ERROR=40, FATAL=50))
    message = Field(2, STRING)


class SessionLog(_Message):
    STATUS_UNSPECIFIED, START, STOP, CHECKPOINT = range(4)

    status = Field(1, enum(STATUS_UNSPECIFIED=0, START=1, STOP=2, CHECKPOINT=3))
    checkpoint_path = Field(2, STRING)
    msg = Field(3, STRING)


class TaggedRunMetadata(_Message):
    tag = Field(1, STRING)
    run_metadata = Field(2, BYTES)


class RunMetadata(_Message):
    """Only a session could fill it, so it has no fields here, and just keeps what it parses."""


class SourceMetadata(_Message):
    writer = Field(1, STRING)


class Event(_Message):
    wall_time = Field(1, DOUBLE)
    step = Field(2, INT64)
    file_version = Field(3, STRING, oneof="what")
    graph_def = Field(4, BYTES, oneof="what")
    summary = Field(5, Summary, oneof="what")
    log_message = Field(6, LogMessage, oneof="what")
    session_log = Field(7, SessionLog, oneof="what")
    tagged_run_metadata = Field(8, TaggedRunMetadata, oneof="what")
    meta_graph_def = Field(9, BYTES, oneof="what")
    source_metadata = Field(10, SourceMetadata)
