"""The parts of `imp` with which programs load their own files."""

import importlib.util
import io
import os
import sys
from importlib.machinery import BuiltinImporter, PathFinder, SourceFileLoader
from typing import Any, List, Optional, Tuple

PY_SOURCE = 1
PKG_DIRECTORY = 5
_C_EXTENSION = 3
_C_BUILTIN = 6

Description = Tuple[str, str, int]


def load_source(name: str, pathname: str, file: Any = None) -> Any:
    return _load(name, pathname, SourceFileLoader(name, pathname))


def find_module(name: str, path: Optional[List[str]] = None) -> Tuple[Any, Any, Description]:
    if path is None and BuiltinImporter.find_spec(name):
        return None, None, ("", "", _C_BUILTIN)
    spec = PathFinder.find_spec(name, path)
    if spec is None or not spec.has_location:
        raise ImportError(f"No module named {name!r}", name=name)
    file = str(spec.origin)
    if spec.submodule_search_locations:
        return None, os.path.dirname(file), ("", "", PKG_DIRECTORY)
    if file.endswith(".py"):
        return io.StringIO(spec.loader.get_source(name)), file, (".py", "r", PY_SOURCE)  # type: ignore[union-attr]
    return io.BytesIO(), file, (os.path.splitext(file)[1], "rb", _C_EXTENSION)


def load_module(name: str, file: Any, filename: str, details: Description) -> Any:
    kind = details[2]
    if kind == _C_BUILTIN:
        return importlib.import_module(name)
    if kind == PY_SOURCE:
        return load_source(name, filename)
    return _load(name, os.path.join(filename, "__init__.py") if kind == PKG_DIRECTORY else filename)


def _load(name: str, file: str, loader: Any = None) -> Any:
    """A module that has this name already is run again, with the new file."""
    spec: Any = importlib.util.spec_from_file_location(name, file, loader=loader)
    is_new = name not in sys.modules
    fresh = importlib.util.module_from_spec(spec)
    module = sys.modules.setdefault(name, fresh)
    vars(module).update(vars(fresh))
    try:
        spec.loader.exec_module(module)
    except BaseException:
        if is_new:
            del sys.modules[name]
        raise
    return sys.modules[name]
