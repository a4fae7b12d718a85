"""Acme's rows, under Acme's tags, in TensorBoard."""

import sys
from typing import Any, Dict, Mapping, Optional, TypeVar

from ...backends.base import BackendName
from ...environment.quirks import not_converted
from ...errors import WarnOnce, warn
from ...graphs.symbolic import must_defer
from ...system import paths
from ...system.processes import ProcessLock
from ...tables.rows import unique_key
from ...values import to_step
from ...writer import SummaryWriter, run_writer_of
from ._keys import Keys
from ._swapped import look_swapped

_Self = TypeVar("_Self", bound="TFSummaryLogger")

_counting = ProcessLock()  # A graph runs its ops in several threads.


class TFSummaryLogger:
    """Writes each row to TensorBoard, with tags like `<label>/EpisodeReturn`.

    Args:
        logdir: The folder or URL of the run.
        label: The first part of each tag.
        steps_key: The key that holds each row's step; without one, rows count from 0.
        backend: As for SummaryWriter.
    """

    def __init__(
        self,
        logdir: paths.PathLike,
        label: str = "Logs",
        steps_key: Optional[str] = None,
        *,
        backend: BackendName = "auto",
    ) -> None:
        acme_class: Any = getattr(sys.modules.get("acme.utils.loggers.base"), "Logger", None)
        if hasattr(acme_class, "register"):  # This lets it pass Acme's isinstance checks.
            acme_class.register(TFSummaryLogger)
        if look_swapped(logdir, label):
            warn(
                f"logdir={logdir!r} and label={label!r} look swapped: the folder comes first, "
                f"so events go to {paths.resolve(logdir)}"
            )
        self.label = label
        self.summary = SummaryWriter(logdir, backend=backend)
        self._steps_key = steps_key
        self._next_step = 0
        self._keys = Keys()
        self._tags: Dict[str, str] = {}
        self._warn = WarnOnce()

    @not_converted
    def write(self, values: Mapping[str, Any]) -> Any:
        """Write numbers as scalars, vectors as histograms and the rest as text; None is a gap.

        In a `tf.function`, or given the tensors of a graph, this returns an op, as
        `SummaryWriter.log` does. Each run of the op writes a row and takes a step.
        """
        flat = self._keys.flatten(values)
        if not must_defer(self.label, flat, 0):
            return self._write(flat)
        name = f"{self.label}/{next(iter(flat), '')}"
        return run_writer_of(self.summary).defer(name, self._write, flat)

    def close(self) -> None:
        """Release the event file."""
        self.summary.close()

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, *_: Any) -> None:
        self.close()

    def _write(self, flat: Mapping[str, Any]) -> None:
        """Write a flat row whose values are all known."""
        present = {key: value for key, value in flat.items() if value is not None}
        with _counting():
            step = self._take_step(present)
            row = {self._tag(key): value for key, value in present.items()}
        try:
            self.summary.log(row, step)
        except (TypeError, ValueError):  # Write the other values even if one is bad.
            for tag, value in row.items():
                self._write_one(tag, value, step)

    def _write_one(self, tag: str, value: Any, step: int) -> None:
        try:
            self.summary.log({tag: value}, step)
        except (TypeError, ValueError) as error:
            self._warn(f"{error}; it is written as text", tag)
            self.summary.add_text(tag, str(value), step, verbatim=True)

    def _take_step(self, row: Dict[str, Any]) -> int:
        """The row's step, taken out of it. A row without one follows the row before it."""
        key, step = self._steps_key, self._next_step
        if key in row:
            try:
                step = to_step(key, row[key], self._warn)
            except (TypeError, ValueError) as error:
                self._warn(f"{error}; such rows follow the row before them", "bad step")
            else:
                del row[key]
        elif key is not None and row:
            self._warn(
                f"steps_key {key!r} is not in a row of {self.label!r}, whose keys are "
                f"{', '.join(map(repr, sorted(row)))}; such rows follow the row before them",
                "missing step",
            )
        self._next_step = step + 1
        return step

    def _tag(self, key: str) -> str:
        if key not in self._tags:
            usual = f"{self.label}/{key.title().replace('_', '')}"
            tag = unique_key(usual, self._tags.values())  # `loss_1` and `loss1` are two curves.
            if tag != usual:
                warn(f"tag {usual!r} is taken by another key, so {key!r} goes to {tag!r}")
            self._tags[key] = tag
        return self._tags[key]
