"""Splits a delimited table, as programs write it and as people save it, into cells."""

import collections
import itertools
import re
from typing import List, NamedTuple, Sequence, Tuple

from ...errors import warn
from .. import cells
from ..csv_records import records, starts_comment

NumberedCells = Tuple[int, List[str]]  # A line number, and the cells that start there.

_DELIMITERS = "\t;|,"  # In a tie the comma loses, since it may be a decimal comma.
_SAMPLE_ROWS = 30


class Grid(NamedTuple):
    columns: List[str]
    rows: List[NumberedCells]
    """Each row is as wide as `columns`. Blank lines are left out; rows of empty cells are not."""
    delimiter: str
    header_line: int = 1
    short_lines: Sequence[int] = ()
    """The lines that had to be padded."""


def parse(text: str, path: str) -> Grid:
    """The table in `text`, without any title and comments. `path` is for messages."""
    hint = re.match(r'"?sep=(.)"?[\r\n]', text)  # Excel names the delimiter this way.
    delimiter = hint.group(1) if hint else _guess_delimiter(text)
    lines = list(itertools.islice(records(text, delimiter, path), 1 if hint else 0, None))
    uncommented = [(line.number, line.cells) for line in lines if not line.is_comment]
    if not uncommented:
        return Grid([], [], delimiter)

    top, header = _find_header(uncommented, path)
    # A "comment" as wide as the table is a row, or the header that numpy.savetxt writes.
    lines = [line for line in lines if not line.is_comment or len(line.cells) == len(header) > 1]
    above = [line for line in lines if line.is_comment and line.number == top - 1]
    if above and any(map(cells.spells_number, header)):
        top = top - 1
        header = [above[0].cells[0].replace("# ", "", 1), *above[0].cells[1:]]
    rows = [(line.number, line.cells) for line in lines if line.number > top]
    if rows and not text.endswith(("\n", "\r")) and len(rows[-1][1]) < len(header):
        warn(f"{path}, line {rows.pop()[0]}: the last row is unfinished, and is left out")
    short_lines = [line for line, row in rows if len(row) < len(header) and any(row)]
    for line, row in rows:
        if any(cell.strip() for cell in row[len(header) :]):
            raise ValueError(
                f"{path}, line {line}: {len(row)} fields, but the header has {len(header)}"
            )
        row[len(header) :] = [""] * (len(header) - len(row))
    return _named(path, Grid(header, rows, delimiter, top, short_lines))


def _guess_delimiter(text: str) -> str:
    """The delimiter that splits the longest run of lines into the same number of cells."""
    unquoted = re.sub(r'"[^"]*"', "x", text[: 2**20])
    lines = [line for line in re.split(r"[\r\n]+", unquoted) if not starts_comment(line)]

    def agreement(delimiter: str) -> Tuple[int, int]:
        counts = [line.count(delimiter) for line in lines[:_SAMPLE_ROWS]]
        runs = [len(list(run)) for count, run in itertools.groupby(counts) if count]
        return max(runs, default=0), sum(runs)

    best = max(_DELIMITERS, key=agreement)
    return best if any(agreement(best)) else ","


def _find_header(rows: List[NumberedCells], path: str) -> NumberedCells:
    """The fullest line of text above the first row of numbers. A title has fewer cells filled."""
    filled = [[cell for cell in row if cell.strip()] for _, row in rows[:_SAMPLE_ROWS]]
    best = 0
    for index, row in enumerate(filled[1 : len(rows) - 1], start=1):  # Skip the last line.
        numbers = sum(cells.spells_number(cell.replace(",", ".")) for cell in row)
        if numbers == len(row) > 1:
            break
        if not numbers and len(row) > len(filled[best]):
            best = index
    if any(len(row) > 1 or any(map(cells.spells_number, row)) for row in filled[1:best]):
        warn_of_title(path, rows[best][0])  # The skipped lines could be data.
    return rows[best]


def warn_of_title(path: str, header_line: int) -> None:
    warn(f"{path}: line {header_line} is taken for the header, and what is above for a title")


def _named(path: str, grid: Grid) -> Grid:
    """Name the columns, and drop those that have neither a name nor any content."""
    header = grid.columns
    rows = grid.rows
    keep = [i for i, name in enumerate(header) if name or any(row[i].strip() for _, row in rows)]
    columns = [cells.decode_text(header[i]) or f"Unnamed: {i}" for i in keep]
    for name, times in collections.Counter(columns).items():
        if times > 1:
            raise ValueError(f"{path}, line {grid.header_line}: {times} columns are named {name!r}")
    if len(keep) < len(header):
        rows = [(line, [row[i] for i in keep]) for line, row in rows]
    return grid._replace(columns=columns, rows=rows)
