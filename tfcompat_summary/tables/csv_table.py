"""Writes rows to a delimited table whose columns may grow.

New keys become new columns at the right, and earlier rows are padded. Forked children
may write too: each follows the columns that another has added.
"""

import itertools
import re
from typing import Any, Iterator, List, Mapping

from ..system.locks import ForkSharedLock
from ..system.processes import ProcessLock
from ..values import NUMBER_TYPES
from . import cells
from .csv_records import raw_record, records
from .growing import GrowingFile


class CsvTable:
    def __init__(self, path: str, delimiter: str = ",", sort_columns: bool = True) -> None:
        """Open the table at `path`, and go on after the rows that it holds."""
        self._file, self._delimiter = GrowingFile(path), delimiter
        self._sort_columns = sort_columns
        self._among_threads, self._among_forks = ProcessLock(), ForkSharedLock()
        self.columns: List[str] = []
        self._read_header()
        sizes = [len(record) for record in self._records()] if self.columns else []
        self.rows = max(len(sizes) - 1, 0)
        self._file.drop_torn_end(sum(sizes))

    def _records(self) -> Iterator[bytes]:
        """The finished records. One goes on over line breaks while a quoted cell is open."""
        before_open_quote = (b"", b'"', self._delimiter.encode())
        with open(self._file.path, "rb") as lines:
            for record in lines:
                # Parsing is slow, and no cell is open if the last quote follows ordinary text.
                last_quote = record.rfind(b'"')
                if last_quote >= 0 and record[last_quote - 1 : last_quote] in before_open_quote:
                    record = raw_record(itertools.chain([record], lines), self._delimiter)
                if record.endswith(b"\n"):
                    yield record

    def _read_header(self) -> None:
        header = next(self._records(), b"").decode("utf-8-sig", "replace")
        names = next((line.cells for line in records(header, self._delimiter, self._file.path)), [])
        if len(names) == 1 and re.match(r'[^"]*[;\t\0]', header):
            raise ValueError(f"cannot go on with {self._file.path}: it was saved in another form")
        self.columns[:] = map(cells.decode_text, names)
        self._known = set(self.columns)

    def write(self, row: Mapping[str, Any]) -> None:
        """Append a row of plain values."""
        with self._among_threads(), self._among_forks:
            if self._file.follow():
                self._read_header()
            if not self._known.issuperset(row):
                new = [key for key in row if key not in self._known]
                self._add_columns(sorted(new) if self._sort_columns else new)
            if self.columns:
                self._file.append(self._line(list(map(row.get, self.columns))))
            self.rows += 1

    def _line(self, values: List[Any]) -> str:
        only_numbers = NUMBER_TYPES.keys() >= set(map(type, values))
        line = self._delimiter.join(map(str if only_numbers else cells.encode, values))
        return (line or '""') + "\n"  # Readers would skip a blank line.

    def _add_columns(self, names: List[str]) -> None:
        def lines() -> Iterator[bytes]:
            yield self._line(self.columns + names).encode()
            if not self.columns:  # Empty rows could not be written without a header.
                yield self._line([None] * len(names)).encode() * self.rows
            padding = self._delimiter.encode() * len(names) + b"\n"
            for record in itertools.islice(self._records(), 1, None):
                yield record.rstrip(b"\r\n") + padding

        self._file.replace(lines())
        self.columns += names
        self._known.update(names)

    def close(self) -> None:
        self._file.close()
        self._among_forks.close()
