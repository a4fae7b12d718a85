"""The `tf2-summary` back end: a writer from `tf.summary.create_file_writer`.

Events go in through the ImportEvent op, which keeps their wall time and, unlike
`tf.summary.scalar`, works without the tensorboard package.
"""

import functools
from typing import Any

from ..errors import BackendError
from .native import MakeWriter, NativeWriter


class ResourceWriter(NativeWriter):
    def __init__(self, tf: Any, eager_mode: Any, folder: str, suffix: str) -> None:
        # Outside eager mode the ops would be added to a graph, and never run.
        self._eager_mode = eager_mode
        self._import_event = tf.raw_ops.ImportEvent
        with eager_mode():
            self._writer = tf.compat.v2.summary.create_file_writer(
                folder, max_queue=1000, filename_suffix=suffix
            )

    def add(self, event: bytes) -> None:
        with self._eager_mode():
            self._import_event(writer=self._writer._resource, event=event)

    def flush(self) -> None:
        with self._eager_mode():
            self._writer.flush()

    def close(self) -> None:
        with self._eager_mode():
            self._writer.close()


def probe(tf: Any) -> MakeWriter:
    try:
        from tensorflow.python.eager.context import eager_mode

        tf.compat.v2.summary.create_file_writer, tf.raw_ops.ImportEvent  # noqa: B018
    except (ImportError, AttributeError):
        raise BackendError("it has no tf.summary.create_file_writer") from None
    return functools.partial(ResourceWriter, tf, eager_mode)
