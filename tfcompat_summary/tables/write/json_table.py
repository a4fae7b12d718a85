"""Writes rows to a table with one JSON object on each line."""

from typing import Any, List, Mapping

from ..json_lines import read
from ..plain import to_json
from .growing import GrowingFile


class JsonTable:
    def __init__(self, path: str) -> None:
        """Open the table at `path`, and go on after the rows that it holds."""
        self._file = GrowingFile(path)
        with open(path, "rb") as lines:
            sizes = [len(line) for line in lines if line.endswith(b"\n")]
        self.rows = len(sizes)
        self._file.drop_torn_end(sum(sizes))

    @property
    def columns(self) -> List[str]:
        return list(dict.fromkeys(key for _, row in read(self._file.path) for key in row))

    def write(self, row: Mapping[str, Any]) -> None:
        """Append a row of plain values."""
        self._file.follow()
        self._file.append(to_json(row) + "\n")
        self.rows += 1

    def close(self) -> None:
        self._file.close()
