"""The `tensorboard` format, and how it finds each row's step."""

import functools
import os
from typing import Any, Dict, List, Mapping, Optional

from ..encoders.lenient import for_tensorboard
from ..encoders.markdown import literal
from ..errors import program_is_failing, warn
from ..pickles import pickled_as, released, without
from ..system import paths
from ..system.locks import InUseLock
from ..system.processes import at_end
from ..tables.plain import plain_row
from ..values import NumberRow, to_step
from ..writer import SummaryWriter, run_writer_of
from .core import also_spelled, only_reads
from .formats import KVWriter, TableFormat, table_of


@pickled_as("logger")
class TensorBoardOutputFormat(KVWriter):
    """One event a row. `step` is that of the next row, and counts from 1.

    With a `step_key`, the row's value for that key is the step instead.
    """

    @also_spelled("dir", "folder")
    def __init__(self, dir: paths.PathLike, *, resume: bool = False) -> None:
        self.writer = SummaryWriter(dir, resume=resume)
        self.dir = self.writer.logdir
        self._run = run_writer_of(self.writer)
        tags = self._run.tags
        self.step = max((tags.scalar_steps() or tags.steps).values(), default=0) + 1
        self.step_key = os.environ.get("TFCOMPAT_SUMMARY_STEP_KEY", "").strip() or None
        self._in_use: Optional[InUseLock] = None
        if not paths.is_remote(self.dir):
            self._in_use = InUseLock(self.dir)
        self._final_warnings: List[str] = []
        at_end(self, functools.partial(_warn_of, self._final_warnings))

    @only_reads
    def writekvs(self, kvs: Mapping[Any, Any]) -> None:
        """Write the row as one event, and count a step."""
        row = _showable(kvs)
        if self._in_use is not None:
            self._in_use.renew()
        step = self._step_of(row)
        self.step += 1
        self.writer.log(row, step)
        if self.step_key is None or self.step_key in self._run.tags.steps:
            self._final_warnings.clear()
        elif row:
            self._final_warnings[:] = [
                f"no row had the step_key {self.step_key!r}, so TensorBoard has them all at "
                f"step 0; the last row's keys are {', '.join(map(repr, sorted(row)))}"
            ]

    def _step_of(self, row: Mapping[str, Any]) -> int:
        key = self.step_key
        if key is None:
            return self.step
        if row.get(key) is not None:
            try:
                return to_step(key, row[key], self._run.warn)
            except (TypeError, ValueError) as error:
                self._run.warn(f"{error}; such rows keep the last step", "bad step")
        # The step key is also written as a scalar, so its last step is known, even after a resume.
        return self._run.tags.steps.get(key, 0)

    def close(self) -> None:
        """Close the writer, and stop showing the folder as in use."""
        self.writer.close()
        if self._in_use is not None:
            self._in_use.close()
            self._in_use = None
        _warn_of(self._final_warnings)

    def __getstate__(self) -> Dict[str, Any]:
        return without(vars(self), "_run", "_in_use", "_final_warnings")

    def __setstate__(self, state: Dict[str, Any]) -> None:
        """A copy does not show the folder as in use, since it may never write there."""
        vars(self).update(released.tensorboard_format(state), _in_use=None, _final_warnings=[])
        self._run = run_writer_of(self.writer)


def next_step(output: TensorBoardOutputFormat, pending: Mapping[Any, Any]) -> int:
    """The step that this row would get. As a function, it stays out of the public API."""
    return output._step_of(_showable(pending) if output.step_key else {})  # noqa: SLF001


def _showable(kvs: Mapping[Any, Any]) -> Mapping[str, Any]:
    row = plain_row(kvs)
    if type(row) is NumberRow:
        return row
    flat = for_tensorboard(row)
    return {key: literal(x) if isinstance(x, str) else x for key, x in flat.items()}


def _warn_of(messages: List[str]) -> None:
    if messages and not program_is_failing():
        warn(messages.pop())


def align_steps(outputs: List[Any]) -> None:
    """After a resume, make TensorBoard's steps follow the tables' rows, where there are any.

    Scalars that the user added with steps of their own must not move the count.
    """
    tables = [table_of(output) for output in outputs if isinstance(output, TableFormat)]
    rows = max((table.rows for table in tables), default=0)
    for output in outputs:
        if rows and isinstance(output, TensorBoardOutputFormat):
            steps = run_writer_of(output.writer).tags.steps
            dumped = [steps.get(key, 0) for table in tables for key in table.columns]
            output.step = max([rows, *dumped]) + 1
