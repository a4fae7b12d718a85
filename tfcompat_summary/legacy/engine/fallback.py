"""Lets a module be imported as usual, and steps in only if it is missing or fails."""

import contextlib
import sys
from importlib.machinery import ModuleSpec
from typing import Any, Callable, Set

from .hooks import ask_other_finders
from .journal import Journal
from .rows import is_within


class FallbackFinder:
    """Wraps the loader of `name`. `step_in` must put another module into `sys.modules`."""

    def __init__(self, name: str, step_in: Callable[[], None], journal: Journal) -> None:
        self._name = name
        self._step_in = step_in
        self._searching: Set[str] = set()
        journal.insert(sys.meta_path, 0, self)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name != self._name or name in self._searching:
            return None
        spec = ask_other_finders(name, self._searching)
        if spec is None or spec.origin in (None, "namespace"):  # A mere folder is not the package.
            spec = ModuleSpec(name, None, is_package=True)
        spec.loader = _FallbackLoader(spec.loader, self._step_in)
        return spec


class _FallbackLoader:
    def __init__(self, real: Any, step_in: Callable[[], None]) -> None:
        self._real = real
        self._step_in = step_in

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real, name)

    def create_module(self, spec: Any) -> None:
        return None

    def exec_module(self, module: Any) -> None:
        root = module.__name__
        if self._real is not None:
            module.__loader__ = module.__spec__.loader = self._real
            with contextlib.suppress(Exception):  # A protobuf that does not fit raises all sorts.
                self._real.exec_module(module)
                return
        for name in [name for name in list(sys.modules) if is_within(name, root)]:
            del sys.modules[name]
        self._step_in()
