"""The summary functions of `tf.contrib` that need more than a new name."""

import functools
from typing import Any, Callable

from ...environment import quirks
from ...environment.optional import import_submodule, require
from ...errors import WarnOnce
from ...writer import SummaryWriter, run_writer_of

_warn_once = WarnOnce()


def _warning_if_not_recording(kind: str) -> Callable[..., Any]:
    write = getattr(import_submodule("tensorflow.python.ops.summary_ops_v2"), kind)

    @quirks.not_converted
    @functools.wraps(write)
    def write_or_warn(name: str, *args: Any, **keywords: Any) -> Any:
        if quirks.records_nothing_by_default():
            _warn_once(
                f"tag {name!r}: tf.contrib.summary writes nothing outside "
                "`with tf.contrib.summary.always_record_summaries():`",
                "not recording",
            )
        return write(name, *args, **keywords)

    return write_or_warn


audio = _warning_if_not_recording("audio")
generic = _warning_if_not_recording("generic")
histogram = _warning_if_not_recording("histogram")
image = _warning_if_not_recording("image")
scalar = _warning_if_not_recording("scalar")


def visualize_embeddings(summary_writer: Any, config: Any) -> None:
    """Store a `ProjectorConfig` in the writer's folder."""
    # The arguments go by position, because tensorboard has renamed the first one.
    require("tensorboard.plugins.projector").visualize_embeddings(summary_writer, config)
    writer = getattr(summary_writer, "event_writer", summary_writer)
    if isinstance(writer, SummaryWriter):
        run_writer_of(writer).allow_empty()
