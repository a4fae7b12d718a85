"""Puts a library's rows into the installed library.

A module can be loaded under several names, and importing it by a further name runs it again
and binds the new copy in its place. So every copy that exists is patched, and entries in
`sys.modules` keep more from being made.
"""

import collections
import functools
import importlib
import sys
import warnings
from typing import Any, Dict, List, Optional

from .hooks import after_import
from .journal import Journal
from .on_use import OnUseNames
from .rows import AT_IMPORT, IF_MISSING, WRAP, Library, Row
from .sources import resolve


def restore(library: Library, journal: Journal) -> None:
    """Restore the names now if the library is imported, or else as soon as it is."""
    after_import(library.name, functools.partial(_apply, library, journal), journal)


def _apply(library: Library, journal: Journal, root: Any) -> None:
    rows = library.rows_for(root)
    on_use = OnUseNames(library, [row for row in rows if row.when not in AT_IMPORT], journal)
    modules = _Modules(library, root, on_use, journal)
    for row in (row for row in rows if row.when in AT_IMPORT):
        home, _, name = row.path.rpartition(".")
        changed = [_put(module, name, row, journal) for module in modules.copies(home)]
        if any(changed) and library.reports(row):
            journal.restored.append(row.path)
    on_use.attach(root)


def _put(module: Any, name: str, row: Row, journal: Journal) -> bool:
    # `hasattr` would make some libraries print that the name is deprecated.
    if row.when == IF_MISSING and (name in vars(module) or name in dir(module)):
        return False
    try:
        value = resolve(row.sources)
        if row.when == WRAP:
            value = value(getattr(module, name))
    except (AttributeError, ImportError):
        return False  # A future version may lack one source. The other rows still apply.
    journal.set(module, name, value)
    return True


class _Modules:
    """A library's modules, by the paths under which programs know them."""

    def __init__(self, library: Library, root: Any, on_use: OnUseNames, journal: Journal) -> None:
        self._library, self._on_use, self._journal = library, on_use, journal
        self._by_path = {library.name: root}
        self._loaded: Dict[Optional[str], List[Any]] = collections.defaultdict(list)
        for name, module in list(sys.modules.items()):
            if module is not None:
                self._loaded[library.public_name(name, module)].append(module)

    def copies(self, path: str) -> List[Any]:
        if path not in self._by_path:
            self._by_path[path] = self._find(path)
        module = self._by_path[path]
        if module is None:
            return []
        return list({id(copy): copy for copy in (module, *self._loaded[path])}.values())

    def _find(self, path: str) -> Any:
        package, _, child = path.rpartition(".")
        parents = self.copies(package)
        if not parents:
            return None
        with warnings.catch_warnings():  # The program has not asked for a deprecated module yet.
            warnings.simplefilter("ignore", DeprecationWarning)
            module = self._library.submodule(parents[0], path)
            if self._library.may_lack(path):
                module = module or self._import_or_make(path)
                for parent in parents:
                    if child not in vars(parent):
                        self._journal.set(parent, child, module)
        if module is not None:
            self._journal.register(path, module)
        return module

    def _import_or_make(self, path: str) -> Any:
        try:
            return importlib.import_module(path)
        except ImportError:
            return self._on_use.make_module(path)
