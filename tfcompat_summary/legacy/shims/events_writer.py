"""A stand-in for TensorFlow's C++ `EventsWriter`, for when TensorFlow is not installed."""

import os
from types import SimpleNamespace
from typing import Any, Optional

from ...pickles import pickled_as
from ...writer import SummaryWriter, run_writer_of

# Every call returns this status, because a failure raises an exception.
_SUCCESS = SimpleNamespace(ok=lambda: True)


@pickled_as("stand_ins.tensorflow")
class EventsWriter:
    """Writes into the folder of `file_prefix`, to a file that is made on first use."""

    def __init__(self, file_prefix: Any) -> None:
        self._folder = os.path.dirname(os.fsdecode(file_prefix)) or os.curdir
        self._writer: Optional[SummaryWriter] = None

    def _opened(self, suffix: str = "") -> SummaryWriter:
        if self._writer is None:
            self._writer = SummaryWriter(self._folder, filename_suffix=suffix)
        return self._writer

    def InitWithSuffix(self, suffix: Any) -> SimpleNamespace:
        self._opened(os.fsdecode(suffix))
        return _SUCCESS

    def FileName(self) -> str:
        return run_writer_of(self._opened()).file_path()

    def WriteEvent(self, event: Any) -> None:
        self._opened().add_event(event)

    _WriteSerializedEvent = WriteEvent

    def Flush(self) -> SimpleNamespace:
        if self._writer is not None:
            self._writer.flush()
        return _SUCCESS

    def Close(self) -> SimpleNamespace:
        if self._writer is not None:
            self._writer.close()
        return _SUCCESS
