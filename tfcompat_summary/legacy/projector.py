"""`tf.contrib.tensorboard.plugins.projector`, which has moved into the tensorboard package."""

from typing import Any

from ..environment.optional import require
from .engine.rows import ON_USE, Row

_OLD, _NEW = "tensorflow.contrib.tensorboard.plugins.projector", "tensorboard.plugins.projector"

ROWS = [
    Row(f"{_OLD}.visualize_embeddings", (f"{__name__}:visualize_embeddings",)),
    Row(
        f"{_OLD}.projector_config_pb2",
        (f"{_NEW}.projector_config_pb2",),
        when=ON_USE,
        needs=("tensorboard",),
    ),
    *(
        Row(f"{_OLD}.{name}", (f"{_NEW}:{name}",), when=ON_USE, needs=("tensorboard",))
        for name in ("EmbeddingInfo", "ProjectorConfig", "SpriteMetadata")
    ),
]


def visualize_embeddings(summary_writer: Any, config: Any) -> None:
    """Store a `ProjectorConfig` in the writer's folder."""
    from ..writer import SummaryWriter, run_writer_of

    # The arguments go by position, because tensorboard has renamed the first one.
    require(_NEW).visualize_embeddings(summary_writer, config)
    writer = getattr(summary_writer, "event_writer", summary_writer)
    if isinstance(writer, SummaryWriter):
        run_writer_of(writer).allow_empty()
