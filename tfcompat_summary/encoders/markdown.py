"""Users' text inside TensorBoard's Markdown, shown letter for letter."""

import functools
import re
from typing import Sequence

from ..system.terminal import printable

# The characters that Markdown acts on. An underscore within a word is not one of them, and
# escaping it would make keys hard to search for.
_ACTIVE = r"[\\`*\[\]<>&|#~\t]|(?<![^\W_])_|_(?![^\W_])"
_COLLAPSIBLE = r"(?m)^ | $|(?<= ) "
_CONTROL = r"[\x00-\x08\x0b-\x1f\x7f]"
_LIST_OR_RULE = r"([-+]|\d+[.)])(\s|$)|--"


@functools.lru_cache(maxsize=None)  # Without the cache, each match would hold its own string.
def _entity(character: str) -> str:
    return f"&#{ord(character)};"


def _entities(pattern: str, text: str) -> str:
    text = re.sub(_CONTROL, lambda match: printable(match.group()), text.replace("\r\n", "\n"))
    return re.sub(pattern, lambda match: _entity(match.group()), text)


def least_block_size(text: str) -> int:
    """A quick lower bound on the length of `block(text)`."""
    entities = sum(map(text.count, "&<>`~\t"))
    return len(text) - text.count("\r\n") + 3 * entities + 3 * text.count("\0")


def inline(text: str) -> str:
    """Escape `text` for a table cell or a heading."""
    return re.sub(_COLLAPSIBLE, "&nbsp;", _entities(_ACTIVE, text)).replace("\n", "<br>")


def block(text: str) -> str:
    """Escape `text` as a block of code."""
    # Markdown looks for fences, expands tabs and empties blank lines even inside <pre>.
    return "<pre><code>" + _entities(r"(?m)[&<>`~\t]|^ (?= *$)", text) + "</code></pre>"


def literal(text: str) -> str:
    """Markdown that shows `text` as it is. Text that Markdown leaves alone is not wrapped."""
    is_inert = inline(text) == text and not re.match(_LIST_OR_RULE, text)
    return text if is_inert else block(text)


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [list(map(inline, header)), ["---"] * len(header), *(map(inline, r) for r in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
