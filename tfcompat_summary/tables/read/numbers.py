"""Numbers as people and spreadsheets spell them."""

import collections
import re
import unicodedata
from typing import Iterable, List, Optional, Sequence, Tuple, Union

Number = Union[int, float]

_GAPS = {"", "-", "na", "n/a", "#n/a", "null", "none", "\u2013", "\u2014"}
_WORDS = {"true": 1, "false": 0}
_SPACES = " '\u2019"  # These may separate thousands.
_SAMPLE_CELLS = 1000
_PLAIN = r"(?ai)[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf(inity)?|nan)"
# These are spelled as Python prints numbers. All rules for reading a cell agree on their values.
_is_printed = re.compile(
    r"-?(?:0|[1-9][0-9]{0,17})(?:\.[0-9]+)?(?:e[-+]?[0-9]+)?|nan|-?inf|"
).fullmatch


def are_plain(cells: Iterable[str]) -> bool:
    """Whether each cell is empty, or a number as a program prints it."""
    return all(map(_is_printed, cells))


def read_plain(cell: str) -> Number:
    """The number in a cell of which `are_plain` holds, if the decimal mark is a point."""
    return int(cell) if cell.lstrip("-").isdigit() else float(cell)


def may_need_comma(column: List[str]) -> bool:
    """Whether any cell with a mark is a number if the decimal mark is a comma."""
    return any(
        ("," in cell or "." in cell) and parse(cell, ",") is not None for cell in set(column)
    )


def is_gap(cell: str) -> bool:
    return cell.strip().lower() in _GAPS


def parse(cell: str, decimal: str) -> Optional[Number]:
    """The number in `cell`, where `decimal` is the decimal mark; None if it holds none."""
    text = unicodedata.normalize("NFKC", cell).strip().replace("\u2212", "-")
    if text.endswith((")", "-")):  # Accountants write -5 as (5) or 5-.
        text = re.sub(r"^\(([\d.,]+)\)$|^([\d.,]+)-$", r"-\1\2", text)
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if text.endswith("%"):
        number = parse(text[:-1], decimal) if not text[:-1].rstrip().endswith("%") else None
        return None if number is None else number / 100
    other = "," if decimal == "." else "."
    grouped = re.match(rf"[-+]?[1-9]\d?\d?([{other}{_SPACES}])\d{{3}}(\1\d{{3}})*(?!\d)", text)
    if grouped:
        text = grouped.group().replace(grouped.group(1), "") + text[grouped.end() :]
    if other in text:
        return None
    text = text.replace(",", ".")
    if not re.fullmatch(_PLAIN, text):
        return None
    return int(text) if len(text) < 20 and text.lstrip("+-").isdigit() else float(text)


def is_number(cell: str) -> bool:
    return any(parse(cell, mark) is not None for mark in ".,")


def read(cell: str, decimal: str, in_doubt: str) -> Optional[Number]:
    """Like `parse`, but raise if the cell has a mark from `in_doubt` and can be read two ways."""
    if any(mark in cell for mark in in_doubt):
        with_point = parse(cell, ".")
        with_comma = parse(cell, ",")
        if None not in (with_point, with_comma) and with_point != with_comma:
            raise ValueError(
                f"{cell.strip()!r} may be {with_point} or {with_comma}; "
                "name the decimal mark with --decimal"
            )
    return parse(cell, decimal)


def decimal_mark(columns: Sequence[List[str]], delimiter: str) -> Tuple[str, str]:
    """A table's likeliest decimal mark, and the marks whose meaning its cells do not prove.

    Only columns of varying numbers are proof, because a constant may be text, as in gpus="0,1".
    """
    measurements = _measurements(columns)
    mark = _vote(measurements)
    if mark == "," and delimiter == "," and _has_points(columns):
        return (".", "") if _vote(columns, among=".") else (",", ".")
    if mark:
        return mark, ""
    if delimiter == ";":
        return _vote(columns) or ".", ".,"
    return (".", ",") if _has_points(measurements) else (_vote(columns) or ".", ",")


def own_mark(column: List[str]) -> Optional[str]:
    """The decimal mark that this column of varying numbers proves by itself, or None."""
    if len(column) < 2 or not _measurements([column]):
        return None
    # A pair of digits is as likely to be a list, such as gpus="0,1".
    return _vote([[cell for cell in column if not re.fullmatch(r"\d,\d", cell)]])


def _measurements(columns: Sequence[List[str]]) -> List[List[str]]:
    """The columns whose cells vary, and are mostly numbers."""
    chosen = []
    for column in columns:
        sample = [cell for cell in column[:_SAMPLE_CELLS] if not is_gap(cell)]
        varies = len(column) == 1 or len(set(sample)) > 1
        if varies and 2 * sum(map(is_number, sample)) > len(sample):
            chosen.append(column)
    return chosen


def _with_marks(column: List[str]) -> List[str]:
    return [cell for cell in column if "," in cell or "." in cell][:_SAMPLE_CELLS]


def _has_points(columns: Sequence[List[str]]) -> bool:
    return any("." in cell and parse(cell, ".") is not None for c in columns for cell in c)


def _vote(columns: Sequence[List[str]], among: str = ".,") -> Optional[str]:
    """The commonest mark among the cells that can be read only one way, or None if none can."""
    votes: "collections.Counter[str]" = collections.Counter()
    for column in columns:
        for cell in _with_marks(column):
            readings = [mark for mark in ".," if parse(cell, mark) is not None]
            if len(readings) == 1 and readings[0] in among:
                votes[readings[0]] += 1
    return max(among, key=votes.__getitem__) if votes else None
