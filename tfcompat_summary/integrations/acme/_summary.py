"""Acme's rows, under Acme's tags, in TensorBoard."""

from typing import Any, Dict, Mapping, Optional

from ... import paths
from ...errors import WarnOnce, warn
from ...summaries.row import flatten
from ...values import SymbolicValueError, to_step
from ...writer import SummaryWriter
from ._base import Logger
from ._swapped import look_swapped


class TFSummaryLogger(Logger):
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
        backend: str = "auto",
    ) -> None:
        super().__init__()
        if look_swapped(logdir, label):
            warn(
                f"logdir={logdir!r} and label={label!r} look swapped: the folder comes first, "
                f"so events go to {paths.resolve(logdir)}"
            )
        self.label = label
        self.summary = SummaryWriter(logdir, backend=backend)
        self._steps_key = steps_key
        self._next_step = 0
        self._tags: Dict[str, str] = {}
        self._warn = WarnOnce()

    def write(self, values: Mapping[str, Any]) -> Any:
        """Write numbers as scalars, vectors as histograms and the rest as text; None is a gap.

        Given the tensors of a graph, this returns an op, as `SummaryWriter.log` does.
        """
        flat = flatten(values)
        step = self._take_step(flat)
        row = {self._tag(key): value for key, value in flat.items()}
        try:
            return self.summary.log(row, step)
        except (TypeError, ValueError):  # One odd value must not cost the others.
            for tag, value in row.items():
                self._write_one(tag, value, step)
        return None

    def close(self) -> None:
        self.summary.close()

    def _write_one(self, tag: str, value: Any, step: Any) -> None:
        try:
            self.summary.log({tag: value}, step)
        except (TypeError, ValueError) as error:
            self._warn(f"{error}; it is written as text", tag)
            self.summary.add_text(tag, str(value), step, verbatim=True)

    def _take_step(self, row: Dict[str, Any]) -> Any:
        """The row's step, taken out of it. A row without one follows the row before it."""
        key, step = self._steps_key, self._next_step
        if key in row:
            try:
                step = to_step(key, row[key], self._warn)
            except SymbolicValueError:
                return row.pop(key)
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
            usual = tag = f"{self.label}/{key.title().replace('_', '')}"
            while tag in self._tags.values():  # `loss_1` and `loss1` are two curves.
                tag += "'"
            if tag != usual:
                warn(f"tag {usual!r} is taken by another key, so {key!r} goes to {tag!r}")
            self._tags[key] = tag
        return self._tags[key]
