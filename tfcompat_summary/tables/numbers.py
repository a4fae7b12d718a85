"""Numbers as people and spreadsheets spell them."""

import re
import unicodedata
from typing import Iterable, Optional, Union

Number = Union[int, float]

_GAPS = {"", "-", "na", "n/a", "#n/a", "null", "none", "\u2013", "\u2014"}
_WORDS = {"true": 1, "false": 0}
_SPACES = " '\u2019"  # These may separate thousands.
_PLAIN = r"(?ai)[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf(inity)?|nan)"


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


def decimal_mark(cells: Iterable[str]) -> Optional[str]:
    """The mark that most cells with only one possible reading have; None if no cell tells."""
    votes = {".": 0, ",": 0}
    for cell in cells:
        if "," in cell or "." in cell:
            readings = [mark for mark in votes if parse(cell, mark) is not None]
            if len(readings) == 1:
                votes[readings[0]] += 1
            if max(votes.values()) > 1000:
                break
    return max(votes, key=votes.__getitem__) if any(votes.values()) else None
