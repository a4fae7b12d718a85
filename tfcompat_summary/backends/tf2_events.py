"""The `tf2-events` back end: TensorFlow's C++ `EventsWriter`."""

import functools
import os
from typing import Any

from .. import paths
from ..errors import BackendError
from .native import MakeWriter, NativeWriter

# Where EventsWriter has lived, newest first. When it moves again, add a row.
HOMES = (
    ("tensorflow.python.client", "_pywrap_events_writer"),  # 2.8 and later
    ("tensorflow.python", "_pywrap_events_writer"),  # 2.1 to 2.4
    ("tensorflow.python", "pywrap_tensorflow"),  # 1.4 to 2.0
)


class EventsWriter(NativeWriter):
    def __init__(self, native_class: Any, folder: str, suffix: str) -> None:
        # Up to 2.0 it takes only bytes.
        self._writer = native_class(os.fsencode(paths.join(folder, "events")))
        _check(self._writer.InitWithSuffix(os.fsencode(suffix)))

    def add(self, event: bytes) -> None:
        self._writer._WriteSerializedEvent(event)

    def flush(self) -> None:
        _check(self._writer.Flush())

    def close(self) -> None:
        self._writer.Close()


def _check(result: Any) -> None:
    """Up to 2.0 a failure comes back as False, or as a Status that is true all the same."""
    if result is not None and not (result.ok() if hasattr(result, "ok") else result):
        raise OSError("TensorFlow's EventsWriter reported a failure; is the disk full?")


def probe(tf: Any) -> MakeWriter:
    for package, module in HOMES:
        try:
            # As `from package import module`. On 2.1, import_module loads it twice and fails.
            native_class = getattr(__import__(package, fromlist=[module]), module).EventsWriter
        except (ImportError, AttributeError):
            continue
        if hasattr(native_class, "_WriteSerializedEvent"):
            return functools.partial(EventsWriter, native_class)
    raise BackendError("it has no EventsWriter in any of the known places")
