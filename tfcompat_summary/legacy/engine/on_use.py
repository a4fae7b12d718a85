"""Names that appear only when code uses them, and errors that explain those that do not.

A program that tests for an old name has another way to go on, which worked without the patch.
So a test, unlike a use, still finds nothing.
"""

import contextlib
import functools
import importlib
import sys
import types
import warnings
from importlib.machinery import PathFinder
from typing import Any, Callable, Optional, Sequence

from .hooks import after_import
from .journal import Journal
from .modules import LastFinder, LazyNames, MadeModule
from .rows import Library, Row, RowIndex


class OnUseNames(LazyNames):
    def __init__(self, library: Library, rows: Sequence[Row], journal: Journal) -> None:
        super().__init__(RowIndex(rows), self._explain)
        self._library, self._journal = library, journal

    def attach(self, root: Any) -> None:
        """Make the library's own modules fall back on these names, as each gets imported."""
        paths = {*self.index.by_path, *self.index.modules}
        for home in sorted({path.rpartition(".")[0] for path in paths} - {""}):
            part = None if home in sys.modules else _loaded_part(root, home)
            if part is not None:  # An import may yet put another module in its place.
                self._attach_to(home, part)
            after_import(home, functools.partial(self._attach_to, home), self._journal)
        if paths:
            LastFinder(self._handles_import, self._journal)
            self._journal.restored += [
                row.path for row in self.index.by_path.values() if row.sources
            ]

    def get(self, module: Any, home: str, name: str) -> Any:
        path = f"{home}.{name}"
        row = self.index.covering(path)
        if name.startswith("__") or self._is_probe(name):
            raise AttributeError(self._explain(path))
        cure = row and row.sources and self._library.explain_needs(row)
        if cure:
            raise AttributeError(f"{path} {cure}")
        self._journal.set(module, name, self.load(home, name))
        return vars(module)[name]

    def _explain(self, path: str) -> str:
        row = self.index.covering(path)
        return f"{path} {row.advice}" if row and row.advice else self._library.explain_gone(path)

    def _is_probe(self, name: str) -> bool:
        from .probes import calling_frame, tests_for

        return not self._library.answers_probes and tests_for(calling_frame(), name)

    def _knows(self, path: str) -> bool:
        return path in self.index.by_path or path in self.index.modules

    def _handles_import(self, parent: Any, path: str) -> bool:
        if isinstance(parent, MadeModule):
            return path.partition(".")[0] == self._library.name
        return self._knows(path) and not self._is_probe(path.rpartition(".")[2])

    def _attach_to(self, home: str, module: Any) -> None:
        if isinstance(module, MadeModule) or self._library.public_name(home, module) is None:
            return
        own: Optional[Callable[[str], Any]] = vars(module).get("__getattr__")

        def fall_back(name: str) -> Any:
            path = f"{home}.{name}"
            # `from package import child` looks here first, and has to get the real child.
            if not self._knows(path) or (path in self.index.modules and _has_child(module, name)):
                if own is None:
                    raise AttributeError(f"module {home!r} has no attribute {name!r}")
                return own(name)
            if own is not None:
                with warnings.catch_warnings(), contextlib.suppress(AttributeError):
                    warnings.simplefilter("ignore", FutureWarning)  # It comes before the error.
                    return own(name)
            try:
                return self.get(module, home, name)
            except AttributeError as error:
                # Programs and search engines know Python's own words.
                message = f"module {home!r} has no attribute {name!r}. {error}"
                raise AttributeError(message) from error.__cause__

        self._journal.set(module, "__getattr__", fall_back)
        if sys.version_info < (3, 7) and type(module) is types.ModuleType:
            self._journal.set_class(module, _Python36Module)


def _has_child(package: Any, name: str) -> bool:
    return PathFinder.find_spec(name, list(vars(package).get("__path__", ()))) is not None


def _loaded_part(root: Any, path: str) -> Any:
    """The module at `path`, if attributes lead there without anything being loaded."""
    for name in path.split(".")[1:]:
        root = vars(root).get(name) if isinstance(root, types.ModuleType) else None
    return root if isinstance(root, types.ModuleType) else None


class PicklableModule(types.ModuleType):
    """A base for changing a module's class. cloudpickle knows only the plain class."""

    def __reduce__(self) -> Any:
        return _imported, (self.__name__,)


def _imported(name: str) -> Any:
    return importlib.import_module(name)


class _Python36Module(PicklableModule):
    """Calls the module's `__getattr__`, as Python does from 3.7."""

    def __getattr__(self, name: str) -> Any:
        return vars(self)["__getattr__"](name)


class OnUseMember:
    """As ON_USE, for a member of a class. `get` takes the instance, and gives the value."""

    def __init__(self, name: str, get: Callable[[Any], Any]) -> None:
        self._name, self._get = name, get

    def __get__(self, instance: Any, owner: type) -> Any:
        from .probes import calling_frame, is_plain_use

        if instance is None or not is_plain_use(calling_frame(), self._name):
            raise AttributeError(f"{owner.__name__!r} object has no attribute {self._name!r}")
        return self._get(instance)
