"""Splits text into records with the `csv` module, but accepts NUL and cells of any length."""

import csv
import io
import itertools
import re
from typing import Any, Iterable, Iterator, List, NamedTuple, Tuple

from ..system.processes import ProcessLock
from .cells import quote

# A spreadsheet's error value, such as #DIV/0!, does not start a comment.
starts_comment = re.compile(r"#(?!N/A|[A-Z]+(?:/0)?[!?])").match

# This stands in for a character that csv would refuse, such as NUL before Python 3.11.
# It is a lone surrogate, so no decoded text contains it.
_PLACEHOLDER = "\ud800"
_field_limit_lock = ProcessLock()

_CellsAndLines = Tuple[List[str], List[str]]


class Quoted(str):
    """A cell that the file has in quotes."""


class Line(NamedTuple):
    number: int
    cells: List[str]
    is_comment: bool = False


def records(text: str, delimiter: str, path: str) -> Iterator[Line]:
    """The records of `text`, without blank lines. `path` is for messages."""
    lines = io.StringIO(text, newline="")
    number = 1
    for line in lines:
        is_comment = bool(starts_comment(line))
        spanned = [line]
        if is_comment or '"' not in line:
            cells = line.rstrip("\r\n").split(delimiter)
        else:
            try:
                cells, spanned = _quoted_record(itertools.chain([line], lines), delimiter)
            except csv.Error:
                raise ValueError(f"{path}, line {number}: a quote opens and never closes") from None
        if line.strip("\r\n"):
            yield Line(number, cells, is_comment)
        number += len(spanned)


def raw_record(lines: Iterable[bytes], delimiter: str) -> bytes:
    """The first record, byte for byte. It is empty if a quote never closes."""
    texts = (line.decode("latin-1").replace("\r", _PLACEHOLDER) for line in lines)
    try:
        _, spanned = _read_record(texts, delimiter)
    except csv.Error:
        return b""
    return "".join(spanned).replace(_PLACEHOLDER, "\r").encode("latin-1")


def _quoted_record(lines: Iterable[str], delimiter: str) -> _CellsAndLines:
    """Like `_read_record`, but a space before an opening quote is skipped, as people type one."""
    cells, spanned = _read_record(lines, delimiter, skipinitialspace=True)
    if len(spanned) > 1:  # Strict parsing keeps a stray quote from swallowing the next rows.
        _read_record(spanned, delimiter, skipinitialspace=True, strict=True)
    outside_quotes = (delimiter + "".join(spanned)).split('"')[::2]
    if f"{delimiter} " in '"'.join(outside_quotes):
        # The leading spaces of unquoted text are data, so they are put back.
        verbatim, _ = _read_record([*spanned, '"'], delimiter)
        if [cell.lstrip(" ") for cell in verbatim] == [cell.lstrip(" ") for cell in cells]:
            cells = verbatim
    cells = [cell.replace(_PLACEHOLDER, "\0") for cell in cells]
    return list(_mark_quoted(cells, "".join(spanned))), spanned


def _mark_quoted(cells: List[str], record: str) -> Iterator[str]:
    """The cells of `record`. Those in quotes become `Quoted`, which `csv` does not tell."""
    start = 0
    for cell in cells:
        spelling = quote(cell)
        is_quoted = record.startswith(spelling, start)
        start += len(spelling if is_quoted else cell) + 1
        yield Quoted(cell) if is_quoted else cell


def _read_record(lines: Iterable[str], delimiter: str, **dialect: Any) -> _CellsAndLines:
    """The first record's cells, and the lines that it spans. No further line is consumed."""
    spanned: List[str] = []

    def feed() -> Iterator[str]:
        for line in lines:
            spanned.append(line)
            yield line.replace("\0", _PLACEHOLDER)
        raise csv.Error("the text ends inside a quoted cell")

    with _field_limit_lock():  # The whole program shares the limit, so it is put back at once.
        limit = csv.field_size_limit(2**31 - 1)
        try:
            return next(csv.reader(feed(), delimiter=delimiter, **dialect)), spanned
        finally:
            csv.field_size_limit(limit)
