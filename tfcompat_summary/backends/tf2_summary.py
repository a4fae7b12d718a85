"""The `tf2-summary` back end: a writer from `tf.summary.create_file_writer`.

Events go in through the ImportEvent op, which keeps their wall time and, unlike
`tf.summary.scalar`, works without the tensorboard package.
"""

from collections import namedtuple
from typing import Any

from ..errors import BackendError
from .tensorflow_file import TensorFlowFile

_Api = namedtuple("_Api", "eager_mode create_writer import_event")


class ResourceWriterFile(TensorFlowFile):
    # Outside eager mode the ops would be added to a graph, and never run.
    def _make_writer(self, suffix: str) -> Any:
        eager_mode, create_writer, import_event = self._api
        with eager_mode():
            writer = create_writer(self.folder.path, max_queue=1000, filename_suffix=suffix)

        def add(event: bytes) -> None:
            with eager_mode():
                import_event(writer=writer._resource, event=event)  # noqa: SLF001

        def flush() -> None:
            with eager_mode():
                writer.flush()

        self._add = add
        self._flush = flush
        return writer

    def _release(self, writer: Any) -> None:
        with self._api.eager_mode():
            writer.close()


def probe(tf: Any) -> Any:
    try:
        from tensorflow.python.eager.context import eager_mode

        return _Api(eager_mode, tf.compat.v2.summary.create_file_writer, tf.raw_ops.ImportEvent)
    except (ImportError, AttributeError):
        raise BackendError("it has no tf.summary.create_file_writer") from None
