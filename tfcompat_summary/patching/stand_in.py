"""What a patched program gets when it imports a library that is not installed.

A stand-in is never in `sys.modules`, and no finder knows it: other libraries look in both
places, and would take it for the real thing. Instead the import functions hand it out,
each time to an importer that is not just probing.
"""

import builtins
import importlib
import importlib.util
import sys
from typing import Any, Dict, Optional, Sequence

from .journal import Journal
from .modules import MadeModule
from .rows import Library

_roots: Dict[str, "_StandIn"] = {}


def offer(libraries: Sequence[Library], journal: Journal) -> None:
    """Stand in for those libraries that are missing, and that have rows for the purpose."""
    able = [library for library in libraries if any(row.stand_in for row in library.rows)]
    missing = {library.name: library for library in able if _is_missing(library.name)}
    if missing:
        importer = _Importer(missing, journal)
        journal.on_undo(importer.retire)
        builtins.__import__ = importer.statement
        importlib.import_module = importer.function


def _is_missing(name: str) -> bool:
    module = sys.modules.get(name)
    if module is not None and getattr(module, "__spec__", None) is None:
        return False  # The program has put a mock there.
    spec = importlib.util.find_spec(name)
    # A mere folder of that name is a namespace package, over which the real one would win.
    is_namespace = spec and spec.origin in (None, "namespace") and spec.submodule_search_locations
    return spec is None or bool(is_namespace)


class _Importer:
    def __init__(self, libraries: Dict[str, Library], journal: Journal) -> None:
        self._libraries, self._journal = libraries, journal
        self._statement, self._function = builtins.__import__, importlib.import_module

    def retire(self) -> None:
        """Stop serving. A wrapper that was added on top of ours stays, and calls through ours."""
        self._libraries = {}
        if builtins.__import__ == self.statement:
            builtins.__import__ = self._statement
        if importlib.import_module == self.function:
            importlib.import_module = self._function

    def statement(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Optional[Sequence[str]] = (),
        level: int = 0,
    ) -> Any:
        library = None if level else self._library_to_serve(name, by_name=False)
        if library is None:
            return self._statement(name, globals, locals, fromlist, level)
        module = self._load(library, name)
        for child in fromlist or ():
            if child != "*" and not hasattr(module, child):  # Python's error would not say why.
                raise ImportError(library.explain_not_installed(f"{name}.{child}"), name=name)
        return module if fromlist else load(library, library.name)

    def function(self, name: str, package: Optional[str] = None) -> Any:
        library = self._library_to_serve(name, by_name=True)
        return self._function(name, package) if library is None else self._load(library, name)

    def _library_to_serve(self, name: str, by_name: bool) -> Optional[Library]:
        library = self._libraries.get(str(name).partition(".")[0])
        if library is None or not _is_missing(library.name):
            return None
        from .probes import is_probe

        return None if is_probe(sys._getframe(2), by_name, library.probing_packages) else library

    def _load(self, library: Library, name: str) -> Any:
        module = load(library, name)
        paths = [row.path for row in library.rows if row.stand_in and row.sources]
        if not set(paths) <= set(self._journal.restored):
            self._journal.restored += paths
        return module


class _StandIn(MadeModule):
    def __init__(self, name: str, library: Library) -> None:
        super().__init__(name, library.explain_not_installed)
        self._library = library

    def __reduce__(self) -> Any:
        """Let cloudpickle send the module along with a function that uses it."""
        return load, (self._library, self.__name__)


def load(library: Library, name: str) -> Any:
    """The stand-in for the module `name` of `library`."""
    module = _roots.get(library.name) or _roots.setdefault(library.name, _build(library))
    for child in name.split(".")[1:]:
        if not hasattr(module, child):
            raise ModuleNotFoundError(library.explain_not_installed(name), name=name)
        module = getattr(module, child)
    return module


def _build(library: Library) -> _StandIn:
    library.check_stand_in()
    root = _StandIn(library.name, library)
    for row in library.rows:
        if row.stand_in:
            home, (*packages, name) = root, row.path.split(".")[1:]
            for package in packages:
                if package not in vars(home):
                    setattr(home, package, _StandIn(f"{home.__name__}.{package}", library))
                    home.__all__.append(package)
                home = getattr(home, package)
            if row.stand_in == library.name:
                setattr(home, name, root)
            else:
                home.offer_lazily(name, [row.stand_in])
    return root
