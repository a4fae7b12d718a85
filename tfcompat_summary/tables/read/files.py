"""Finds the tables in a folder, and reads a table's files."""

import glob
import itertools
import os
import re
from typing import Dict, List, Sequence

from ...errors import warn
from .. import cells
from ..csv_records import Quoted
from ..text_files import not_text, read_text
from . import columns, delimited, exports, json_rows, layouts, numbers
from .table import Table, TableOptions, TableRow, find_column


def tables_in(folder: str) -> List[List[str]]:
    """A folder's tables, the best first. Each is a list of the paths of its files."""
    names = sorted(os.listdir(folder))
    tables = []
    for layout in layouts.LAYOUTS:
        tables += [[name] for known in layout.file_names for name in names if name.lower() == known]
        if layout.part_endings:
            tables.append([name for name in names if name.endswith(layout.part_endings)])
    if any(map(is_checkpoint, names)):
        in_checkpoints = (layout for layout in layouts.LAYOUTS if layout.is_in_checkpoints)
        for name in (name for layout in in_checkpoints for name in layout.file_names):
            copies = glob.glob(os.path.join(glob.escape(folder), "checkpoint-*", name))
            tables.append(sorted(copies, key=lambda path: (len(path), path))[-1:])
    return [[os.path.join(folder, name) for name in table] for table in tables if table]


def is_checkpoint(name: str) -> bool:
    return re.fullmatch(r"checkpoint-\d+", name) is not None


def read_table(paths: Sequence[str], options: TableOptions) -> Table:
    """Read one file, or join several in the order of time. `settle_steps` is the next stage."""
    tables = [parse(read_text(path, options.encoding), path, options) for path in paths]
    if len(tables) == 1:
        return tables[0]
    rows = [row for table in tables for row in table.rows]
    return Table(os.path.dirname(paths[0]), sorted(rows, key=lambda row: row.wall_time or 0))


def parse(text: str, path: str, options: TableOptions) -> Table:
    """As `read_table`, for one file that has been read already."""
    if "\0\0" in text[:1000]:
        raise not_text(path, text.count("\n", 0, text.index("\0\0")) + 1)
    if re.match(r"\s*(\[\s*[][{]|{)", text) or layouts.is_json_name(path):
        return json_rows.parse(text, path)

    grid = delimited.parse(text, path)
    is_ours = _is_untouched(grid, text) and _has_our_header(grid, path)
    if not is_ours:
        grid = _tidied(grid, path)
    # Files that were joined end to end repeat their header.
    header = [name.strip() for name in grid.columns]
    grid = grid._replace(rows=[row for row in grid.rows if list(map(str.strip, row[1])) != header])
    as_logged = grid.columns if is_ours else []
    names = []
    texts = {}
    if layouts.is_export(grid.columns, path):
        as_logged = [key for key in grid.columns if key.startswith(exports.HPARAM_PREFIX)]
        name_columns = ["run"] if exports.is_wide(grid.columns) else ["run", "tag"]
        names = [key for key in grid.columns if key.lower() in name_columns]
        texts = _take_quoted(grid, as_logged) if is_ours else {}
    else:
        _check_header(grid, path)
    rows = columns.to_values(grid, path, options.decimal, as_logged, names)
    table = Table(
        path, [TableRow(line, {**values, **texts.get(line, {})}) for line, values in rows]
    )
    # A monitor's file begins with a comment that gives its starting time.
    start = re.search(r'(?m)^"?#.*?t_start"+: *(\d+\.?\d*)', text[:10_000])
    return table.with_times_since(float(start.group(1))) if start else layouts.recognise(table)


def _take_quoted(grid: delimited.Grid, keys: List[str]) -> Dict[int, Dict[str, str]]:
    """Empty the quoted cells of these columns, and return their texts by line and column.

    `export` quotes the hyperparameters that are text. Quotes mean nothing if the steps have them.
    """
    step = grid.columns.index(find_column(grid.columns, "step") or "step")
    indices = list(map(grid.columns.index, keys))
    texts: Dict[int, Dict[str, str]] = {}
    for line, row in grid.rows:
        for index in () if isinstance(row[step], Quoted) else indices:
            if isinstance(row[index], Quoted):
                texts.setdefault(line, {})[grid.columns[index]] = cells.decode_text(str(row[index]))
                row[index] = ""
    return texts


def _is_untouched(grid: delimited.Grid, text: str) -> bool:
    """Whether nothing shows that a person or a spreadsheet has saved the table again."""
    ends_lines_as_we_do = re.match(r"[^\r\n]*\n", text) is not None
    return grid.header_line == 1 and grid.delimiter in ",\t" and ends_lines_as_we_do


def _has_our_header(grid: delimited.Grid, path: str) -> bool:
    """The logger sorts the keys of its first row, and adds later ones at the right."""
    first_row = grid.rows[0][1] if grid.rows else []
    keys = [name for name, cell in zip(grid.columns, first_row) if cell]
    is_from_logger = (
        layouts.LOGGER.has_name_of(path) and grid.delimiter == "," and keys == sorted(keys)
    )
    return is_from_logger or layouts.is_export(grid.columns, path)


def _tidied(grid: delimited.Grid, path: str) -> delimited.Grid:
    """Drop a title that was mistaken for the header, and the spaces around the columns' names."""
    lone_cell = grid.rows[0][1][0] if len(grid.columns) == 1 and grid.rows else ""
    words = lone_cell.split()
    if len(words) > 1 and all(map(numbers.is_number, words)) and not numbers.is_number(lone_cell):
        raise ValueError(f"{path} has spaces between its columns; save it with tabs or commas")
    header = _header_in_first_row(grid)
    if header:
        (line, _), *rows = grid.rows
        delimited.warn_of_title(path, line)
        rows = [(number, row[: len(header)]) for number, row in rows]
        grid = delimited.Grid(header, rows, grid.delimiter, line)
    if len(grid.columns) > 1 and all(name.startswith(" ") for name in grid.columns[1:]):
        grid = grid._replace(rows=[(n, [cell.lstrip(" ") for cell in row]) for n, row in grid.rows])
    names = [name.strip() or name for name in grid.columns]
    return grid._replace(columns=names) if len(set(names)) == len(names) else grid


def _header_in_first_row(grid: delimited.Grid) -> List[str]:
    """The first row's cells, if they name columns of numbers. The header was then a title."""
    if len(grid.rows) < 2:
        return []
    (_, first), (_, second) = grid.rows[:2]
    names = list(itertools.takewhile(lambda cell: not numbers.is_gap(cell), first))
    below = [cell for cell in second if not numbers.is_gap(cell)]
    are_names = len(set(names)) == len(names) and not any(map(numbers.is_number, names))
    cover_all = not any(cell.strip() for _, row in grid.rows for cell in row[len(names) :])
    return names if are_names and cover_all and below and all(map(numbers.is_number, below)) else []


def _check_header(grid: delimited.Grid, path: str) -> None:
    """Warn if a crash or a second writer seems to have written over the header."""
    place = f"{path}, line {grid.header_line}"
    odd = [name for name in grid.columns if cells.spells_number(name) or "\0" in name]
    if odd and odd == grid.columns:
        warn(f"{place}: the table seems to have no header; this row is taken for the names")
    elif odd:
        warn(f"{place}: a column is named {odd[0]!r}, so the header may be damaged")
    elif grid.short_lines and (
        layouts.LOGGER.has_name_of(path) or len(grid.short_lines) == len(grid.rows)
    ):
        warn(
            f"{path}, line {grid.short_lines[0]}: fewer fields than the header on line "
            f"{grid.header_line} has, so one of them may be damaged"
        )
