"""Acting on a module once it is imported, without importing it."""

import importlib
import importlib.util
import sys
from typing import Any, Callable, Dict, List, Set

from .journal import Journal

Action = Callable[[Any], None]


def after_import(name: str, action: Action, journal: Journal) -> None:
    """Call `action` with the module: now if it is loaded, else before its import returns.

    Actions for one module run in the order in which they were given.
    """
    if sys.modules.get(name) is not None:
        action(importlib.import_module(name))  # This waits if another thread is still loading it.
        return
    if _HookFinder not in sys.meta_path:
        journal.insert(sys.meta_path, 0, _HookFinder)
    actions = _HookFinder.actions.setdefault(name, [])
    journal.insert(actions, len(actions), action)


def ask_other_finders(name: str, searching: Set[str]) -> Any:
    """Return their spec. The finder that asks must stand aside while `name` is in `searching`."""
    searching.add(name)
    try:
        return importlib.util.find_spec(name)
    finally:
        searching.remove(name)


class _HookFinder:
    """A finder that lets the others find the module, and wraps the loader that they return."""

    actions: Dict[str, List[Action]] = {}  # noqa: RUF012
    _searching: Set[str] = set()  # noqa: RUF012

    @classmethod
    def find_spec(cls, name: str, path: Any = None, target: Any = None) -> Any:
        if not cls.actions.get(name) or name in cls._searching:
            return None
        spec = ask_other_finders(name, cls._searching)
        if spec is not None and hasattr(spec.loader, "exec_module"):
            spec.loader = _HookLoader(spec.loader, name)
        return spec


class _HookLoader:
    def __init__(self, real: Any, name: str) -> None:
        self._real = real
        self._name = name

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real, name)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self._real
        self._real.exec_module(module)
        for action in _HookFinder.actions.pop(self._name, []):
            action(sys.modules.get(self._name, module))  # It may have put a wrapper in its place.
