"""Makes one module take the place of another, before or after that one is imported."""

import sys
import types
from importlib.machinery import ModuleSpec
from typing import Any, Dict, Iterator

from .journal import Journal


def alias(name: str, module: Any, journal: Journal) -> None:
    """Make `name` import as `module`, even if its parent packages are not installed."""
    if not any(isinstance(finder, AliasLoader) and finder.name == name for finder in sys.meta_path):
        journal.insert(sys.meta_path, 0, AliasLoader(name, module))
        journal.insert(sys.meta_path, len(sys.meta_path), _MissingParents(name))
    if sys.modules.get(name) is not module:
        journal.on_undo(_bind, name, sys.modules.get(name))
        _bind(name, module)


def redirect(old: Any, new: Any, journal: Journal) -> None:
    """Point every global that holds `old`, or one of its own public names, to that of `new`."""
    replacements = {id(old): new}
    for name in new.__all__:
        if getattr(getattr(old, name, None), "__module__", None) == old.__name__:
            replacements[id(getattr(old, name))] = getattr(new, name)
    for namespace in _module_namespaces():
        for key, value in list(namespace.items()):
            if id(value) in replacements:
                journal.on_undo(namespace.__setitem__, key, value)
                namespace[key] = replacements[id(value)]
    for name in new.__all__:  # This serves code that holds `old` elsewhere than in a global.
        journal.set(old, name, getattr(new, name))


def _module_namespaces() -> Iterator[Dict[str, Any]]:
    for module in list(sys.modules.values()):
        if issubclass(type(module), types.ModuleType):
            # `vars` would make a lazy module load itself.
            yield types.ModuleType.__getattribute__(module, "__dict__")


def _bind(name: str, module: Any) -> None:
    """Do what an import of `name` does at its end; or, given None, undo that."""
    package, _, child = name.rpartition(".")
    parent = vars(sys.modules[package]) if package in sys.modules else {}
    if module is None:
        sys.modules.pop(name, None)
        parent.pop(child, None)
        if not list(parent.get("__path__", ())):  # The parent was made by _MissingParents.
            sys.modules.pop(package, None)
    elif parent or not package:
        sys.modules[name] = parent[child] = module


class AliasLoader:
    """Finds and loads `name`. The import system then binds it in its parent, as for any module."""

    def __init__(self, name: str, module: Any) -> None:
        self.name = name
        self._module = module

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        return ModuleSpec(name, self) if name == self.name else None  # type: ignore[arg-type]

    def create_module(self, spec: Any) -> None:
        return None

    def exec_module(self, module: types.ModuleType) -> None:
        sys.modules[self.name] = self._module


class _MissingParents:
    """The last finder, which makes empty packages above an alias where none is installed."""

    def __init__(self, name: str) -> None:
        self._name = name

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        is_parent = self._name.startswith(name + ".")
        return ModuleSpec(name, None, is_package=True) if is_parent else None
