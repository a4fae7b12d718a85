"""What a patched program gets in place of a library that it cannot import.

A stand-in is not in `sys.modules`, and no finder knows it: other libraries look in both places,
and would take it for the real thing. Instead the import functions hand it out, each time to an
importer that the library's class approves. Only `impose` shows it to all.
"""

import functools
import importlib
import sys
from typing import Any, Dict, Optional, Sequence

from . import aliases
from .importlib_bootstrap import ImportFunctions, calling_frame
from .journal import Journal
from .library import Library
from .modules import LastFinder, LazyNames, MadeModule
from .rows import RowIndex, is_within

_roots: Dict[str, MadeModule] = {}


def offer(libraries: Sequence[Library], journal: Journal) -> None:
    """Stand in for those libraries that may need it, and that have rows for the purpose."""
    served = {lib.name: lib for lib in libraries if lib.stand_in_rows() and lib.needs_stand_in()}
    for library in served.values():
        journal.on_undo(_roots.pop, library.stand_in_root, None)
    if served:
        ImportFunctions(served, functools.partial(_serve, served, journal), journal)


def impose(library: Library, journal: Journal) -> None:
    """Make the stand-in what everyone imports and finds."""
    root = library.stand_in_root
    rows = library.stand_in_rows()
    for path in sorted(path for path in RowIndex(rows).modules if is_within(path, root)):
        aliases.alias(path, load(library, path), journal)
    LastFinder(lambda _, name: name.startswith(f"{root}."), journal)
    journal.restored += [row.path for row in rows]


def _serve(
    libraries: Dict[str, Library],
    journal: Journal,
    name: str,
    fromlist: Optional[Sequence[str]],
) -> Any:
    """Return the stand-in, or None to import normally. `import_module` gives no `fromlist`."""
    library = libraries[name.partition(".")[0]]
    root = library.stand_in_root
    package, _, child = root.rpartition(".")
    module = root if name == package and child in (fromlist or ()) else name
    if not is_within(module, root) or not library.needs_stand_in():
        return None
    if not library.gives_stand_in_to(calling_frame(), by_name=fromlist is None):
        return None

    stand_in = load(library, module)
    paths = [row.path for row in library.stand_in_rows()]
    journal.restored += [] if paths[0] in journal.restored else paths
    if fromlist is None:
        return stand_in
    if fromlist and name == module:
        check_names(stand_in, fromlist)
        return stand_in
    if not package:
        return load(library, root)
    journal.set(importlib.import_module(package), child, load(library, root))
    return sys.modules[package if fromlist else library.name]


def check_names(module: Any, names: Sequence[str]) -> None:
    for name in set(names) - {"*"}:
        try:
            getattr(module, name)
        except AttributeError as error:  # Python's own error would not say why.
            raise ImportError(str(error), name=module.__name__) from error.__cause__


def load(library: Library, name: str) -> Any:
    """The stand-in for the module `name` of `library`."""
    root = library.stand_in_root
    module = _roots.get(root) or _roots.setdefault(root, _StandInNames(library).make_module(root))
    for child in name[len(root) :].split(".")[1:]:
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
