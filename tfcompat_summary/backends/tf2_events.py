"""The `tf2-events` back end: TensorFlow's C++ `EventsWriter`."""

import os
from typing import Any

from ..environment import quirks
from ..environment.optional import import_submodule
from ..errors import BackendError
from ..system import paths
from .tensorflow_file import TensorFlowFile, raise_if_failed


class EventsWriterFile(TensorFlowFile):
    def _make_writer(self, suffix: str) -> Any:
        writer = self._api(os.fsencode(paths.join(self.folder.path, "events")))
        raise_if_failed(writer.InitWithSuffix(os.fsencode(suffix)))
        self._add, self._flush = quirks.events_writer_calls(writer)
        return writer

    def _release(self, writer: Any) -> None:
        writer.Close()


def probe(tf: Any) -> Any:
    homes = quirks.EVENTS_WRITER_HOMES
    for home in reversed(homes) if quirks.is_tf1(tf) else homes:  # A failed import is slow.
        try:
            writer_class = import_submodule(home).EventsWriter
        except (ImportError, AttributeError):
            continue
        if hasattr(writer_class, "_WriteSerializedEvent"):
            return writer_class
    raise BackendError("it has no EventsWriter in any of the known places")
