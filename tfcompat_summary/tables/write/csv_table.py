"""Writes rows to a delimited table whose columns may grow.

New keys become new columns at the right, and earlier rows are padded. The header is read again
whenever someone else has changed the file: a forked child that added columns, or a user who
emptied or replaced it.
"""

import itertools
import re
from typing import Any, Iterator, List, Mapping, Sequence

from ...errors import WarnOnce
from ...system.locks import ForkSharedLock
from ...system.processes import ProcessLock
from ...values import NumberRow
from .. import cells
from ..csv_records import raw_record, records
from ..plain import to_json
from . import earlier_runs
from .growing import GrowingFile

# Each new column rewrites the file. This many rewrites are allowed in a burst, and one more for
# every ten rows that need none. Past that, new keys share one column.
_MAX_REWRITES = 256
_REWRITES_EARNED_BY_ROW = 0.1
_OTHER_KEYS = "other keys"


class CsvTable:
    def __init__(self, path: str, delimiter: str = ",", sort_columns: bool = True) -> None:
        """Open the table at `path`, and go on after the rows that it holds."""
        self._file = GrowingFile(path)
        self._delimiter = delimiter
        self._sort_columns = sort_columns
        self._thread_lock = ProcessLock()
        self._fork_lock = ForkSharedLock()
        self.columns: List[str] = []
        self._rewrites = 0.0
        self._warn = WarnOnce()
        self._waiting_rows = 0  # Empty rows cannot be written without a header.
        self._header_is_known = self._read_header()
        if not self._header_is_known:
            self.close()
            raise ValueError(f"cannot go on with {path}: it was saved in another form")
        sizes = [len(record) for record in self._records()] if self.columns else []
        self.rows = max(len(sizes) - 1, 0)
        self._file.drop_torn_end(sum(sizes))

    def _records(self) -> Iterator[bytes]:
        """The finished records. A record spans several lines if a quoted cell does."""
        if self._file.is_empty():
            return
        before_open_quote = (b"", b'"', self._delimiter.encode())
        with self._file.read() as lines:
            for record in lines:
                # Parsing is slow, and no cell is open if the last quote follows ordinary text.
                last_quote = record.rfind(b'"')
                if last_quote >= 0 and record[last_quote - 1 : last_quote] in before_open_quote:
                    record = raw_record(itertools.chain([record], lines), self._delimiter)
                if record.endswith(b"\n"):
                    yield record

    def _read_header(self) -> bool:
        """Read the file's columns. Return False if it was saved in a form that we do not write."""
        first = next(self._records(), b"")
        # The codec utf-8-sig would have to be imported, which fails in a `__del__` at exit.
        header = first.decode("utf-8", "replace").lstrip("\ufeff")
        names = next((line.cells for line in records(header, self._delimiter, self._file.name)), [])
        if len(names) == 1 and re.match(r'[^"]*[;\t\0]', header):
            return False
        self.columns[:] = map(cells.decode_text, names)
        self._known = set(self.columns)
        return True

    def _follow_header(self) -> None:
        """Read the header again. If the file has lost it, write the earlier columns back."""
        before = self.columns[:]
        if not self._read_header():
            aside = earlier_runs.set_aside([self._file.path])[self._file.path]
            self._file.replace([self._line(before).encode()] if before else [])
            self._warn(f"{self._file.name} was saved in another form, and is kept as {aside}")
        elif before and not self.columns:
            self._add_columns(before)
        self._header_is_known = True

    def write(self, row: Mapping[str, Any]) -> None:
        """Append a row of plain values."""
        with self._thread_lock(), self._fork_lock:
            if self._file.follow():
                self._header_is_known = False
            if not self._header_is_known:
                self._follow_header()
            if not self._known.issuperset(row):
                row = self._make_room(row)
            elif self._rewrites > 0:
                self._rewrites -= _REWRITES_EARNED_BY_ROW
            if self.columns:
                self._file.append(self._row_line(row))
            else:
                self._waiting_rows += 1
            self.rows += 1

    def _make_room(self, row: Mapping[str, Any]) -> Mapping[str, Any]:
        """Add columns for the row's new keys, or else return it with those in one cell."""
        new = [key for key in row if key not in self._known]
        if self._rewrites < _MAX_REWRITES:
            self._rewrites += 1
            self._add_columns(sorted(new) if self._sort_columns else new)
            return row
        self._warn(
            f"{self._file.name}: row after row has a new key, such as {new[0]!r}. Since each would "
            f"rewrite the file, they now go to the column {_OTHER_KEYS!r}, as JSON",
            _OTHER_KEYS,
        )
        if _OTHER_KEYS not in self._known:
            self._add_columns([_OTHER_KEYS])
        others = {key: row[key] for key in row if key == _OTHER_KEYS or key not in self._known}
        return {**row, _OTHER_KEYS: to_json(others)}

    def _row_line(self, row: Mapping[str, Any]) -> str:
        values = tuple(map(row.get, self.columns))
        if type(row) is NumberRow and len(row) == len(values):
            return (f"%s{self._delimiter}" * len(values) % values)[:-1] + "\n"  # `str` is slower.
        return self._line(values)

    def _line(self, values: Sequence[Any]) -> str:
        line = self._delimiter.join(map(cells.encode, values))
        return (line or '""') + "\n"  # Readers would skip a blank line.

    def _add_columns(self, names: List[str]) -> None:
        def lines() -> Iterator[bytes]:
            yield self._line(self.columns + names).encode()
            yield self._line([None] * len(names)).encode() * self._waiting_rows
            padding = self._delimiter.encode() * len(names) + b"\n"
            for record in itertools.islice(self._records(), 1, None):
                yield record.rstrip(b"\r\n") + padding

        self._header_is_known = False  # If this is interrupted, the header must be read again.
        if self._file.is_empty():  # A kill has nothing to destroy yet.
            self._file.append(b"".join(lines()).decode())
        else:
            self._file.replace(lines())
        self._waiting_rows = 0
        self.columns += names
        self._known.update(names)
        self._header_is_known = True

    def close(self) -> None:
        self._file.close()
        self._fork_lock.close()
