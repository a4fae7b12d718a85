"""Values as CSV cells, and back.

Text that a spreadsheet would run as a formula gets an apostrophe in front, which
`decode` takes off again. Text that spells a number is read as a number, as in baselines.
"""

import re
from typing import Any

from ..values import NUMBER_TYPES
from .plain import to_json

# Text with leading zeros, such as "007", is a name and not a number.
_NUMBER = r"(?ai) *[-+]?(((0|[1-9]\d*)(\.\d*)?|\.\d+)(e[-+]?\d+)?|inf|nan) *"
_FORMULA = r"'*([\t\r]|\s*[-=+@])"
# baselines reads with pandas, which is told to take an unquoted # for a comment. Semicolons, tabs
# and bars are quoted because other programs split on them.
_NEEDS_QUOTES = r'[,"\r\n#;\t|]|^\ufeff'
_BOOLS = {"True": True, "False": False, "TRUE": True, "FALSE": False}


def spells_number(text: str) -> bool:
    return re.fullmatch(_NUMBER, text) is not None


def _needs_guard(text: str) -> bool:
    """Whether a spreadsheet would run `text` as a formula."""
    return re.match(_FORMULA, text) is not None and not (text[0] == "-" and spells_number(text))


def quote(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def encode(value: Any, quote_text: bool = False) -> str:
    """The cell for a plain value. With `quote_text`, the text "1.10" differs from the number."""
    if type(value) in NUMBER_TYPES:
        return str(value)
    if value is None:
        return ""
    text = value if isinstance(value, str) else to_json(value)
    if _needs_guard(text):
        text = "'" + text
    return quote(text) if quote_text or re.search(_NEEDS_QUOTES, text) else text


def decode_text(cell: str) -> str:
    """The cell without the apostrophe that `encode` may have put in front."""
    return cell[1:] if cell.startswith("'") and _needs_guard(cell[1:]) else cell


def decode(cell: str) -> Any:
    """The value in an unquoted cell: a number, a bool, text, or None if it is empty."""
    if not cell:
        return None
    if spells_number(cell):
        return int(cell) if len(cell) < 100 and cell.strip(" +-").isdigit() else float(cell)
    return _BOOLS[cell] if cell in _BOOLS else decode_text(cell)
