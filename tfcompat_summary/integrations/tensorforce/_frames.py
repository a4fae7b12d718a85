"""The arguments of an object's constructors, read from the call stack."""

import inspect
from types import FrameType
from typing import Any, Dict, Iterable, Optional, Set, Tuple


def constructor_arguments(frame: FrameType) -> Tuple[str, Dict[str, Any]]:
    """The object's name, and the arguments of `frame` and of the constructors that led to it.

    Where a subclass changes a value on the way, the outermost counts: it is the user's.
    """
    if not isinstance(frame, FrameType):
        raise TypeError(f"expected inspect.currentframe(), got {type(frame).__name__}")
    owner, arguments = _arguments(frame, {})
    if owner is None:
        return frame.f_code.co_name, arguments
    outer: Optional[FrameType] = frame.f_back
    while outer is not None:  # Decorators may lie between two constructors.
        if outer.f_code.co_name == "__init__":
            other, outer_arguments = _arguments(outer, arguments)
            if other is owner:
                arguments.update(outer_arguments)
        outer = outer.f_back
    return _name(owner), arguments


def _arguments(frame: FrameType, inner: Dict[str, Any]) -> Tuple[Any, Dict[str, Any]]:
    """The frame's `self` (None for a function), and its other arguments by name.

    Its `*args` are left out if they are empty, or if all of them were passed on and are in `inner`.
    """
    names, rest, keywords, values = inspect.getargvalues(frame)
    arguments = {name: values[name] for name in names if name in values}
    is_method = bool(names) and (names[0] == "self" or frame.f_code.co_name == "__init__")
    owner = arguments.pop(names[0], None) if is_method else None
    unnamed = values.get(rest or "")
    if rest and isinstance(unnamed, (tuple, list)) and not _ids(unnamed) <= _ids(inner.values()):
        arguments[rest] = unnamed
    extra = values.get(keywords or "")
    return owner, {**arguments, **extra} if isinstance(extra, dict) else arguments


def _ids(values: Iterable[Any]) -> Set[int]:
    """The id of each value. A tuple may be another constructor's `*args`, so its items count."""
    return {id(x) for value in values for x in (value if type(value) is tuple else [value])}


def _name(owner: Any) -> str:
    try:
        name = str(owner)
    except Exception:  # Its __str__ may need what the constructor has not set yet.
        return type(owner).__name__
    return type(owner).__name__ if name == object.__repr__(owner) else name
