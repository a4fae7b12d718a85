"""The output formats. Each copes with any value, and leaves the caller's row untouched."""

import functools
import os
from typing import IO, Any, Iterable, List, Mapping, Tuple, Union, cast

from ..environment.optional import require
from ..errors import WarnOnce, warn
from ..pickles import pickled_as, serve_lost_names
from ..system import paths
from ..system.terminal import emit, printable
from ..tables.plain import plain_row
from ..tables.write import earlier_runs
from ..tables.write.csv_table import CsvTable
from ..tables.write.growing import GrowingFile, local_path
from ..tables.write.json_table import JsonTable
from ..values import NUMBER_TYPES
from .core import ERROR, INFO, WARN, only_reads


@pickled_as("logger")
class KVWriter:
    """A format that takes the row of each `dumpkvs`."""

    def writekvs(self, kvs: Mapping[Any, Any]) -> None:
        """Write one row of keys and values."""
        raise NotImplementedError


@pickled_as("logger")
class SeqWriter:
    """A format that takes the words of each `log`."""

    def writeseq(self, seq: Iterable[str]) -> None:
        """Write the words of one message."""
        raise NotImplementedError


def _free_path(filename: paths.PathLike, resume: bool) -> str:
    """The path to write to: a live logger's file is avoided, and an ended one is renamed."""
    path = wanted = local_path(filename)
    if not os.path.exists(path):
        return path
    if os.path.isdir(path):
        raise IsADirectoryError(f"{path} is a folder, where the logger needs a file")
    while earlier_runs.is_live([path]):
        path = earlier_runs.with_infix(path, f"-pid{os.getpid()}")
    if path != wanted:
        warn(f"another logger is writing to {wanted}, so this one writes to {path}")
    if not resume:
        earlier_runs.set_aside([path])
    return path


@pickled_as("logger")
class HumanOutputFormat(KVWriter, SeqWriter):
    """Messages, and each row as a box, on a stream or in a file."""

    def __init__(self, filename_or_file: Union[paths.PathLike, IO[str]], *, resume: bool = False):
        self.own_file = not hasattr(filename_or_file, "write")
        self.file: Any = filename_or_file
        if self.own_file:
            self.file = GrowingFile(_free_path(cast(paths.PathLike, filename_or_file), resume))

    @only_reads
    def writekvs(self, kvs: Mapping[Any, Any]) -> None:
        """Write the row as a box, sorted by key."""
        row = plain_row(kvs)
        if not row:
            return
        keys, labels = _left_column(tuple(row))
        values = [fit(show(row[key], "<8.3g")) for key in keys]
        width = max(map(len, values))
        rule = "-" * (len(labels[0]) + width + 7)
        lines = [f"| {label} | {value.ljust(width)} |" for label, value in zip(labels, values)]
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


@functools.lru_cache(maxsize=8)
def _left_column(keys: Tuple[str, ...]) -> Tuple[List[str], List[str]]:
    """The keys in the order of a box, and their labels, which are all of one width."""
    in_order = sorted(keys, key=str.lower)
    labels = list(map(fit, in_order))
    width = max(map(len, labels))
    return in_order, [label.ljust(width) for label in labels]


class AbslOutputFormat(KVWriter, SeqWriter):
    """Each row as one line of `absl.logging`, and each message at its own level."""

    def __init__(self) -> None:
        self._logging = require("absl.logging")
        self._flags = require("absl.flags").FLAGS
        self._warn = WarnOnce()

    @only_reads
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
        level = getattr(seq, "level", INFO)
        to = self._logging
        write = to.error if level >= ERROR else to.warning if level >= WARN else to.info
        write("%s", " ".join(seq))


def show(value: Any, float_format: str = ".6g") -> str:
    """A plain value as text for people to read."""
    return format(value, float_format) if NUMBER_TYPES.get(type(value)) is float else str(value)


def fit(text: str, width: int = 30) -> str:
    """Text on one line of at most `width` characters."""
    text = printable(text[: width + 1])
    return text if len(text) <= width else text[: width - 3] + "..."


class TableFormat(KVWriter):
    _table: Union[CsvTable, JsonTable]

    @only_reads
    def writekvs(self, kvs: Mapping[Any, Any]) -> None:
        """Append the row to the file."""
        self._table.write(plain_row(kvs))

    def close(self) -> None:
        """Release the file."""
        self._table.close()


def table_of(output: TableFormat) -> Union[CsvTable, JsonTable]:
    """The format's table. This is a function so that it stays out of the public API."""
    return output._table  # noqa: SLF001


class JSONOutputFormat(TableFormat):
    """One JSON object a line. With `resume`, it goes on in an earlier file."""

    def __init__(self, filename: paths.PathLike, *, resume: bool = False) -> None:
        self._table = JsonTable(_free_path(filename, resume))


class CSVOutputFormat(TableFormat):
    """One row a line, under a header that grows with the keys. `resume` keeps earlier rows."""

    _table: CsvTable

    def __init__(self, filename: paths.PathLike, *, resume: bool = False) -> None:
        self._table = CsvTable(_free_path(filename, resume))

    @property
    def keys(self) -> List[str]:
        """The names of the columns so far."""
        return self._table.columns


serve_lost_names(__name__)
