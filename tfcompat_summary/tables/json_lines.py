"""Splits text into JSON values, one after another, as in JSON Lines."""

import io
import json
from typing import Any, Dict, Iterator, Tuple

from ..errors import warn
from .text_files import read_text


def read(path: str) -> Iterator[Tuple[int, Dict[str, Any]]]:
    """Each row, with its line number. Indented objects and arrays of them are read too."""
    for line, document in documents(read_text(path), path):
        for row in document if isinstance(document, list) else [document]:
            if not isinstance(row, dict):
                raise ValueError(f"{path}, line {line}: expected one JSON object for each row")
            yield line, row


def documents(text: str, path: str) -> Iterator[Tuple[int, Any]]:
    """Each JSON value in `text`, with the number of the line on which it starts."""
    text = io.StringIO(text, newline=None).read()  # Each line end becomes \n.
    decode = json.JSONDecoder().raw_decode
    line = 1
    start = 0
    end = 0
    while end < len(text):
        if text[end].isspace():
            end += 1
            continue
        line = line + text.count("\n", start, end)
        start = end
        try:
            value, end = decode(text, start)
        except (ValueError, RecursionError) as error:
            if line > 1 and text.find("\n", start) < 0:
                warn(f"{path}, line {line}: the last row is unfinished, and is left out")
                return
            cause = getattr(error, "msg", error)
            raise ValueError(f"{path}, line {line}: not a JSON object ({cause})") from None
        yield line, value
