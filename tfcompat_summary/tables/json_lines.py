"""Tables with one JSON object on each line."""

from typing import Any, Dict, Iterator, List, Mapping, Tuple

from ..errors import warn
from .growing import GrowingFile
from .plain import to_json
from .text_files import read_text


class JsonTable:
    def __init__(self, path: str) -> None:
        """Open the table at `path`, and go on after the rows that it holds."""
        self._file = GrowingFile(path)
        self.rows = size = 0
        for line in self._file.lines():
            if line.endswith(b"\n"):
                self.rows, size = self.rows + 1, size + len(line)
        self._file.drop_torn_end(size)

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


def read(path: str) -> Iterator[Tuple[int, Dict[str, Any]]]:
    """Each row, with its line number."""
    import json

    lines = read_text(path).replace("\r\n", "\n").replace("\r", "\n").split("\n")
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
        except (ValueError, RecursionError) as error:
            if number == len(lines) > 1:
                warn(f"{path}, line {number}: the last row is unfinished, and is left out")
                return
            cause = getattr(error, "msg", error)
            raise ValueError(f"{path}, line {number}: not a JSON object ({cause})") from None
        if not isinstance(row, dict):
            raise ValueError(f"{path}, line {number}: expected one JSON object on each line")
        yield number, row
