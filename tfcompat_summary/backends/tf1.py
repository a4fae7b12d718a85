"""The `tf1` back end: `tf.summary.FileWriter`, through `tf.compat.v1` on TensorFlow 2."""

import functools
from typing import Any

from ..environment import quirks
from ..errors import BackendError
from ..system.folders import Folder
from .base import MakeFile
from .tensorflow_file import TensorFlowFile


class FileWriterFile(TensorFlowFile):
    _has_python_locks = True

    def __init__(self, v1: Any, folder: Folder, suffix: str) -> None:
        self._v1, self._parse = v1, v1.Event.FromString
        super().__init__(folder, suffix)

    def _make_writer(self, suffix: str) -> Any:
        # The public name is avoided: there, patch() puts a writer that stands on this one.
        from tensorflow.python.summary.writer.writer import FileWriter

        with quirks.permanent_graph(self._v1).as_default():  # It refuses to be made in eager mode.
            return FileWriter(self.folder.path, filename_suffix=suffix)

    def _add(self, event: bytes) -> None:
        self._writer.add_event(self._parse(event))


def probe(tf: Any) -> MakeFile:
    v1 = quirks.v1(tf)
    if hasattr(getattr(v1, "summary", None), "FileWriter"):
        return functools.partial(FileWriterFile, v1)
    raise BackendError("it has no tf.summary.FileWriter, not even under tf.compat.v1")
