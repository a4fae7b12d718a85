"""Keeps pickles loading, since our objects sit inside users' checkpoints.

A pickle finds a class by its module and its name. `pickled_as` gives a class a module that is
public, and so will not move. `homes.py` lists the paths that pickles name and that lead to no
definition, and `released.py` reads the states of earlier releases.
"""

import importlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, Callable, Dict, Mapping, TypeVar

from .homes import HOMES, WITH_A_FILE

_Named = TypeVar("_Named")

_PACKAGE = __name__.partition(".")[0]


def pickled_as(module: str = "") -> Callable[[_Named], _Named]:
    """Make pickles find this class or function in `module`, by default in the package itself."""

    def rename(named: _Named) -> _Named:
        named.__module__ = f"{_PACKAGE}.{module}" if module else _PACKAGE
        return named

    return rename


def without(attributes: Mapping[str, Any], *names: str) -> Dict[str, Any]:
    """A copy of an object's attributes, less those with these names."""
    return {name: value for name, value in attributes.items() if name not in names}


def serve_modules_without_a_file() -> None:
    """Put them into `sys.modules`, which `import` consults again once it has loaded the package."""
    for module in HOMES.keys() - WITH_A_FILE:
        name = f"{_PACKAGE}.{module}"
        sys.modules[name] = _Forwarding(name)
        sys.modules[name].__spec__ = ModuleSpec(name, loader=None)  # cloudpickle asks for one.


def serve_lost_names(module: str) -> None:
    """Let a module of `WITH_A_FILE` serve the names that it no longer defines."""
    sys.modules[module].__class__ = _Forwarding


class _Forwarding(ModuleType):
    """A module that imports its names in `HOMES` when they are first asked for."""

    def __getattr__(self, name: str) -> Any:
        home = HOMES[self.__name__.partition(".")[2]].get(name)
        if home is None:
            raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")
        module, _, new_name = home.partition(":")
        return getattr(importlib.import_module(f"{_PACKAGE}.{module}"), new_name or name)
