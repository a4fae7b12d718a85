"""The names that only old code finds, and errors that explain those that are gone.

They are never stored in a library's own module, where all code would find them. The module's
`__getattr__` hands them out instead, each time to code that the library's class approves.
So each use of an old name costs a few microseconds.
"""

import functools
import sys
import types
import warnings
from importlib.machinery import PathFinder
from typing import Any, Callable, Dict, List, Optional, Sequence, Set

from .hooks import after_import
from .import_gate import ImportGate
from .importlib_bootstrap import calling_frame
from .journal import Journal
from .library import Library
from .modules import LastFinder, LazyNames, MadeModule, PicklableModule
from .rows import Row, RowIndex, is_within


class OldNames(LazyNames):
    def __init__(
        self, library: Library, rows: Sequence[Row], gate: ImportGate, journal: Journal
    ) -> None:
        super().__init__(RowIndex(rows), self._explain)
        self._library = library
        self._gate = gate
        self._journal = journal
        self._values: Dict[str, Any] = {}

    def attach(self, root: Any) -> None:
        """Make the library's own modules fall back on these names, as each gets imported."""
        paths = {*self.index.by_path, *self.index.modules}
        for home in sorted({path.rpartition(".")[0] for path in paths} - {""}):
            part = None if home in sys.modules else _loaded_part(root, home)
            if part is not None:  # An import may yet put another module in its place.
                self._attach_to(home, part)
            for name in (home, *self._library.aliases_of(home)):
                after_import(name, functools.partial(self._attach_to, home), self._journal)
        if paths:
            LastFinder(self._handles_import, self._journal)
            rows = [row for row in self.index.by_path.values() if row.sources]
            self._journal.restored += [row.path for row in rows if self._library.reports(row)]

    def get(self, module: Any, home: str, name: str) -> Any:
        path = f"{home}.{name}"
        if name.startswith("__"):
            raise AttributeError(self._explain(path))
        # Only code that may see an old module can be asking for what is inside it.
        if any(is_within(home, outer) for outer in list(self._values)):
            self._check_obstacles(path)
            return super().get(module, home, name)
        if not self.is_visible(path):
            raise AttributeError(f"module {home!r} has no attribute {name!r}")
        return self.value(module, path)

    def value(self, module: Any, path: str) -> Any:
        """The value of a name in `module`, for code that may see it."""
        self._check_obstacles(path)
        if path not in self._values:
            home, _, name = path.rpartition(".")
            value = self._values.setdefault(path, self.load(home, name))
            if isinstance(value, types.ModuleType):
                self._gate.guard(path, value, module, functools.partial(self.is_visible, path))
        return self._values[path]

    def load(self, home: str, name: str) -> Any:
        original = self._library.original(f"{home}.{name}", self, self._journal)
        return super().load(home, name) if original is None else original

    def is_visible(self, path: str) -> bool:
        return self._library.shows(path, calling_frame())

    def has_served(self, path: str) -> bool:
        return path in self._values

    def is_known(self, path: str) -> bool:
        return path in self.index.by_path or path in self.index.modules

    def listed_in(self, home: str) -> List[str]:
        """The old names that the calling code could get from a module."""
        caller = calling_frame()
        names = [n for n in self.names_in(home) if self._library.lists(f"{home}.{n}", caller)]
        return [name for name in names if not self._obstacle(f"{home}.{name}")]

    def _obstacle(self, path: str) -> Optional[str]:
        row = self.index.covering(path)
        return self._library.obstacle(row, calling_frame()) if row and row.sources else None

    def _check_obstacles(self, path: str) -> None:
        obstacle = self._obstacle(path)
        if obstacle:
            raise AttributeError(f"{path} {obstacle}")

    def _explain(self, path: str) -> str:
        row = self.index.covering(path)
        return f"{path} {row.advice}" if row and row.advice else self._library.explain_gone(path)

    def _handles_import(self, parent: Any, path: str) -> bool:
        if isinstance(parent, MadeModule):
            return path.partition(".")[0] == self._library.name
        return self.is_known(path) and self.is_visible(path)

    def _attach_to(self, home: str, module: Any) -> None:
        is_ours = isinstance(module, MadeModule) or home in self._values
        if is_ours or self._library.public_name(home, module) is None:
            return
        module = self._library.unwrap(module)
        fallback = _Fallback(self, home, module)
        self._journal.set(module, "__getattr__", fallback.get)
        self._journal.set(module, "__dir__", fallback.dir)
        if sys.version_info < (3, 7) and type(module) is types.ModuleType:
            self._journal.set_class(module, _Python36Module)


class _Fallback:
    """The `__getattr__` and `__dir__` of one module, around those that it had."""

    def __init__(self, old_names: OldNames, home: str, module: Any) -> None:
        self._old_names = old_names
        self._home = home
        self._module = module
        self._own_getattr: Optional[Callable[[str], Any]] = vars(module).get("__getattr__")
        self._own_dir: Callable[[], Any] = vars(module).get("__dir__", vars(module).keys)
        self._lacking: Set[str] = set()

    def get(self, name: str) -> Any:
        if name == "__path__" and self._had_children():
            return []  # Python looks for a child only in a package.
        path = f"{self._home}.{name}"
        if name not in self._lacking:
            # `from package import child` looks here first, and has to get the real child.
            if self._is_child(name) or not self._old_names.is_known(path):
                return self._own(name)
            try:
                with warnings.catch_warnings():
                    warnings.simplefilter("ignore", FutureWarning)  # It comes before the error.
                    return self._own(name)
            except AttributeError:
                self._lacking.add(name)
        if not self._old_names.is_visible(path):
            return self._own(name)
        try:
            return self._old_names.value(self._module, path)
        except AttributeError as error:
            # Programs and search engines know Python's own words.
            raise AttributeError(f"{self._missing(name)}. {error}") from error.__cause__

    def dir(self) -> List[str]:
        old = (name for name in self._old_names.listed_in(self._home) if not self._is_child(name))
        return sorted({*self._own_dir(), *old})

    def _had_children(self) -> bool:
        return any(path.rpartition(".")[0] == self._home for path in self._old_names.index.modules)

    def _is_child(self, name: str) -> bool:
        """Whether the library has a module of that name, though not as an attribute."""
        path = f"{self._home}.{name}"
        if path not in self._old_names.index.modules:
            return False
        is_loaded = path in sys.modules and not self._old_names.has_served(path)
        return is_loaded or _has_child(self._module, name)

    def _own(self, name: str) -> Any:
        if self._own_getattr is None:
            raise AttributeError(self._missing(name))
        return self._own_getattr(name)

    def _missing(self, name: str) -> str:
        return f"module {self._module.__name__!r} has no attribute {name!r}"


def _has_child(package: Any, name: str) -> bool:
    return PathFinder.find_spec(name, list(vars(package).get("__path__", ()))) is not None


def _loaded_part(root: Any, path: str) -> Any:
    """The module at `path`, if attributes lead there without anything being loaded."""
    for name in path.split(".")[1:]:
        root = vars(root).get(name) if isinstance(root, types.ModuleType) else None
    return root if isinstance(root, types.ModuleType) else None


class _Python36Module(PicklableModule):
    """Calls the module's `__getattr__`, as Python does from 3.7."""

    def __getattr__(self, name: str) -> Any:
        return vars(self)["__getattr__"](name)


class OldMember:
    """A member of a class that only some code finds. `get` takes the instance."""

    def __init__(
        self, name: str, get: Callable[[Any], Any], shows: Callable[[str, types.FrameType], bool]
    ) -> None:
        self._name = name
        self._get = get
        self._shows = shows

    def __get__(self, instance: Any, owner: type) -> Any:
        if instance is None or not self._shows(self._name, calling_frame()):
            raise AttributeError(f"{owner.__name__!r} object has no attribute {self._name!r}")
        return self._get(instance)
