"""The `tf1` back end: `tf.summary.FileWriter`, through `tf.compat.v1` on TensorFlow 2."""

from typing import Any

from ..environment import quirks
from ..errors import BackendError
from .tensorflow_file import TensorFlowFile


class FileWriterFile(TensorFlowFile):
    def _make_writer(self, suffix: str) -> Any:
        # Under the public name, patch() puts our own FileWriter, which would call this back end.
        from tensorflow.python.summary.writer.writer import FileWriter

        with quirks.graph_mode(self._api):  # It refuses to be made in eager mode.
            writer = FileWriter(self.folder.path, filename_suffix=suffix)
        # `add_event` wants a message, which a thread would turn back into bytes for this object.
        events_writer = writer.event_writer._ev_writer  # noqa: SLF001
        self._add, self._flush = quirks.events_writer_calls(events_writer)
        return writer


def probe(tf: Any) -> Any:
    v1 = quirks.v1(tf)
    if hasattr(getattr(v1, "summary", None), "FileWriter"):
        return v1
    raise BackendError("it has no tf.summary.FileWriter, not even under tf.compat.v1")
