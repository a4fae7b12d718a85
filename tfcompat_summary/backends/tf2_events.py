"""The `tf2-events` back end: TensorFlow's C++ `EventsWriter`."""

import functools
import os
from typing import Any

from ..environment import quirks
from ..errors import BackendError
from ..system import paths
from .native import MakeWriter, NativeWriter


class EventsWriter(NativeWriter):
    def __init__(self, native_class: Any, folder: str, suffix: str) -> None:
        self._writer = native_class(os.fsencode(paths.join(folder, "events")))
        _check(self._writer.InitWithSuffix(os.fsencode(suffix)))

    def add(self, event: bytes) -> None:
        self._writer._WriteSerializedEvent(event)

    def flush(self) -> None:
        _check(self._writer.Flush())

    def close(self) -> None:
        self._writer.Close()


def _check(result: Any) -> None:
    if not quirks.succeeded(result):
        raise OSError("TensorFlow's EventsWriter reported a failure; is the disk full?")


def probe(tf: Any) -> MakeWriter:
    for home in quirks.EVENTS_WRITER_HOMES:
        try:
            native_class = quirks.import_submodule(home).EventsWriter
        except (ImportError, AttributeError):
            continue
        if hasattr(native_class, "_WriteSerializedEvent"):
            return functools.partial(EventsWriter, native_class)
    raise BackendError("it has no EventsWriter in any of the known places")
