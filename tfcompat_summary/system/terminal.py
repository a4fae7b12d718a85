"""Users' text on a terminal."""

from typing import IO


def printable(text: str) -> str:
    """`text` on one line, with control characters as escapes rather than as commands."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def emit(stream: IO[str], text: str) -> None:
    """Write and flush, with escapes for what the stream's encoding lacks."""
    try:
        stream.write(text)
    except UnicodeEncodeError as error:
        encoding = getattr(stream, "encoding", None) or error.encoding
        stream.write(text.encode(encoding, "backslashreplace").decode(encoding))
    stream.flush()
