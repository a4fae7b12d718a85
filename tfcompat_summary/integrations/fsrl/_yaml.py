"""A configuration tree as YAML that any loader reads safely, and to the same values."""

import re
from typing import Any, Iterator

# Words that YAML 1.1 reads as something other than text.
_RESERVED = {"y", "n", "yes", "no", "on", "off", "true", "false", "null"}
_FLOATS = {"inf": ".inf", "-inf": "-.inf", "nan": ".nan"}
_MAX_SIMPLE_KEY = 1000


def dump(tree: Any) -> str:
    return "".join(line + "\n" for line in _lines(tree))


def _lines(node: Any) -> Iterator[str]:
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        lead = f"{_scalar(key)}:" if isinstance(node, dict) else "-"
        if len(lead) > _MAX_SIMPLE_KEY:
            yield f"? {lead[:-1]}"
            lead = ":"
        if isinstance(value, (dict, list)) and value:
            yield lead
            yield from ("    " + line for line in _lines(value))
        else:
            yield f"{lead} {_scalar(value)}"


def _scalar(value: Any) -> str:
    if isinstance(value, str):
        if re.fullmatch(r"[A-Za-z_][\w./-]*", value, re.ASCII) and value.lower() not in _RESERVED:
            return value
        # ASCII only, since FSRL reads the file in the locale's encoding.
        return '"' + value.encode("unicode_escape").decode().replace('"', '\\"') + '"'
    if isinstance(value, float):  # Without its point, 1e-05 would be read as text.
        return _FLOATS.get(repr(value)) or re.sub(r"^(-?\d+)e", r"\1.0e", repr(value))
    return "null" if value is None else str(value).lower()
