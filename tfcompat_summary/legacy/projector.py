"""The one function of `tf.contrib.tensorboard.plugins.projector`."""

from typing import Any

from ..environment.optional import require
from ..writer import SummaryWriter


def visualize_embeddings(summary_writer: Any, config: Any) -> None:
    """Store a `ProjectorConfig` in the writer's folder."""
    # By position: tensorboard has renamed the first parameter.
    require("tensorboard.plugins.projector").visualize_embeddings(summary_writer, config)
    writer = getattr(summary_writer, "event_writer", summary_writer)
    if isinstance(writer, SummaryWriter):
        writer._allow_empty()
