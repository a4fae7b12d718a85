"""Acme's rows, made flat. No key costs a row."""

from typing import Any, Dict, Mapping, Tuple

from ...errors import warn
from ...values import MAX_DEPTH, NUMBER_TYPES

_Path = Tuple[Any, ...]


class Keys:
    def __init__(self) -> None:
        self._renamed: Dict[_Path, str] = {}

    def flatten(self, row: Mapping[Any, Any]) -> Dict[str, Any]:
        """Nested mappings as one, with keys like `eval/acc`. Only the outermost Nones stay."""
        flat: Dict[str, Any] = {}

        def add(mapping: Mapping[Any, Any], path: _Path, within: Tuple[int, ...]) -> None:
            for key, value in mapping.items():
                if type(value) not in NUMBER_TYPES and isinstance(value, Mapping):
                    if id(value) not in within and len(path) < MAX_DEPTH:
                        add(value, (*path, key), (*within, id(value)))
                        continue
                    value = "{...}"
                if value is not None:
                    flat[self._name((*path, key), flat)] = value

        add(row, (), (id(row),))
        return {**{_joined((key,)): None for key in row if row[key] is None}, **flat}

    def _name(self, path: _Path, taken: Mapping[str, Any]) -> str:
        usual = name = self._renamed.get(path) or _joined(path)
        while name in taken:
            name += "'"
        if name != usual:
            warn(f"a row holds {usual!r} twice, so the second becomes {name!r}")
            self._renamed[path] = name
        return name


def _joined(path: _Path) -> str:
    name = "/".join(key if isinstance(key, str) else str(key) for key in path)
    return name.encode("utf-8", "backslashreplace").decode()  # A tag has no lone surrogates.
