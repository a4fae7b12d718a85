"""TensorFlow 1's summary API. All code sees it, old or not."""

from ...environment.quirks import EVENTS_WRITER_HOMES
from ..engine.rows import REPLACE, WRAP, Hook, Row
from . import SHIMS, TF_2

KINDS_IN_BOTH = ("scalar", "histogram", "image", "audio", "text")  # Each version has its own.

_BEFORE_1_0 = """
    scalar_summary histogram_summary image_summary audio_summary merge_summary merge_all_summaries
""".split()
_WRITER = f"{SHIMS}.file_writer:FileWriter"
_CACHE = f"{SHIMS}.file_writer:FileWriterCache"
_ITERATOR = f"{SHIMS}.summary_iterator:summary_iterator"
_EVENTS_WRITER = f"{SHIMS}.events_writer:EventsWriter"
_EVENTS_WRITERS = (*(f"{home}:EventsWriter" for home in EVENTS_WRITER_HOMES), _EVENTS_WRITER)

_PROTOS = f"{SHIMS}.protos:modules()"
_MESSAGES = {
    "summary_pb2": """
        Summary HistogramProto SummaryMetadata summary.Summary summary.SummaryDescription
    """,
    "event_pb2": "Event SessionLog summary.Event summary.SessionLog summary.TaggedRunMetadata",
    "config_pb2": "RunMetadata",
}
_PROTO_MODULES = (
    "framework.summary_pb2",
    "framework.tensor_pb2",
    "framework.tensor_shape_pb2",
    "util.event_pb2",
)

ROWS = [
    *(Row(f"tensorflow.{name}", (f"{SHIMS}.before_1_0:{name}",)) for name in _BEFORE_1_0),
    *(
        Row(
            f"tensorflow.summary.{kind}",
            (f"{SHIMS}.summary_dispatch:{kind}",),
            stand_in=f"tfcompat_summary.summary:{kind}",
            when=WRAP,
            era=TF_2,
        )
        for kind in KINDS_IN_BOTH
    ),
    *(
        Row(f"tensorflow.summary.{name}", (f"tensorflow:compat.v1.summary.{name}",))
        for name in ("tensor_summary", "merge", "merge_all")
    ),
    Row("tensorflow.summary.FileWriter", (_WRITER,), stand_in=_WRITER, when=REPLACE),
    Row("tensorflow.summary.FileWriterCache", (_CACHE,), stand_in=_CACHE, when=REPLACE),
    Row("tensorflow.train.SummaryWriter", (_WRITER,), stand_in=_WRITER),
    Row("tensorflow.train.SummaryWriterCache", (_CACHE,), stand_in=_CACHE),
    Row("tensorflow.train.summary_iterator", (_ITERATOR,), stand_in=_ITERATOR),
    Row("tensorflow.python.summary.summary_iterator.summary_iterator", stand_in=_ITERATOR),
    *(
        Row(f"{home}.EventsWriter", _EVENTS_WRITERS, stand_in=_EVENTS_WRITER, era=TF_2)
        for home in EVENTS_WRITER_HOMES
    ),
    *(
        Row(
            f"tensorflow.{path}",
            (f"tensorflow:compat.v1.{path}",),
            stand_in=f"{_PROTOS}.{module}.{path.rpartition('.')[2]}",
        )
        for module, paths in _MESSAGES.items()
        for path in paths.split()
    ),
    *(
        Row(f"tensorflow.core.{path}", stand_in=f"{_PROTOS}.{path.partition('.')[2]}")
        for path in _PROTO_MODULES
    ),
]

HOOKS = [
    Hook("tensorflow", f"{SHIMS}.tf2_writers:share_cache"),
    Hook("tensorflow", f"{SHIMS}.tf2_writers:add_old_method"),
]
