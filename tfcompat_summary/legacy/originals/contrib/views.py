"""What contrib's code gets when it imports TensorFlow or numpy: views with the names of 1.15.

Its modules have their own `__import__`. So it works with any option of the patch, and no other
code finds what it is given.
"""

import builtins
import importlib
import sys
import types
from typing import Any, Dict, List, Optional, Sequence, Tuple

from ....errors import describe
from ... import catalogue
from ...engine.rows import FOR_OLD_CODE, is_within
from ...engine.sources import resolve
from ..gone import Gone
from . import moved

ROOT = "tensorflow.contrib"

_VIEWED = ("collections", "numpy", "tensorflow", "tensorflow_estimator")


def own_builtins() -> Dict[str, Any]:
    return {**vars(builtins), "__import__": _import}


def import_unchecked(name: str) -> Any:
    """Import a module of contrib, without the check that the code which asks is old."""
    importlib.__import__(name)
    return sys.modules[name]


def _import(
    name: str,
    globals: Any = None,
    locals: Any = None,
    fromlist: Optional[Sequence[str]] = (),
    level: int = 0,
) -> Any:
    top = name.partition(".")[0]
    if level or top not in _VIEWED:
        return builtins.__import__(name, globals, locals, fromlist, level)
    module = import_unchecked(name) if is_within(name, ROOT) else _View(name)
    for member in (member for member in fromlist or () if member != "*"):
        try:
            getattr(module, member)
        except AttributeError as error:  # The statement would replace this error by a vaguer one.
            raise ImportError(error, name=name) from error
    return module if fromlist else _View(top)


class _View(types.ModuleType):
    def __init__(self, path: str) -> None:
        super().__init__(path)
        self._module = _find(path)

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            return _exported(self._module)
        if name.startswith("__"):
            return getattr(self._module, name)
        path = f"{self.__name__}.{name}"
        if path == ROOT:
            return sys.modules[ROOT]
        value = _find(path)
        is_viewed = isinstance(value, types.ModuleType) and value.__name__.startswith("tensorflow")
        vars(self)[name] = _View(path) if is_viewed else value
        return vars(self)[name]


def _exported(module: Any) -> List[str]:
    if isinstance(module, Gone):
        return []
    return getattr(module, "__all__", None) or [name for name in vars(module) if name[0] != "_"]


def _find(path: str) -> Any:
    """What had this path in TensorFlow 1.15."""
    errors = []
    # Earlier releases of TensorFlow 2 lack some of the new places, and still have the old ones.
    for find in (_find_moved, _find_in_place) if _sources_of(path) else (_find_in_place,):
        try:
            return find(path)
        except (AttributeError, ImportError) as error:
            errors.append(error)
    if not path.startswith("tensorflow"):
        raise AttributeError(describe(errors[0])) from errors[0]
    # The Estimator is not gone for good, and its own error says how to get it.
    return Gone(path, f"is missing: {errors[0]}") if "estimator" in path else Gone(path)


def _find_moved(path: str) -> Any:
    return resolve(_sources_of(path))


def _sources_of(path: str) -> Tuple[str, ...]:
    row = catalogue.index().by_path.get(path)
    return moved.SOURCES.get(path) or (row.sources if row and row.when == FOR_OLD_CODE else ())


def _find_in_place(path: str) -> Any:
    home, _, name = path.rpartition(".")
    if not home:
        return importlib.import_module(name)
    if path == moved.TRANSFORMED:
        return import_unchecked(moved.TRANSFORMED_IN_CONTRIB)
    parent = _find(home)
    if isinstance(parent, Gone):
        return getattr(parent, name)
    if home == "tensorflow" and hasattr(parent.compat.v1, name):
        return getattr(parent.compat.v1, name)
    child = f"{parent.__name__}.{name}"
    if child in sys.modules:
        return sys.modules[child]
    return getattr(parent, name) if hasattr(parent, name) else importlib.import_module(child)
