"""Modules that `patch()` makes, and the way from a source in a row to its value."""

import functools
import sys
import types
from importlib.machinery import ModuleSpec
from typing import Any, Callable, Dict, List, Sequence

from ..environment import quirks
from ..environment.optional import require


def resolve(sources: Sequence[str]) -> Any:
    """The first of `sources` that exists."""
    for source in sources[:-1]:
        try:
            return _resolve(source)
        except (AttributeError, ImportError):
            continue
    return _resolve(sources[-1])


def _resolve(source: str) -> Any:
    name, _, attributes = source.partition(":")
    library = name.partition(".")[0]
    module = sys.modules.get(library) or require(library)
    if name != library:
        module = quirks.import_submodule(name)
    return functools.reduce(getattr, attributes.split("."), module) if attributes else module


class MadeModule(types.ModuleType):
    """A package whose names are loaded on first use, and which explains those that it lacks."""

    def __init__(self, name: str, explain: Callable[[str], str]) -> None:
        super().__init__(name)
        self.__spec__ = ModuleSpec(name, None, origin="tfcompat_summary", is_package=True)
        self.__package__ = name
        self.__path__ = []
        self.__all__: List[str] = []
        self._sources: Dict[str, Sequence[str]] = {}
        self.explain_missing = explain

    def offer_lazily(self, name: str, sources: Sequence[str]) -> None:
        self._sources[name] = sources
        self.__all__.append(name)

    def __getattr__(self, name: str) -> Any:
        if name not in self._sources:
            raise AttributeError(self.explain_missing(f"{self.__name__}.{name}"))
        value = vars(self)[name] = resolve(self._sources[name])
        return value

    def __dir__(self) -> List[str]:
        return sorted({*vars(self), *self._sources})


class ExplainingFinder:
    """The last finder. An import of what a MadeModule lacks fails with that module's reason."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> None:
        package, _, child = name.rpartition(".")
        parent = sys.modules.get(package)
        if not isinstance(parent, MadeModule) or child in dir(parent):
            return
        # `importlib.util.find_spec` comes here too, and must still get None.
        if sys._getframe(2).f_code.co_name == "_find_and_load_unlocked":
            # Under the child's name, `from package import child` would swallow this error.
            raise ModuleNotFoundError(parent.explain_missing(name), name=package)
