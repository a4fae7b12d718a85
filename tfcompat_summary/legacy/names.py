"""Every name that `patch()` restores. The table in docs/patching.md is checked against it.

A source is `module:attribute`, or a module alone. With several, the first that exists counts.
"""

from typing import NamedTuple, Optional, Tuple

from ..environment.quirks import EVENTS_WRITER_HOMES as _EVENTS_WRITER_HOMES

ADD = "add"  # where it is missing
LAZY = "lazy"  # in a module of our making, on first use: the source may not be installed
REPLACE = "replace"  # on TensorFlow 2, also where it is not
WRAP = "wrap"  # on TensorFlow 2: the source makes the new function from the one that is there


class Name(NamedTuple):
    path: str
    sources: Tuple[str, ...]
    stand_in: Optional[str] = None
    """Its source when there is no TensorFlow, if it works then."""
    how: str = ADD


_V1 = "tensorflow:compat.v1."
_OPS = "tensorflow.python.ops.summary_ops_v2:"
_PROJECTOR = "tensorboard.plugins.projector"
PROTO = "tensorboard.compat.proto."


def _message(path: str, proto_module: str) -> Name:
    stand_in = f"{PROTO}{proto_module}:{path.rpartition('.')[2]}"
    return Name(f"tensorflow.{path}", (_V1 + path,), stand_in)


def _anywhere(path: str, source: str, how: str = ADD) -> Name:
    return Name(f"tensorflow.{path}", (source,), source, how)


def _with_tf(path: str, *sources: str, how: str = ADD) -> Name:
    return Name(f"tensorflow.{path}", sources, None, how)


def _contrib(name: str, *op_names: str) -> Name:
    return _with_tf(f"contrib.summary.{name}", *(_OPS + each for each in (*op_names, name)))


def _projector(name: str, source: str, how: str = LAZY) -> Name:
    return _with_tf(f"contrib.tensorboard.plugins.projector.{name}", source, how=how)


_OWN_EVENTS_WRITER = ".events_writer:EventsWriter"
_EVENTS_WRITERS = (*(f"{home}:EventsWriter" for home in _EVENTS_WRITER_HOMES), _OWN_EVENTS_WRITER)

TENSORFLOW = (
    # Messages
    _message("Summary", "summary_pb2"),
    _message("Event", "event_pb2"),
    _message("HistogramProto", "summary_pb2"),
    _message("SummaryMetadata", "summary_pb2"),
    _message("SessionLog", "event_pb2"),
    _message("RunMetadata", "config_pb2"),
    _message("summary.Summary", "summary_pb2"),
    _message("summary.Event", "event_pb2"),
    _message("summary.SessionLog", "event_pb2"),
    _message("summary.SummaryDescription", "summary_pb2"),
    _message("summary.TaggedRunMetadata", "event_pb2"),
    Name("tensorflow.VERSION", ("tensorflow:__version__",), ".stand_in:VERSION"),
    # Writing and reading
    _anywhere("summary.FileWriter", ".file_writer:FileWriter", REPLACE),
    _anywhere("summary.FileWriterCache", ".file_writer:FileWriterCache", REPLACE),
    *(
        Name(f"{home}.EventsWriter", _EVENTS_WRITERS, _OWN_EVENTS_WRITER)
        for home in _EVENTS_WRITER_HOMES
    ),
    _anywhere("train.summary_iterator", ".iterator:summary_iterator"),
    # Graph mode
    _with_tf("summary.scalar", ".two_apis:scalar", how=WRAP),
    _with_tf("summary.histogram", ".two_apis:histogram", how=WRAP),
    _with_tf("summary.image", ".two_apis:image", how=WRAP),
    _with_tf("summary.audio", ".two_apis:audio", how=WRAP),
    _with_tf("summary.text", ".two_apis:text", how=WRAP),
    _with_tf("summary.tensor_summary", _V1 + "summary.tensor_summary"),
    _with_tf("summary.merge", _V1 + "summary.merge"),
    _with_tf("summary.merge_all", _V1 + "summary.merge_all"),
    # TensorFlow 2 still has the code of tf.contrib.summary, partly under new names.
    _contrib("SummaryWriter"),
    _contrib("all_summary_ops", "all_v2_summary_ops"),
    _contrib("always_record_summaries"),
    _contrib("audio"),
    _contrib("create_file_writer"),
    _contrib("create_summary_file_writer"),
    _contrib("eval_dir"),
    _contrib("flush", "legacy_raw_flush"),
    _contrib("generic"),
    _contrib("graph", "graph_v1"),
    _contrib("histogram"),
    _contrib("image"),
    _contrib("import_event"),
    _contrib("initialize"),
    _contrib("never_record_summaries"),
    _contrib("record_summaries_every_n_global_steps"),
    _contrib("scalar"),
    _contrib("should_record_summaries", "_legacy_contrib_should_record_summaries"),
    _contrib("summary_writer_initializer_op"),
    _projector("EmbeddingInfo", f"{_PROJECTOR}:EmbeddingInfo"),
    _projector("ProjectorConfig", f"{_PROJECTOR}:ProjectorConfig"),
    _projector("SpriteMetadata", f"{_PROJECTOR}:SpriteMetadata"),
    _projector("projector_config_pb2", f"{_PROJECTOR}.projector_config_pb2"),
    _projector("visualize_embeddings", ".projector:visualize_embeddings", ADD),
    # From before 1.0
    _anywhere("train.SummaryWriter", ".file_writer:FileWriter"),
    _anywhere("train.SummaryWriterCache", ".file_writer:FileWriterCache"),
    _with_tf("scalar_summary", ".before_1_0:scalar_summary"),
    _with_tf("histogram_summary", ".before_1_0:histogram_summary"),
    _with_tf("image_summary", ".before_1_0:image_summary"),
    _with_tf("audio_summary", ".before_1_0:audio_summary"),
    _with_tf("merge_summary", ".before_1_0:merge_summary"),
    _with_tf("merge_all_summaries", ".before_1_0:merge_all_summaries"),
)

TOIMAGE = Name("scipy.misc.toimage", (".images:toimage",), ".images:toimage")
