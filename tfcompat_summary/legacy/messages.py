"""`tf.Summary` and the other protocol messages. Without TensorFlow, tensorboard's serve."""

from ..patching.rows import Row

_PROTO = "tensorboard.compat.proto"
_HOMES = {
    "summary_pb2": ("Summary", "HistogramProto", "SummaryMetadata", "SummaryDescription"),
    "event_pb2": ("Event", "SessionLog", "TaggedRunMetadata"),
    "config_pb2": ("RunMetadata",),
}
_PATHS = """
    Summary Event HistogramProto SummaryMetadata SessionLog RunMetadata summary.Summary
    summary.Event summary.SessionLog summary.SummaryDescription summary.TaggedRunMetadata
""".split()


def _row(path: str) -> Row:
    name = path.rpartition(".")[2]
    (home,) = [module for module, names in _HOMES.items() if name in names]
    return Row(f"tensorflow.{path}", (f"tensorflow:compat.v1.{path}",), f"{_PROTO}.{home}:{name}")


ROWS = [
    *map(_row, _PATHS),
    Row("tensorflow.core.framework.summary_pb2", (), f"{_PROTO}.summary_pb2"),
    Row("tensorflow.core.util.event_pb2", (), f"{_PROTO}.event_pb2"),
]
