"""The `tf2-summary` back end: a writer from `tf.summary.create_file_writer`.

Events go in through the ImportEvent op, which keeps their wall time and, unlike
`tf.summary.scalar`, works without the tensorboard package.
"""

import functools
from typing import Any

from ..errors import BackendError
from ..system.folders import Folder
from .base import MakeFile
from .tensorflow_file import TensorFlowFile


class ResourceWriterFile(TensorFlowFile):
    def __init__(self, tf: Any, eager_mode: Any, folder: Folder, suffix: str) -> None:
        # Outside eager mode the ops would be added to a graph, and never run.
        self._tf, self._eager_mode, self._import_event = tf, eager_mode, tf.raw_ops.ImportEvent
        super().__init__(folder, suffix)

    def _make_writer(self, suffix: str) -> Any:
        with self._eager_mode():
            return self._tf.compat.v2.summary.create_file_writer(
                self.folder.path, max_queue=1000, filename_suffix=suffix
            )

    def _add(self, event: bytes) -> None:
        with self._eager_mode():
            self._import_event(writer=self._writer._resource, event=event)  # noqa: SLF001

    def _flush(self) -> None:
        with self._eager_mode():
            self._writer.flush()

    def _release(self, writer: Any) -> None:
        with self._eager_mode():
            writer.close()


def probe(tf: Any) -> MakeFile:
    try:
        from tensorflow.python.eager.context import eager_mode

        tf.compat.v2.summary.create_file_writer, tf.raw_ops.ImportEvent  # noqa: B018
    except (ImportError, AttributeError):
        raise BackendError("it has no tf.summary.create_file_writer") from None
    return functools.partial(ResourceWriterFile, tf, eager_mode)
