"""The `logger_factory` of an Acme experiment: terminal, CSV and TensorBoard together."""

import functools
import math
import os
import sys
import time
from typing import Any, Callable, Mapping, NamedTuple, Optional

from ...backends.base import BackendName
from ...environment.quirks import not_converted
from ...logger.formats import fit, show
from ...pickles import pickled_as
from ...system import paths
from ...system.folders import make_new
from ...system.processes import ProcessLock
from ...system.terminal import emit, printable
from ...tables.plain import plain_row
from ...tables.write.csv_table import CsvTable
from ...tables.write.growing import local_path
from ._summary import TFSummaryLogger


@pickled_as("integrations.acme")
def make_logger_factory(
    logdir: paths.PathLike,
    *,
    time_delta: float = 1.0,
    print_fn: Optional[Callable[[str], Any]] = None,
    backend: BackendName = "auto",
) -> "LoggerFactory":
    """A `logger_factory(label, steps_key, instance)`, which can be pickled.

    Each logger that it makes has a new folder `<logdir>/<label>_<instance>`, with an event
    file and `logs.csv`, so no two mix their curves. Without a `steps_key`, it is
    `<label>_steps` if the first row has that.

    Args:
        logdir: A local folder.
        time_delta: The least seconds between lines on the terminal. The files get every row.
        print_fn: Takes each of those lines; by default they go to standard output.
        backend: As for SummaryWriter.
    """
    return LoggerFactory(local_path(logdir), time_delta, print_fn, backend)


class LoggerFactory(NamedTuple):
    logdir: str
    time_delta: float
    print_fn: Optional[Callable[[str], Any]]
    backend: BackendName

    def __call__(
        self, label: str, steps_key: Optional[str] = None, instance: Optional[int] = None
    ) -> "CombinedLogger":
        return CombinedLogger(*self, label, steps_key, instance)

    def __reduce__(self) -> Any:
        """A pickle repeats the public call, and so does not name this class."""
        return functools.partial(make_logger_factory, **self._asdict()), ()


class CombinedLogger(TFSummaryLogger):
    def __init__(
        self,
        logdir: str,
        time_delta: float,
        print_fn: Any,
        backend: BackendName,
        label: str,
        steps_key: Optional[str] = None,
        instance: Optional[int] = None,
    ) -> None:
        self._name = label if instance is None else f"{label}_{instance}"
        self.logdir = make_new(os.path.join(logdir, paths.safe_name(self._name)))
        super().__init__(self.logdir, label, steps_key, backend=backend)
        self._table = CsvTable(os.path.join(self.logdir, "logs.csv"))
        self._time_delta = time_delta
        self._print_fn = print_fn
        self._lock = ProcessLock()
        self._printed_at = -math.inf

    @not_converted
    def write(self, data: Mapping[str, Any]) -> Any:
        """Write a row to all three outputs. It is named `data`, as in Acme's other loggers."""
        return super().write(data)

    def _write(self, flat: Mapping[str, Any]) -> None:
        row = plain_row(flat)
        with self._lock():
            usual_key = f"{self.label}_steps"
            if not self._table.rows and self._steps_key is None and usual_key in row:
                self._steps_key = usual_key
            self._table.write(row)
            super()._write(flat)
            if time.monotonic() - self._printed_at >= self._time_delta:
                self._printed_at = time.monotonic()
                self._print(row)

    def close(self) -> None:
        self._table.close()
        super().close()

    def _print(self, row: Mapping[str, Any]) -> None:
        cells = " | ".join(f"{_words(key)} = {fit(show(row[key]), 60)}" for key in sorted(row))
        line = printable(f"[{_words(self._name)}] {cells}")
        if self._print_fn is None:
            emit(sys.stdout, line + "\n")
        else:
            self._print_fn(line)


def _words(key: str) -> str:
    return key.replace("_", " ").title()
