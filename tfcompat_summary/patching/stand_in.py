"""What a patched program gets when it imports a library that is not installed.

A stand-in is never in `sys.modules`, and no finder knows it: other libraries look in both
places, and would take it for the real thing. Instead the import functions hand it out,
each time to an importer that is not just probing.
"""

import builtins
import importlib
import sys
from typing import Any, Dict, Optional, Sequence

from .journal import Journal
from .modules import LazyNames, MadeModule
from .rows import Library, RowIndex

_roots: Dict[str, MadeModule] = {}


def offer(libraries: Sequence[Library], journal: Journal) -> None:
    """Stand in for those libraries that need it, and that have rows for the purpose."""
    served = {
        library.name: library
        for library in libraries
        if library.stand_in_rows() and library.needs_stand_in()
    }
    if served:
        importer = _Importer(served, journal)
        journal.on_undo(importer.retire)
        builtins.__import__ = importer.statement
        importlib.import_module = importer.function


class _Importer:
    def __init__(self, libraries: Dict[str, Library], journal: Journal) -> None:
        self._libraries, self._journal = libraries, journal
        self._statement, self._function = builtins.__import__, importlib.import_module

    def retire(self) -> None:
        """Stop serving. A wrapper that was added on top of ours stays, and calls through ours."""
        for name in self._libraries:
            _roots.pop(name, None)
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
        for child in set(fromlist or ()) - {"*"}:
            try:
                getattr(module, child)
            except AttributeError as error:  # Python's own error would not say why.
                raise ImportError(str(error), name=name) from error.__cause__
        return module if fromlist else load(library, library.name)

    def function(self, name: str, package: Optional[str] = None) -> Any:
        library = self._library_to_serve(name, by_name=True)
        return self._function(name, package) if library is None else self._load(library, name)

    def _library_to_serve(self, name: str, by_name: bool) -> Optional[Library]:
        library = self._libraries.get(str(name).partition(".")[0])
        if library is None or not library.needs_stand_in():
            return None
        importer = sys._getframe()
        while importer.f_globals is globals() and importer.f_back is not None:
            importer = importer.f_back
        return library if library.gives_stand_in_to(importer, by_name) else None

    def _load(self, library: Library, name: str) -> Any:
        if library.name not in _roots:
            load(library, library.name)
            self._journal.restored += [row.path for row in library.stand_in_rows()]
        return load(library, name)


def load(library: Library, name: str) -> Any:
    """The stand-in for the module `name` of `library`."""
    if library.name not in _roots:
        library.check_stand_in()
        _roots.setdefault(library.name, _StandInNames(library).make_module(library.name))
    module = _roots[library.name]
    for child in name.split(".")[1:]:
        try:
            module = getattr(module, child)
        except AttributeError:
            raise ModuleNotFoundError(library.explain_not_installed(name), name=name) from None
    return module


class _StandInNames(LazyNames):
    def __init__(self, library: Library) -> None:
        super().__init__(RowIndex(library.stand_in_rows()), library.explain_not_installed)
        self.library = library

    def make_module(self, path: str) -> MadeModule:
        return _StandIn(path, self)

    def load(self, home: str, name: str) -> Any:
        row = self.index.by_path.get(f"{home}.{name}")
        if row is not None and row.sources == (self.library.name,):
            return load(self.library, self.library.name)
        return super().load(home, name)


class _StandIn(MadeModule):
    _lazy_names: _StandInNames

    def __reduce__(self) -> Any:
        """Let cloudpickle send the module along with a function that uses it."""
        return load, (self._lazy_names.library, self.__name__)
