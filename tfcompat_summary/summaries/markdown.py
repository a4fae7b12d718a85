"""Users' text inside TensorBoard's Markdown, shown letter for letter."""

import re
from typing import Sequence

from ..system.terminal import printable

# An underscore within a word is harmless, and keys full of entities would be unsearchable.
_ACTIVE = r"[\\`*\[\]<>&|#~\t]|(?<![^\W_])_|_(?![^\W_])"
_COLLAPSIBLE = r"(?m)^ | $|(?<= ) "
_CONTROL = r"[\x00-\x08\x0b-\x1f\x7f]"


def _entities(pattern: str, text: str) -> str:
    text = re.sub(_CONTROL, lambda match: printable(match.group()), text.replace("\r\n", "\n"))
    return re.sub(pattern, lambda match: f"&#{ord(match.group())};", text)


def inline(text: str) -> str:
    """For a table cell or a heading."""
    return re.sub(_COLLAPSIBLE, "&nbsp;", _entities(_ACTIVE, text)).replace("\n", "<br>")


def block(text: str) -> str:
    # Markdown looks for fences, expands tabs and empties blank lines even inside <pre>.
    return "<pre><code>" + _entities(r"(?m)[&<>`~\t]|^ (?= *$)", text) + "</code></pre>"


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [list(map(inline, header)), ["---"] * len(header), *(map(inline, r) for r in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
