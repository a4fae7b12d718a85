"""Reads a table's file as text."""

import codecs
import os
from typing import Optional

LFS_ADVICE = "is a Git LFS pointer, not the file itself. Run `git lfs pull` in its repository"
_LFS_START = b"version https://git-lfs."


def is_lfs_pointer(path: str) -> bool:
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return file.read(len(_LFS_START)) == _LFS_START


def not_text(path: str, line: int) -> ValueError:
    """The error for a file with a stretch of zero bytes in it."""
    if path.endswith((".csv", ".json", ".txt")):
        cause = "a crash or a second writer has left zero bytes here; remove them"
        return ValueError(f"{path}, line {line}: {cause}")
    return ValueError(f"{path} is not a table, nor an event file with tfevents in its name")


def read_text(path: str, encoding: Optional[str] = None) -> str:
    """The file's text. Without `encoding`, it must be UTF-8, UTF-16 or UTF-32."""
    import json

    with open(path, "rb") as file:
        data = file.read()
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")):
        raise ValueError(f"{path} is a workbook or an archive; save the table as CSV")
    if data.startswith(_LFS_START):
        raise ValueError(f"{path} {LFS_ADVICE}")
    encoding = encoding or json.detect_encoding(data)
    try:
        "".encode(encoding)  # This also refuses codecs that are not for text, such as hex.
        decoder = codecs.getincrementaldecoder(encoding)()
        text = decoder.decode(data).lstrip("\ufeff")
    except LookupError:
        raise ValueError(f"{encoding!r} is not a text encoding, such as cp1252 or gbk") from None
    except UnicodeDecodeError as error:
        if bytes(4) in data[:1000]:
            raise not_text(path, data.count(b"\n", 0, data.index(bytes(4))) + 1) from None
        before = error.object[: error.start].decode(encoding, "replace")
        line = 1 + max(before.count("\n"), before.count("\r"))
        raise ValueError(
            f"{path}, line {line}: this is not {encoding} text; save the file as UTF-8, or "
            "name its encoding, as in `tfcompat-summary convert --encoding cp1252`"
        ) from None
    # The decoder holds back a last character that a kill cut in two. Mark its place.
    return text + "\ufffd" if decoder.getstate()[0] else text
