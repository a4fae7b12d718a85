"""Changes to modules, each with the way to take it back."""

import contextlib
import sys
from typing import Any, Callable, List

_ABSENT = object()


class Journal:
    def __init__(self) -> None:
        self._undo = contextlib.ExitStack()
        self.restored: List[str] = []

    def undo(self) -> None:
        """Take everything back, last change first. One failure does not stop the rest."""
        self._undo.close()

    def on_undo(self, action: Callable[..., Any], *arguments: Any) -> None:
        self._undo.callback(action, *arguments)

    def set(self, module: Any, name: str, value: Any) -> None:
        """Bind `name` in a module, class or object; in a module also for `from module import *`."""
        exported = vars(module).get("__all__")
        if isinstance(exported, list) and name not in exported and name[0] != "_":
            self.insert(exported, len(exported), name)
        old = vars(module).get(name, _ABSENT)
        if old is _ABSENT:
            self.on_undo(_delete, module, name)
        else:
            self.on_undo(setattr, module, name, old)
        setattr(module, name, value)

    def set_class(self, module: Any, new_class: type) -> None:
        self.on_undo(object.__setattr__, module, "__class__", type(module))
        object.__setattr__(module, "__class__", new_class)

    def register(self, name: str, module: Any) -> None:
        """Make `name` import as `module`."""
        self.forget(name)
        sys.modules[name] = module

    def forget(self, name: str) -> None:
        """Make the next import of `name` start afresh."""
        if name in sys.modules:
            self.on_undo(sys.modules.__setitem__, name, sys.modules.pop(name))
        else:
            self.on_undo(sys.modules.pop, name, None)

    def insert(self, items: List[Any], index: int, item: Any) -> None:
        items.insert(index, item)
        self.on_undo(_discard, items, item)


def _discard(items: List[Any], item: Any) -> None:
    if item in items:
        items.remove(item)


def _delete(module: Any, name: str) -> None:
    with contextlib.suppress(AttributeError):
        delattr(module, name)
    _discard(vars(module).get("__all__", []), name)
