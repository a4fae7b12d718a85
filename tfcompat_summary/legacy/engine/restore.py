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
from typing import Any, Dict, List, Optional, Sequence

from .hooks import after_import
from .import_gate import ImportGate
from .journal import Journal
from .library import Library
from .old_names import OldNames
from .rows import AT_IMPORT, IF_MISSING, WRAP, Row
from .sources import resolve


def restore(libraries: Sequence[Library], journal: Journal) -> None:
    """Restore each library's names now if it is imported, or else as soon as it is."""
    gate = ImportGate([library.name for library in libraries], journal)
    for library in libraries:
        after_import(library.name, functools.partial(_apply, library, gate, journal), journal)


def _apply(library: Library, gate: ImportGate, journal: Journal, root: Any) -> None:
    rows = library.rows_for(root)
    old_names = OldNames(library, [row for row in rows if row.when not in AT_IMPORT], gate, journal)
    modules = _Modules(library, root, old_names, journal)
    for row in (row for row in rows if row.when in AT_IMPORT):
        home = row.path.rpartition(".")[0]
        changed = [_put(library, module, row, journal) for module in modules.copies(home)]
        if any(changed) and library.reports(row):
            journal.restored.append(row.path)
    old_names.attach(root)


def _put(library: Library, module: Any, row: Row, journal: Journal) -> bool:
    name = row.path.rpartition(".")[2]
    # `hasattr` would make some libraries print that the name is deprecated.
    if row.when == IF_MISSING and (name in vars(module) or name in dir(module)):
        return False
    try:
        value = resolve(row.sources)
        if row.when == WRAP:
            value = value(getattr(module, name))
    except (AttributeError, ImportError):
        return False  # A future version may lack one source. The other rows still apply.
    library.bind(module, name, value, journal)
    return True


class _Modules:
    """A library's modules, by the paths under which programs know them."""

    def __init__(self, library: Library, root: Any, old_names: OldNames, journal: Journal) -> None:
        self._library = library
        self._old_names = old_names
        self._journal = journal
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
                        self._library.bind(parent, child, module, self._journal)
        if module is not None:
            self._journal.register(path, module)
        return module

    def _import_or_make(self, path: str) -> Any:
        try:
            return importlib.import_module(path)
        except ImportError:
            return self._old_names.make_module(path)
