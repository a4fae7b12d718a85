"""The fast path for a table that is exactly as a program wrote it.

It checks the shape of the whole text at once, and parses only the columns that are asked for.
Whatever `files.read_table` might read in another way is refused, and so is left to that.
"""

import re
from typing import List, Optional

from . import layouts, numbers

_NAME = re.compile(r"[A-Za-z_]([\w /.:()[\]%@+-]*[\w.:()[\]%@+-])?")
_DIGITS = b"0123456789"
# No cell of these characters is quoted, starts a comment or holds another delimiter.
_HARMLESS = b"+-./:_ " + bytes([*range(ord("A"), ord("Z") + 1), *range(ord("a"), ord("z") + 1)])
_NOT_DIGITS = _HARMLESS + b",\t"


class RegularTable:
    """A header, and rows that all have its width."""

    def __init__(self, columns: List[str], cells: List[str]) -> None:
        self.columns = columns
        self._cells = cells

    def cells(self, column: str) -> List[str]:
        return self._cells[self.columns.index(column) :: len(self.columns)]

    def values(self, column: str) -> List[Optional[numbers.Number]]:
        """The column's numbers, with None for each other cell."""
        cells = self.cells(column)
        if "" in cells or not numbers.are_plain(cells):
            return [numbers.parse(cell, ".") for cell in cells]
        return list(map(float, cells))

    def __len__(self) -> int:
        return len(self._cells) // len(self.columns)


def parse(text: str, path: str) -> Optional[RegularTable]:
    """The table in `text`, or None if it is not regular."""
    header, _, body = (text.replace("\r\n", "\n") if "\r" in text else text).partition("\n")
    delimiter = "\t" if "\t" in header else ","
    columns = header.split(delimiter)
    if layouts.is_json_name(path) or not _are_names(columns):
        return None
    if not _has_regular_rows(body.encode(errors="replace"), delimiter.encode(), len(columns)):
        return None
    cells = body[:-1].replace("\n", delimiter).split(delimiter)
    # A first row without a number may be the real header, and a last one with text a total.
    first_row, last_row = cells[: len(columns)], cells[-len(columns) :]
    ends = next(pair for pair in zip(first_row, last_row) if pair[0])
    return RegularTable(columns, cells) if numbers.are_plain(ends) else None


def _are_names(columns: List[str]) -> bool:
    if len(columns) < 2 or len(set(columns)) < len(columns):
        return False
    # A name starts with a letter, so only one of a few words, such as nan, could be a number.
    words = (name for name in columns if name[:3].lower() in ("nan", "inf", "tru", "fal"))
    return all(map(_NAME.fullmatch, columns)) and not any(map(numbers.is_number, words))


def _has_regular_rows(body: bytes, delimiter: bytes, width: int) -> bool:
    without_digits = body.translate(None, _DIGITS)
    if not body.endswith(b"\n") or b".." in without_digits:  # 1.234.567 needs a decimal comma.
        return False
    skeleton = without_digits.translate(None, _HARMLESS)
    if skeleton != (delimiter * (width - 1) + b"\n") * (len(skeleton) // width):
        return False
    # A row without a digit may be empty, and would then not be counted.
    return b"\n\n" not in b"\n" + body.translate(None, _NOT_DIGITS)
