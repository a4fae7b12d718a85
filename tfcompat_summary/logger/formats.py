"""The output formats. Each copes with any value, and leaves the caller's row untouched."""

import os
from typing import IO, Any, Iterable, List, Mapping, Optional, Union, cast

from ..environment.optional import require
from ..errors import WarnOnce, warn
from ..summaries.lenient import for_tensorboard
from ..system import earlier_runs, paths
from ..system.locks import Mark
from ..system.terminal import emit, printable
from ..tables.csv_table import CsvTable
from ..tables.growing import GrowingFile
from ..tables.json_lines import JsonTable
from ..tables.plain import plain_row
from ..values import NUMBER_TYPES
from ..writer import SummaryWriter, run_writer_of
from .core import ERROR, INFO, WARN


class KVWriter:
    """A format that takes the row of each `dumpkvs`."""

    def writekvs(self, kvs: Mapping[Any, Any]) -> None:
        """Write one row of keys and values."""
        raise NotImplementedError


class SeqWriter:
    """A format that takes the words of each `log`."""

    def writeseq(self, seq: Iterable[str]) -> None:
        """Write the words of one message."""
        raise NotImplementedError


def _free_path(filename: paths.PathLike, resume: bool) -> str:
    """The path to write to: a live logger's file is avoided, and an ended one is renamed."""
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
            self.file = GrowingFile(_free_path(cast(paths.PathLike, filename_or_file), resume))

    def writekvs(self, kvs: Mapping[Any, Any]) -> None:
        """Write the row as a box, sorted by key."""
        row = plain_row(kvs)
        if not row:
            return
        shown = [(fit(key), fit(show(row[key], "<8.3g"))) for key in sorted(row, key=str.lower)]
        left, right = (max(map(len, column)) for column in zip(*shown))
        rule = "-" * (left + right + 7)
        lines = [f"| {key:<{left}} | {value:<{right}} |" for key, value in shown]
        self._write("\n".join([rule, *lines, rule, ""]))

    def writeseq(self, seq: Iterable[str]) -> None:
        """Write the words as one line."""
        self._write(" ".join(seq) + "\n")

    def _write(self, text: str) -> None:
        if isinstance(self.file, GrowingFile):
            self.file.follow()
            self.file.append(text)
        else:
            emit(self.file, text)

    def close(self) -> None:
        """Close the file, unless the caller opened it."""
        if self.own_file:
            self.file.close()


class AbslOutputFormat(KVWriter, SeqWriter):
    """Each row as one line of `absl.logging`, and each message at its own level."""

    def __init__(self) -> None:
        self._logging, self._flags = require("absl.logging"), require("absl.flags").FLAGS
        self._warn = WarnOnce()

    def writekvs(self, kvs: Mapping[Any, Any]) -> None:
        """Log the row as one line at absl's level INFO."""
        row = plain_row(kvs)
        if not row:
            return
        if not self._logging.level_info() and self._flags["verbosity"].using_default_value:
            self._warn(
                "absl hides the logger's rows outside app.run; "
                "call absl.logging.set_verbosity(absl.logging.INFO)"
            )
        line = ", ".join(f"{key}={show(row[key])}" for key in sorted(row))
        self._logging.info("%s", printable(line))

    def writeseq(self, seq: Iterable[str]) -> None:
        """Log a message at its own level; absl gets a DEBUG message as INFO."""
        level, to = getattr(seq, "level", INFO), self._logging
        write = to.error if level >= ERROR else to.warning if level >= WARN else to.info
        write("%s", " ".join(seq))


def show(value: Any, float_format: str = ".6g") -> str:
    """A plain value as text for people to read."""
    return format(value, float_format) if NUMBER_TYPES.get(type(value)) is float else str(value)


def fit(text: str, width: int = 30) -> str:
    """Text on one line of at most `width` characters."""
    text = printable(text[: width + 1])
    return text if len(text) <= width else text[: width - 3] + "..."


class _TableFormat(KVWriter):
    _table: Union[CsvTable, JsonTable]

    def writekvs(self, kvs: Mapping[Any, Any]) -> None:
        """Append the row to the file."""
        self._table.write(plain_row(kvs))

    def close(self) -> None:
        """Release the file."""
        self._table.close()


class JSONOutputFormat(_TableFormat):
    """One JSON object a line. With `resume`, it goes on in an earlier file."""

    def __init__(self, filename: paths.PathLike, *, resume: bool = False) -> None:
        self._table = JsonTable(_free_path(filename, resume))


class CSVOutputFormat(_TableFormat):
    """One row a line, under a header that grows with the keys. `resume` keeps earlier rows."""

    _table: CsvTable

    def __init__(self, filename: paths.PathLike, *, resume: bool = False) -> None:
        self._table = CsvTable(_free_path(filename, resume))

    @property
    def keys(self) -> List[str]:
        """The names of the columns so far."""
        return self._table.columns


class TensorBoardOutputFormat(KVWriter):
    """One event a row. `step` is that of the next row, and counts from 1."""

    def __init__(self, dir: paths.PathLike, *, resume: bool = False) -> None:
        self.writer = SummaryWriter(dir, resume=resume)
        self.dir = self.writer.logdir
        tags = run_writer_of(self.writer).tags
        self.step = max((tags.scalar_steps() or tags.steps).values(), default=0) + 1
        self._mark: Optional[Mark] = None if paths.is_remote(self.dir) else Mark(self.dir)

    def writekvs(self, kvs: Mapping[Any, Any]) -> None:
        """Write the row as one event, and count a step."""
        row = plain_row(kvs)
        if row is not kvs:
            row = for_tensorboard(row)
        if self._mark is not None:
            self._mark.renew()
        step, self.step = self.step, self.step + 1
        self.writer.log(row, step)

    def close(self) -> None:
        """Close the writer, and stop showing the folder as in use."""
        self.writer.close()
        if self._mark is not None:
            self._mark.close()
            self._mark = None


def align_steps(outputs: List[Any]) -> None:
    """After a resume, make TensorBoard's steps follow the tables' rows, where there are any.

    Scalars that the user added with steps of their own must not move the count.
    """
    tables = [out._table for out in outputs if isinstance(out, _TableFormat)]  # noqa: SLF001
    rows = max((table.rows for table in tables), default=0)
    for output in outputs:
        if rows and isinstance(output, TensorBoardOutputFormat):
            steps = run_writer_of(output.writer).tags.steps
            dumped = [steps.get(key, 0) for table in tables for key in table.columns]
            output.step = max([rows, *dumped]) + 1
