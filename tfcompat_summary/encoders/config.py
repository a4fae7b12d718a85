"""Any kind of configuration object, as a tree of dicts, lists and simple values."""

import enum
import os
import sys
import types
from typing import Any, Dict, Mapping, Optional, Sequence, Set

from ..environment import quirks
from ..tables.rows import unique_key
from ..values import MAX_DEPTH, NUMBER_TYPES, to_array, to_text
from .value import refusal

MAX_ITEMS = 100_000
MAX_ARRAY_SIZE = 1000  # A larger array is data, and is shown by its type and shape.


def to_tree(tag: str, config: Any) -> Dict[str, Any]:
    mapping = _as_mapping(config)
    if mapping is None and hasattr(config, "__dict__"):
        mapping = {key: value for key, value in vars(config).items() if not key.startswith("__")}
    if mapping is None:
        raise TypeError(
            f"tag {tag!r}: expected a mapping, dataclass or namespace, got {type(config).__name__}"
        )
    tree: Dict[str, Any] = _TreeBuilder(tag).convert(mapping)
    return tree


def _as_mapping(value: Any) -> Optional[Mapping[Any, Any]]:
    if isinstance(value, Mapping):
        return value
    kind = type(value)
    if kind.__name__ in ("_FlagValues", "_FlagValuesWrapper"):  # TensorFlow's FLAGS
        return _as_mapping(quirks.unwrap_flags(value))
    if kind.__name__ == "FlagValues":  # absl's
        by_module = value.flags_by_module_dict()
        libraries = "absl.", "tensorflow.", "tensorflow_core."
        own = (name for name in by_module if not name.startswith(libraries))
        return {flag.name: flag.value for name in own for flag in by_module[name]}
    if hasattr(kind, "__dataclass_fields__"):
        fields = sys.modules["dataclasses"].fields(value)
        return {field.name: getattr(value, field.name, None) for field in fields}
    if hasattr(kind, "__attrs_attrs__"):
        return {field.name: getattr(value, field.name) for field in kind.__attrs_attrs__}
    if isinstance(value, tuple) and hasattr(kind, "_fields"):
        return dict(zip(kind._fields, value))
    parsed_arguments = getattr(sys.modules.get("argparse"), "Namespace", ())
    if isinstance(value, (types.SimpleNamespace, parsed_arguments)):
        return vars(value)
    if kind.__name__.endswith("ConfigDict"):  # ml_collections
        return dict(value.items())
    return None


class _TreeBuilder:
    def __init__(self, tag: str) -> None:
        self._tag = tag
        self._items = 0
        self._ancestors: Set[int] = set()

    def convert(self, value: Any) -> Any:
        self._items += 1
        if self._items > MAX_ITEMS:
            raise refusal(self._tag, f"the config has more than {MAX_ITEMS} items")
        if isinstance(value, enum.Enum):
            return value.name
        if value is None or type(value) in (bool, int, float):
            return value
        if isinstance(value, (str, bytes, os.PathLike)):
            return to_text(self._tag, os.fspath(value))
        mapping = _as_mapping(value)
        if mapping is None and not isinstance(value, (Sequence, set, frozenset)):
            return self._leaf(value)
        if isinstance(value, range):
            return str(value)

        if id(value) in self._ancestors:
            raise refusal(self._tag, "the config is cyclic")
        if len(self._ancestors) >= MAX_DEPTH:
            raise refusal(self._tag, f"the config is nested deeper than {MAX_DEPTH} levels")
        self._ancestors.add(id(value))
        result = list(map(self.convert, value)) if mapping is None else self._of_mapping(mapping)
        self._ancestors.remove(id(value))
        return sorted(result, key=str) if isinstance(value, (set, frozenset)) else result

    def _of_mapping(self, mapping: Mapping[Any, Any]) -> Dict[str, Any]:
        result: Dict[str, Any] = {}
        for key, item in mapping.items():
            name = key.name if isinstance(key, enum.Enum) else str(key)
            result[unique_key(name, result)] = self.convert(item)
        return result

    def _leaf(self, value: Any) -> Any:
        if isinstance(value, (type, types.FunctionType, types.BuiltinFunctionType)):
            return f"{value.__module__}.{value.__qualname__}"
        if type(value) in NUMBER_TYPES or (hasattr(value, "shape") and hasattr(value, "dtype")):
            try:
                array = to_array(self._tag, value)
            except (TypeError, ValueError):  # It may be a symbolic tensor, or a gym space.
                return str(value)
            if array.size > MAX_ARRAY_SIZE:
                return f"{array.dtype} array of shape {array.shape}"
            if array.dtype.kind == "f":  # Going through text keeps a float32 0.1 as 0.1.
                array = array.astype(str).astype(float)
            if array.dtype.kind in "biufUS" or (array.dtype.kind == "O" and array.ndim):
                return self.convert(array.tolist())
        return str(value)
