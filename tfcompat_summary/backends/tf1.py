"""The `tf1` back end: `tf.summary.FileWriter`, through `tf.compat.v1` on TensorFlow 2."""

import functools
from typing import Any

from ..environment import quirks
from ..errors import BackendError
from .native import MakeWriter, NativeWriter


class FileWriter(NativeWriter):
    has_python_locks = True

    def __init__(self, v1: Any, folder: str, suffix: str) -> None:
        # Not by its public name, under which patch() puts a writer that stands on this one.
        from tensorflow.python.summary.writer.writer import FileWriter

        self._parse = v1.Event.FromString
        with quirks.permanent_graph(v1).as_default():  # It refuses to be made in eager mode.
            self._writer = FileWriter(folder, filename_suffix=suffix)

    def add(self, event: bytes) -> None:
        self._writer.add_event(self._parse(event))

    def flush(self) -> None:
        self._writer.flush()

    def close(self) -> None:
        self._writer.close()


def probe(tf: Any) -> MakeWriter:
    v1 = quirks.v1(tf)
    if hasattr(getattr(v1, "summary", None), "FileWriter"):
        return functools.partial(FileWriter, v1)
    raise BackendError("it has no tf.summary.FileWriter, not even under tf.compat.v1")
