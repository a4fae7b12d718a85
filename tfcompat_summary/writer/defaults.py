"""Each thread's default writer and step, to which the functions of `summary` write."""

import threading
from typing import Any, Generic, List, Tuple, TypeVar

from ..environment.quirks import not_converted

_Writer = TypeVar("_Writer")


class _Defaults(threading.local):
    writer: Any = None
    step: Any = None  # It may be a variable, which is read at each write.
    condition: Any = True
    scope = ""  # The name scope of the stand-in for TensorFlow. The real one tracks its own.


current = _Defaults()


@not_converted
def set_default(writer: Any, step: Any) -> None:
    current.writer = writer
    if step is not None:
        current.step = step


class AsDefault(Generic[_Writer]):
    """Sets the default for a `with` block.

    A generator would not do: programs call `as_default().__enter__()` and drop the result,
    and collecting a generator ends its block.
    """

    def __init__(self, writer: _Writer, step: Any) -> None:
        self._writer = writer
        self._step = step
        self._outer: List[Tuple[Any, Any]] = []

    def __enter__(self) -> _Writer:
        self._outer.append((current.writer, current.step))
        set_default(self._writer, self._step)
        return self._writer

    def __exit__(self, *_: object) -> None:
        current.writer, outer_step = self._outer.pop()
        if self._step is not None:
            current.step = outer_step
