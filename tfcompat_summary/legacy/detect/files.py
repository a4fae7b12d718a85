"""Finds and scans source files as Python would import them, but runs none."""

import ast
import functools
import importlib.util
import os
import warnings
from importlib.machinery import PathFinder
from typing import Callable, Collection, Dict, Iterator, List, Optional, Sequence, Union

from ...environment.optional import is_installed_file
from .uses import Scan

UNREADABLE = (OSError, RecursionError, SyntaxError, ValueError)

_STANDARD_LIBRARY = os.path.dirname(os.__file__) + os.sep


class SourceFiles:
    def __init__(
        self, roots: Sequence[str], is_wanted: Callable[[str], bool], libraries: Collection[str]
    ) -> None:
        """Imports are looked for in `roots`, then on `sys.path`. `libraries` are never read."""
        self._roots, self._is_wanted, self._libraries = list(roots), is_wanted, libraries
        self._scans: Dict[str, Scan] = {}
        self._top_level = functools.lru_cache(maxsize=None)(self._find_top_level)

    def scan(self, path: str) -> Scan:
        """Raises one of UNREADABLE for a file that is not Python 3."""
        if path not in self._scans:
            with open(path, "rb") as file:
                tree = parse(file.read(), path)
            # It is stored first, because files may import each other.
            self._scans[path] = self.new_scan(path)
            self._scans[path].visit(tree)
        return self._scans[path]

    def new_scan(self, path: str) -> Scan:
        return Scan(self._is_wanted, functools.partial(self._aliases_in, path))

    def imported_by(self, importer: str, module: str) -> List[str]:
        """The files that an import of `module` runs, the outermost package first."""
        parts = list(filter(None, module.split(".")))
        levels = len(module) - len(module.lstrip("."))
        if levels:
            place: Optional[str] = os.path.normpath(os.path.join(importer, *[os.pardir] * levels))
        else:
            place = self._top_level(parts.pop(0), os.path.dirname(importer))
        if place is None:
            return []
        stems = [os.path.join(place, *parts[:depth]) for depth in range(len(parts) + 1)]
        files = (
            name for stem in stems for name in (os.path.join(stem, "__init__.py"), f"{stem}.py")
        )
        return list(filter(os.path.isfile, files))

    def _find_top_level(self, name: str, near: str) -> Optional[str]:
        """The path of a top-level module or package, without `.py`."""
        if name in self._libraries or name == "__main__":
            return None
        own = PathFinder.find_spec(name, self._roots)
        # Many programs add their own folder, or the one above it, to `sys.path`.
        guesses = [near, *map(os.path.dirname, [near, *self._roots])]
        is_real = own is not None and own.has_location
        spec = own if is_real else importlib.util.find_spec(name) or own
        spec = spec or PathFinder.find_spec(name, guesses)
        if spec is None or not (spec.has_location or spec.submodule_search_locations):
            return None
        place = next(
            iter(spec.submodule_search_locations or [os.path.splitext(str(spec.origin))[0]])
        )
        is_standard = place.startswith(_STANDARD_LIBRARY) and not is_installed_file(place)
        return None if is_standard else place

    def _aliases_in(self, importer: str, module: str) -> Dict[str, str]:
        for path in self.imported_by(importer, module)[-1:]:
            if module.startswith(".") or not is_installed_file(path):
                try:
                    return self.scan(path).aliases
                except UNREADABLE:
                    break
        return {}


def parse(source: Union[bytes, str], path: str) -> ast.Module:
    with warnings.catch_warnings():  # Old code is full of escapes that Python now warns about.
        warnings.simplefilter("ignore")
        return ast.parse(source, path)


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
