"""`tf.contrib.tensorboard.plugins.projector`, which has moved into the tensorboard package."""

from typing import Any

from ..environment.optional import require
from ..patching.rows import LAZY, Row
from ..writer import SummaryWriter, run_writer_of

_OLD, _NEW = "tensorflow.contrib.tensorboard.plugins.projector", "tensorboard.plugins.projector"
_MOVED = ("EmbeddingInfo", "ProjectorConfig", "SpriteMetadata", "projector_config_pb2")

ROWS = [Row(f"{_OLD}.visualize_embeddings", (f"{__name__}:visualize_embeddings",))]
ROWS += [Row(f"{_OLD}.{name}", (f"{_NEW}:{name}", f"{_NEW}.{name}"), when=LAZY) for name in _MOVED]


def visualize_embeddings(summary_writer: Any, config: Any) -> None:
    """Store a `ProjectorConfig` in the writer's folder."""
    # The arguments go by position, because tensorboard has renamed the first one.
    require(_NEW).visualize_embeddings(summary_writer, config)
    writer = getattr(summary_writer, "event_writer", summary_writer)
    if isinstance(writer, SummaryWriter):
        run_writer_of(writer).allow_empty()
