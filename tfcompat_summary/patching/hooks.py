"""Acting on a module once it is imported, without importing it."""

import importlib
import importlib.util
import sys
from typing import Any, Callable, Optional

from .journal import Journal

Action = Callable[[Any], None]


def after_import(name: str, action: Action, journal: Journal) -> None:
    """Call `action` with the module: now if it is loaded, else before its import returns.

    Actions for one module run in the order in which they were given.
    """
    if sys.modules.get(name) is not None:
        action(importlib.import_module(name))  # Waits, if another thread is still loading it.
    else:
        watcher = _Watcher(name, action)
        journal.insert(sys.meta_path, 0, watcher)
        journal.on_undo(watcher.cancel)


class _Watcher:
    """Lets the other finders find the module, and steps in after their loader."""

    def __init__(self, name: str, action: Action) -> None:
        self._name = name
        self._action: Optional[Action] = action
        self._searching = False

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name != self._name or self._searching or self._action is None:
            return None
        self._searching = True
        try:
            spec: Any = importlib.util.find_spec(name)
        finally:
            self._searching = False
        if spec is not None and hasattr(spec.loader, "exec_module"):
            spec.loader = _Loader(spec.loader, self._fire)
        return spec

    def cancel(self) -> None:
        self._action = None

    def _fire(self, module: Any) -> None:
        action, self._action = self._action, None
        if action is not None:
            action(sys.modules.get(self._name, module))  # It may have put a wrapper in its place.


class _Loader:
    def __init__(self, real: Any, then: Action) -> None:
        self._real, self._then = real, then

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real, name)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self._real
        self._real.exec_module(module)
        self._then(module)
