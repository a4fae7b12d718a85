"""The `tf1` back end: `tf.summary.FileWriter`, through `tf.compat.v1` on TensorFlow 2."""

import functools
from typing import Any

from ..errors import BackendError
from .native import MakeWriter, NativeWriter


class FileWriter(NativeWriter):
    has_python_locks = True

    def __init__(self, v1: Any, folder: str, suffix: str) -> None:
        # Not by its public name, under which patch() puts a writer that stands on this one.
        from tensorflow.python.summary.writer.writer import FileWriter

        self._parse = v1.Event.FromString
        with _graph(v1).as_default():  # It refuses to be made in eager mode.
            self._writer = FileWriter(folder, filename_suffix=suffix)

    def add(self, event: bytes) -> None:
        self._writer.add_event(self._parse(event))

    def flush(self) -> None:
        self._writer.flush()

    def close(self) -> None:
        self._writer.close()


@functools.lru_cache(maxsize=None)
def _graph(v1: Any) -> Any:
    """Kept for good: a forked child that collected a graph could hang (TensorFlow 1.12)."""
    return v1.Graph()


def probe(tf: Any) -> MakeWriter:
    # compat.v1 comes first: 1.15 warns about the plain names, and 1.12 has only those.
    for v1 in (getattr(getattr(tf, "compat", None), "v1", None), tf):
        if hasattr(getattr(v1, "summary", None), "FileWriter"):
            return functools.partial(FileWriter, v1)
    raise BackendError("it has no tf.summary.FileWriter, not even under tf.compat.v1")
