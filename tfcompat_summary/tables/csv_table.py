"""Writes rows to a delimited table whose columns may grow.

New keys become new columns at the right, and earlier rows are padded. Forked children
may write too: each follows the columns that another has added.
"""

import re
from typing import Any, Iterator, List, Mapping

from ..system.locks import FamilyLock
from ..system.processes import ProcessLock
from ..values import NUMBER_TYPES
from . import cells, delimited
from .growing import GrowingFile

_CLOSES = re.compile(rb'[^"]*(?:""[^"]*)*"(?!")').match


class CsvTable:
    def __init__(self, path: str, delimiter: str = ",", sort_columns: bool = True) -> None:
        """Open the table at `path`, and go on after the rows that it holds."""
        self._file, self._delimiter = GrowingFile(path), delimiter
        self._sort_columns = sort_columns
        self._among_threads, self._among_forks = ProcessLock(), FamilyLock()
        self.columns: List[str] = []
        self._read_header()
        sizes = [len(record) for record in self._records()] if self.columns else []
        self.rows = max(len(sizes) - 1, 0)
        self._file.drop_torn_end(sum(sizes))

    def _records(self) -> Iterator[bytes]:
        """The finished records. One goes on over line breaks while a quoted cell is open."""
        opens = re.compile(rb'(?:^|%s)"' % re.escape(self._delimiter.encode())).search
        parts, inside = [], False
        for line in self._file.lines():
            parts.append(line)
            match = _CLOSES(line) if inside else opens(line)
            while match is not None:
                inside = not inside
                match = (_CLOSES if inside else opens)(line, match.end())
            if not inside and line.endswith(b"\n"):
                yield b"".join(parts)
                parts = []

    def _read_header(self) -> None:
        header = next(self._records(), b"").decode("utf-8-sig", "replace")
        names = next(
            delimited.records(header, self._delimiter, self._file.path), delimited.Line(0, [])
        ).cells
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
        return (line or '""') + "\n"  # Readers skip a blank line.

    def _add_columns(self, names: List[str]) -> None:
        def lines() -> Iterator[bytes]:
            yield self._line(self.columns + names).encode()
            if not self.columns:  # Empty rows had to wait for a header.
                yield self._line([None] * len(names)).encode() * self.rows
            padding = self._delimiter.encode() * len(names) + b"\n"
            records = self._records()
            next(records, None)
            yield from (record.rstrip(b"\r\n") + padding for record in records)

        self._file.replace(lines())
        self.columns += names
        self._known.update(names)

    def close(self) -> None:
        self._file.close()
        self._among_forks.close()
