"""The `tf1` back end: `tf.summary.FileWriter`, through `tf.compat.v1` on TensorFlow 2."""

from typing import Any

from ..environment import quirks
from ..errors import BackendError
from .tensorflow_file import TensorFlowFile


class FileWriterFile(TensorFlowFile):
    _has_python_locks = True

    def _make_writer(self, suffix: str) -> Any:
        # Under the public name, patch() puts our own FileWriter, which would call this back end.
        from tensorflow.python.summary.writer.writer import FileWriter

        with quirks.graph_mode(self._api):  # It refuses to be made in eager mode.
            return FileWriter(self.folder.path, filename_suffix=suffix)

    def _add(self, event: bytes) -> None:
        self._writer.add_event(self._api.Event.FromString(event))


def probe(tf: Any) -> Any:
    v1 = quirks.v1(tf)
    if hasattr(getattr(v1, "summary", None), "FileWriter"):
        return v1
    raise BackendError("it has no tf.summary.FileWriter, not even under tf.compat.v1")
