"""Modules that the patch makes, and the import of what they hold."""

import importlib
import sys
import types
from importlib.machinery import ModuleSpec
from typing import Any, Callable, List, Optional, Set

from .aliases import AliasLoader
from .journal import Journal
from .rows import RowIndex
from .sources import member, resolve


class LazyNames:
    """The names in some rows, loaded on first use. `explain` gives the error for any other."""

    def __init__(self, index: RowIndex, explain: Callable[[str], str]) -> None:
        self.index = index
        self.explain = explain

    def make_module(self, path: str) -> "MadeModule":
        return MadeModule(path, self)

    def get(self, module: Any, home: str, name: str) -> Any:
        """Load `name` into `module`, whose path is `home`; or raise AttributeError."""
        value = vars(module)[name] = self.load(home, name)
        return value

    def load(self, home: str, name: str) -> Any:
        path, rows = f"{home}.{name}", self.index.by_path
        if path in rows:
            sources = rows[path].sources
        elif path in self.index.modules:
            return self.make_module(path)
        elif f"{home}.*" in rows and not name.startswith("__"):
            sources = tuple(member(source, name) for source in rows[f"{home}.*"].sources)
        else:
            sources = ()
        if not sources:
            raise AttributeError(self.explain(path))
        try:
            return resolve(sources)
        except AttributeError as error:
            raise AttributeError(self.explain(path)) from error
        except ImportError as error:
            raise AttributeError(f"{path} cannot be restored: {error}") from error

    def names_in(self, home: str) -> Set[str]:
        paths = (*self.index.modules, *(p for p, row in self.index.by_path.items() if row.sources))
        names = {path.rpartition(".")[2] for path in paths if path.rpartition(".")[0] == home}
        for source in self.index.by_path[f"{home}.*"].sources if "*" in names else ():
            try:
                names.update(dir(resolve([source])))
            except (AttributeError, ImportError):
                continue
        return names - {"*"}


class MadeModule(types.ModuleType):
    """A package whose names are loaded on first use, and which explains those that it lacks."""

    def __init__(self, name: str, lazy_names: LazyNames) -> None:
        super().__init__(name)
        self.__spec__ = ModuleSpec(name, None, origin="tfcompat_summary", is_package=True)
        self.__package__ = name
        self.__path__ = []
        self._lazy_names = lazy_names

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            return [name for name in dir(self) if name[0] != "_" and hasattr(self, name)]
        return self._lazy_names.get(self, self.__name__, name)

    def __dir__(self) -> List[str]:
        return sorted({*vars(self), *self._lazy_names.names_in(self.__name__)})


class PicklableModule(types.ModuleType):
    """A base for changing a module's class. cloudpickle knows only the plain class."""

    def __reduce__(self) -> Any:
        return _imported, (self.__name__,)


def _imported(name: str) -> Any:
    return importlib.import_module(name)


class LastFinder:
    """Imports a module that is only an attribute of its parent, or says why there is none."""

    def __init__(
        self,
        handles: Callable[[Any, str], bool],
        journal: Journal,
        make_module: Optional[Callable[[str], Any]] = None,
    ) -> None:
        """`handles(parent, name)` picks the imports. `make_module(name)` replaces the attribute."""
        self._handles = handles
        self._journal = journal
        self._make_module = make_module
        self._looking_up: Set[str] = set()
        journal.insert(sys.meta_path, len(sys.meta_path), self)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        package, _, child = name.rpartition(".")
        parent = sys.modules.get(package)
        # From Python 3.15, looking up the attribute may start this same import again.
        if name in self._looking_up or not self._handles(parent, name):
            return None
        self._looking_up.add(name)
        try:
            module = getattr(parent, child)
        except AttributeError as error:
            # `importlib.util.find_spec` comes here too, and has to get None instead of an error.
            if sys._getframe(2).f_code.co_name != "_find_and_load_unlocked":
                return None
            # Under the child's name, `from package import child` would swallow this error.
            raise ModuleNotFoundError(str(error), name=package) from error.__cause__
        finally:
            self._looking_up.discard(name)
        if not isinstance(module, types.ModuleType):
            return None
        self._journal.forget(name)
        module = self._make_module(name) if self._make_module else module
        return ModuleSpec(name, AliasLoader(name, module))  # type: ignore[arg-type]
