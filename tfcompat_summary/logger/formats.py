"""The output formats. Each copes with any value, and leaves the caller's row untouched."""

import os
from typing import IO, Any, Iterable, List, Mapping, Optional, Union, cast

from ..errors import warn
from ..summaries.lenient import for_tensorboard
from ..system import earlier_runs, paths
from ..system.locks import Mark
from ..system.terminal import emit, printable
from ..tables.csv_table import CsvTable
from ..tables.growing import GrowingFile
from ..tables.json_lines import JsonTable
from ..tables.plain import plain_row
from ..values import NUMBER_TYPES
from ..writer import SummaryWriter

_CELL_WIDTH = 30


class KVWriter:
    """A format that takes the row of each `dumpkvs`."""

    def writekvs(self, kvs: Mapping[Any, Any]) -> None:
        raise NotImplementedError


class SeqWriter:
    """A format that takes the words of each `log`."""

    def writeseq(self, seq: Iterable[str]) -> None:
        raise NotImplementedError


def _claim(filename: paths.PathLike, resume: bool) -> str:
    """Where to write, so that nothing which is there gets lost."""
    path = wanted = paths.local_path(filename)
    if os.path.isdir(path):
        raise IsADirectoryError(f"{path} is a folder, where the logger needs a file")
    while earlier_runs.is_live([path]):
        path = earlier_runs.with_infix(path, f"-pid{os.getpid()}")
    if path != wanted:
        warn(f"another logger is writing to {wanted}, so this one writes to {path}")
    if not resume:
        earlier_runs.set_aside([path])
    return path


class HumanOutputFormat(KVWriter, SeqWriter):
    """Messages, and each row as a box, on a stream or in a file."""

    def __init__(self, filename_or_file: Union[paths.PathLike, IO[str]], *, resume: bool = False):
        self.own_file = not hasattr(filename_or_file, "write")
        self.file: Any = filename_or_file
        if self.own_file:
            self.file = GrowingFile(_claim(cast(paths.PathLike, filename_or_file), resume))

    def writekvs(self, kvs: Mapping[Any, Any]) -> None:
        row = plain_row(kvs)
        if not row:
            return
        shown = [(_fit(key), _fit(_for_humans(row[key]))) for key in sorted(row, key=str.lower)]
        left, right = (max(map(len, column)) for column in zip(*shown))
        rule = "-" * (left + right + 7)
        lines = [f"| {key:<{left}} | {value:<{right}} |" for key, value in shown]
        self._write("\n".join([rule, *lines, rule, ""]))

    def writeseq(self, seq: Iterable[str]) -> None:
        self._write(" ".join(seq) + "\n")

    def _write(self, text: str) -> None:
        if isinstance(self.file, GrowingFile):
            self.file.follow()
            self.file.append(text)
        else:
            emit(self.file, text)

    def close(self) -> None:
        if self.own_file:
            self.file.close()


def _for_humans(value: Any) -> str:
    return f"{value:<8.3g}" if NUMBER_TYPES.get(type(value)) is float else str(value)


def _fit(text: str) -> str:
    text = printable(text[: _CELL_WIDTH + 1])
    return text if len(text) <= _CELL_WIDTH else text[: _CELL_WIDTH - 3] + "..."


class JSONOutputFormat(KVWriter):
    """One JSON object a line."""

    def __init__(self, filename: paths.PathLike, *, resume: bool = False) -> None:
        self._table = JsonTable(_claim(filename, resume))

    def writekvs(self, kvs: Mapping[Any, Any]) -> None:
        self._table.write(plain_row(kvs))

    def close(self) -> None:
        self._table.close()


class CSVOutputFormat(KVWriter):
    """One row a line, under a header that grows with the keys."""

    def __init__(self, filename: paths.PathLike, *, resume: bool = False) -> None:
        self._table = CsvTable(_claim(filename, resume))

    @property
    def keys(self) -> List[str]:
        return self._table.columns

    def writekvs(self, kvs: Mapping[Any, Any]) -> None:
        self._table.write(plain_row(kvs))

    def close(self) -> None:
        self._table.close()


class TensorBoardOutputFormat(KVWriter):
    """One event a row. `step` is that of the next row, and counts from 1."""

    def __init__(self, dir: paths.PathLike, *, resume: bool = False) -> None:
        self.writer = SummaryWriter(dir, resume=resume)
        self.dir = self.writer.logdir
        steps = self.writer._ledger.scalar_steps() or self.writer._ledger.steps
        self.step = max(steps.values(), default=0) + 1
        self._mark: Optional[Mark] = None if paths.is_remote(self.dir) else Mark(self.dir)

    def writekvs(self, kvs: Mapping[Any, Any]) -> None:
        row = plain_row(kvs)
        if row is not kvs:
            row = for_tensorboard(row)
        if self._mark is not None:
            self._mark.renew()
        step, self.step = self.step, self.step + 1
        self.writer.log(row, step)

    def close(self) -> None:
        self.writer.close()
        if self._mark is not None:
            self._mark.close()
            self._mark = None


def align_steps(outputs: List[Any]) -> None:
    """After a resume, make TensorBoard's steps follow the tables' rows, where there are any.

    Scalars that the user added with steps of their own must not move the count.
    """
    tables = [
        each._table for each in outputs if isinstance(each, (CSVOutputFormat, JSONOutputFormat))
    ]
    rows = max((table.rows for table in tables), default=0)
    for output in outputs:
        if rows and isinstance(output, TensorBoardOutputFormat):
            steps = output.writer._ledger.steps
            dumped = [steps.get(key, 0) for table in tables for key in table.columns]
            output.step = max([rows, *dumped]) + 1
