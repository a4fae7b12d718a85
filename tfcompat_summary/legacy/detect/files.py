"""Finds source files as Python would import them, but runs none."""

import functools
import importlib.util
import itertools
import os
from importlib.machinery import PathFinder
from typing import Container, Iterator, List, NamedTuple, Optional, Sequence

from ...environment.optional import is_installed_file

_STANDARD_LIBRARY = os.path.dirname(os.__file__) + os.sep


class Location(NamedTuple):
    """Where a dotted path leads."""

    files: List[str]
    """The files that importing it runs, the outermost package first."""
    names: List[str]
    """The rest of the path, which lies within the last of those."""


class Finder:
    def __init__(self, roots: Sequence[str], libraries: Container[str]) -> None:
        """Modules are looked for in `roots`, then on `sys.path`. `libraries` are never found."""
        self._roots = list(roots)
        self._libraries = libraries
        self.top_level = functools.lru_cache(maxsize=None)(self._find_top_level)
        """The place of a module or package on the path, a library too; None if it is not there."""
        self._nearby = functools.lru_cache(maxsize=None)(self._find_nearby)
        self._file_of = functools.lru_cache(maxsize=None)(_file_of)
        self.locate = functools.lru_cache(maxsize=None)(self._locate)

    def _locate(self, importer: str, path: str) -> Location:
        names = list(filter(None, path.split(".")))
        levels = len(path) - len(path.lstrip("."))
        if levels:
            place: Optional[str] = os.path.normpath(os.path.join(importer, *[os.pardir] * levels))
        elif names[0] in self._libraries or names[0] == "__main__":
            place = None
        else:
            top = names.pop(0)
            place = self.top_level(top) or self._nearby(top, os.path.dirname(importer))
        if place is None or is_standard_file(place):
            return Location([], names)
        files = [self._file_of(place)]
        while names and self._file_of(os.path.join(place, names[0])) is not None:
            place = os.path.join(place, names.pop(0))
            files.append(self._file_of(place))
        return Location([file for file in files if file], names)

    def _find_top_level(self, name: str) -> Optional[str]:
        own = PathFinder.find_spec(name, self._roots)
        if own is not None and own.has_location:
            return _place_of(own)
        try:
            return _place_of(importlib.util.find_spec(name) or own)
        except ValueError:  # A running program has put something other than a module there.
            return None

    def _find_nearby(self, name: str, folder: str) -> Optional[str]:
        """Many programs add their own folder, or the one above it, to `sys.path`."""
        guesses = [folder, *map(os.path.dirname, [folder, *self._roots])]
        return _place_of(PathFinder.find_spec(name, guesses))


def _place_of(spec: Optional["importlib.machinery.ModuleSpec"]) -> Optional[str]:
    """The path of a package, or of a module without its ending."""
    if spec is None:
        return None
    if spec.submodule_search_locations:
        return os.path.abspath(next(iter(spec.submodule_search_locations)))
    if not spec.has_location:  # It is built into Python.
        return os.path.join(_STANDARD_LIBRARY, spec.name)
    return os.path.abspath(os.path.splitext(str(spec.origin))[0])


def _file_of(place: str) -> Optional[str]:
    """The source of a module; "" for a package without `__init__.py`; None if there is neither."""
    for file in (os.path.join(place, "__init__.py"), f"{place}.py"):
        if os.path.isfile(file):
            return file
    return "" if os.path.isdir(place) else None


def is_standard_file(path: str) -> bool:
    is_in_its_folder = path.startswith(_STANDARD_LIBRARY) and not is_installed_file(path)
    return is_in_its_folder or path.startswith("<frozen ")


def is_repository(folder: str) -> bool:
    return os.path.exists(os.path.join(folder, ".git"))


def encoding_of(source: bytes) -> str:
    """Python takes a declaration beside text in that encoding, which `tokenize` alone refuses."""
    import tokenize

    lines = (line.decode(errors="ignore").encode() for line in source.splitlines(True)[:2])
    return tokenize.detect_encoding(lines.__next__)[0]


def shown(path: str) -> str:
    """A path as messages spell it: from its package if it is installed, or the working folder."""
    if is_installed_file(path):
        return os.path.relpath(path, os.path.dirname(package_of(path)))
    return path[len(os.getcwd()) + 1 :] if path.startswith(os.getcwd() + os.sep) else path


def package_of(path: str) -> str:
    """The top folder of the package that a file belongs to, or the file itself."""
    is_installed = is_installed_file(path)
    while True:
        parent = os.path.dirname(path)
        if is_installed:
            is_top = os.path.basename(parent) in ("site-packages", "dist-packages")
        else:
            is_top = parent == path or not os.path.exists(os.path.join(parent, "__init__.py"))
        if is_top:
            return path
        path = parent


def files_of(package: str, limit: Optional[int] = None) -> Optional[List[str]]:
    """The source files of a package or module, or None if there are more than `limit`."""
    every_file = files_below(package, [".py"]) if os.path.isdir(package) else iter([package])
    files = list(itertools.islice(every_file, limit))
    return files if next(every_file, None) is None else None


def files_below(folder: str, endings: Sequence[str]) -> Iterator[str]:
    """In order, without hidden folders and virtual environments."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(
            name
            for name in folders
            if name[0] != "."
            and name not in ("__pycache__", "node_modules", "site-packages")
            and not os.path.exists(os.path.join(parent, name, "pyvenv.cfg"))
        )
        yield from (os.path.join(parent, n) for n in sorted(names) if n.endswith(tuple(endings)))
