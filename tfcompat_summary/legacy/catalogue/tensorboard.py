"""The old paths to TensorBoard's readers, its summary functions and its projector."""

from ..engine.rows import FOR_OLD_CODE, Row
from . import SHIMS

OLD_PROJECTOR = "tensorflow.contrib.tensorboard.plugins.projector"

_PROJECTOR = "tensorboard.plugins.projector"
_READERS = "tensorboard.backend.event_processing"
_OLD_HOMES = ("python.summary", "tensorboard.backend", "tensorboard.backend.event_processing")
_SUMMARIES = """
    audio_pb custom_scalar custom_scalar_pb image_pb pr_curve pr_curve_pb pr_curve_raw_data_op
    pr_curve_raw_data_pb pr_curve_streaming_op
""".split()


def _row(path: str, source: str, stands_in: bool = False) -> Row:
    stand_in = source if stands_in else None
    return Row(path, (source,), stand_in, when=FOR_OLD_CODE, needs=("tensorboard",))


ROWS = [
    *(
        _row(f"tensorflow.{home}.{name}", f"{_READERS}.{name}", stands_in=True)
        for home in _OLD_HOMES
        for name in ("event_accumulator", "event_multiplexer")
    ),
    *(_row(f"tensorboard.summary.{name}", f"tensorboard.summary.v1:{name}") for name in _SUMMARIES),
    _row(f"{OLD_PROJECTOR}.projector_config_pb2", f"{_PROJECTOR}.projector_config_pb2"),
    *(
        _row(f"{OLD_PROJECTOR}.{name}", f"{_PROJECTOR}:{name}")
        for name in ("EmbeddingInfo", "ProjectorConfig", "SpriteMetadata")
    ),
    Row(
        f"{OLD_PROJECTOR}.visualize_embeddings",
        (f"{SHIMS}.contrib_summary:visualize_embeddings",),
        when=FOR_OLD_CODE,
    ),
]
