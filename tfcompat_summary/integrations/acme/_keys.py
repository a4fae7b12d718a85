"""Acme's rows, made flat. Duplicate keys are renamed instead of raising."""

from typing import Any, Dict, Mapping

from ...errors import warn
from ...tables import rows


class Keys:
    def __init__(self) -> None:
        self._renamed: Dict[rows.KeyPath, str] = {}

    def flatten(self, row: Mapping[Any, Any]) -> Dict[str, Any]:
        """Nested mappings as one, with keys like `eval/acc`. Only the outermost Nones stay."""
        flat: Dict[str, Any] = {}
        for path, value in rows.leaves(row):
            usual = self._renamed.get(path) or _joined(path)
            name = rows.unique_key(usual, flat)
            if name != usual:
                warn(f"a row holds {usual!r} twice, so the second becomes {name!r}")
                self._renamed[path] = name
            flat[name] = "{...}" if isinstance(value, Mapping) else value
        return {**{_joined((key,)): None for key in row if row[key] is None}, **flat}


def _joined(path: rows.KeyPath) -> str:
    # A tag cannot hold lone surrogates.
    return rows.joined(path).encode("utf-8", "backslashreplace").decode()
