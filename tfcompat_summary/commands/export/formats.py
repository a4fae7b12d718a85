"""The formats of the exported table."""

import json
import math
import operator
import os
from typing import Any, Iterable, List, Tuple

from ...system.terminal import printable
from ...tables import cells
from ...values import Array
from ..common.numbers import for_json

FORMATS = ("csv", "json", "jsonl", "tsv")

# These endings are refused, because the program that opens such a file would not expect CSV.
_OTHER_FORMATS = (
    *("arrow", "bz2", "db", "feather", "gz", "h5", "hdf5", "html", "mat", "md", "npy", "npz"),
    *("ods", "orc", "parquet", "pdf", "pickle", "pkl", "png", "pq", "sqlite", "svg", "xls"),
    *("xlsx", "xml", "xz", "yaml", "yml", "zip", "zst"),
)


def format_of(path: str) -> str:
    ending = os.path.splitext(path)[1][1:].lower()
    if ending in _OTHER_FORMATS:
        raise ValueError(f"cannot write {path}: the formats are {', '.join(FORMATS)}")
    if ending == "ndjson":
        return "jsonl"
    return ending if ending in FORMATS else "csv"


def _escape_percent(text: str) -> str:
    return text.replace("%", "%%")


class TableFormatter:
    """Turns values into cells, and cells into the text of one format."""

    def __init__(self, form: str, names: List[str], for_terminal: bool) -> None:
        self._form = form
        self._for_terminal = for_terminal
        self._is_json = "json" in form
        self.has_rows = False
        names = list(map(self.cell, names))
        if self._is_json:
            self._header = "[\n" if form == "json" else ""
            labels = [f"{', ' if index else '{'}{name}: " for index, name in enumerate(names)]
        else:
            delimiter = "\t" if form == "tsv" else ","
            self._header = delimiter.join(names) + "\n"
            labels = ["", *[delimiter] * (len(names) - 1)]
        self._labels = list(map(_escape_percent, labels))  # What comes before each cell of a row.

    def cell(self, value: Any, quote_text: bool = False) -> str:
        if isinstance(value, str):
            value = value.encode(errors="backslashreplace").decode()
            value = printable(value) if self._for_terminal and not self._is_json else value
        return json.dumps(for_json(value)) if self._is_json else cells.encode(value, quote_text)

    def numbers(self, array: Array) -> List[Any]:
        """Return the cells of an array. For speed, a number stays one if `str` gives its cell."""
        is_plain = not self._is_json or (abs(array) < math.inf).all()
        return list(array.tolist() if is_plain else map(self.cell, array.tolist()))

    def start(self) -> bytes:
        return self._header.encode()

    def rows(self, before: List[str], rows: Iterable[Tuple[Any, ...]], after: List[str]) -> bytes:
        """Return the rows, each between the same cells `before` and `after`."""
        width = len(self._labels) - len(before) - len(after)
        separator = ",\n" if self._form == "json" else "\n"
        slots = [
            *map(_escape_percent, before),
            *["%s"] * width,
            *map(_escape_percent, after),
        ]
        row = "".join(map(operator.add, self._labels, slots)) + "}" * self._is_json
        text = separator.join(map(row.__mod__, rows))
        if text and self.has_rows:
            text = separator + text
        self.has_rows = self.has_rows or bool(text)
        return text.encode()

    def end(self) -> bytes:
        return b"\n" * self.has_rows + b"]\n" * (self._form == "json")
