"""Keeps an old module, once old code has imported it, from all other code.

An import leaves two traces that anyone could follow: an entry in `sys.modules`, and an attribute
of the parent. The entry has to stay, for pickle. So imports are checked, and the attribute removed.
"""

import sys
from typing import Any, Callable, Dict, NamedTuple, Optional, Sequence

from .importlib_bootstrap import ImportFunctions
from .journal import Journal
from .rows import is_within


class _OldModule(NamedTuple):
    module: Any
    parent: Any
    is_visible: Callable[[], bool]


class ImportGate:
    def __init__(self, packages: Sequence[str], journal: Journal) -> None:
        self._modules: Dict[str, _OldModule] = {}
        ImportFunctions(set(packages), self._check, journal, after=self._unbind)

    def guard(self, path: str, module: Any, parent: Any, is_visible: Callable[[], bool]) -> None:
        # The dict is replaced, since another thread may be going through it.
        self._modules = {**self._modules, path: _OldModule(module, parent, is_visible)}

    def _check(self, name: str, fromlist: Optional[Sequence[str]]) -> None:
        for path, old in self._modules.items():
            package, _, child = path.rpartition(".")
            is_listed = name == package and child in (fromlist or ())
            is_asked = (is_listed or is_within(name, path)) and sys.modules.get(path) is old.module
            if not is_asked or old.is_visible():
                continue
            if is_listed:
                raise ImportError(f"cannot import name {child!r} from {name!r}", name=name)
            raise ModuleNotFoundError(f"No module named {path!r}", name=path)

    def _unbind(self) -> None:
        for path, old in self._modules.items():
            child = path.rpartition(".")[2]
            if vars(old.parent).get(child) is old.module:
                vars(old.parent).pop(child, None)
