"""Lets an old version of some packages, from a folder, share a process with the installed one.

Both go by the same names. Once the old version is imported it holds them in `sys.modules`, where
pickle looks. The installed one is kept aside, and is put back for as long as it imports something.
"""

import contextlib
import importlib
import sys
import threading
from importlib.machinery import PathFinder
from types import FrameType
from typing import Any, Dict, Iterator, Optional, Sequence

from .importlib_bootstrap import ImportFunctions, calling_frame
from .journal import Journal
from .rows import is_within


class OldVersion:
    """What the engine has to be told about the old version."""

    folder: str
    packages: Sequence[str]
    installed_only: Sequence[str] = ()
    """Subpackages that the old version lacks. They stay in `sys.modules`, for all code."""

    def is_for(self, importer: FrameType) -> bool:
        """Whether this code gets the old version."""
        raise NotImplementedError

    def prepare(self) -> None:
        """Called before the old version takes the names."""

    def load(self) -> None:
        """Called once it has them."""


class TwoVersions:
    def __init__(self, old: OldVersion, journal: Journal) -> None:
        self._old = old
        self._aside: Dict[str, Any] = {}
        self._is_old_in_place = False
        self._is_started = False
        self._is_loaded = False
        self._lock = threading.RLock()
        journal.on_undo(self._put_in_place, False)
        journal.insert(sys.meta_path, 0, self)
        ImportFunctions(old.packages, self._serve, journal)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        """It finds submodules too, so that no hook for the installed version runs on them."""
        if self._is_old_in_place and self._is_contested(name):
            return PathFinder.find_spec(name, path or [self._old.folder])
        return None

    def _serve(self, name: str, fromlist: Optional[Sequence[str]]) -> Any:
        wants_old = self._is_contested(name) and self._old.is_for(calling_frame())
        if wants_old and not self._is_loaded:
            self._load()
        if wants_old == self._is_old_in_place:
            return _import(name, fromlist) if wants_old else None
        module = (self._aside if self._is_contested(name) else sys.modules).get(name)
        if fromlist and module is not None and all(child in vars(module) for child in fromlist):
            return module  # Other threads are spared a swap.
        with self._in_place(wants_old):
            return _import(name, fromlist)

    def _load(self) -> None:
        self._old.prepare()
        with self._lock:
            if self._is_started:
                return
            self._is_started = True
            self._put_in_place(True)
            try:
                self._old.load()
                self._is_loaded = True
            finally:
                self._is_started = self._is_loaded

    @contextlib.contextmanager
    def _in_place(self, is_old: bool) -> Iterator[None]:
        with self._lock:
            was_old = self._is_old_in_place
            self._put_in_place(is_old)
            try:
                yield
            finally:
                self._put_in_place(was_old)

    def _put_in_place(self, is_old: bool) -> None:
        if is_old == self._is_old_in_place:
            return
        names = list(filter(self._is_contested, list(sys.modules)))
        leaving = {name: sys.modules.pop(name) for name in names}
        sys.modules.update(self._aside)
        self._aside = leaving
        self._is_old_in_place = is_old

    def _is_contested(self, name: str) -> bool:
        return name.partition(".")[0] in self._old.packages and not any(
            is_within(name, package) for package in self._old.installed_only
        )


def _import(name: str, fromlist: Optional[Sequence[str]]) -> Any:
    """Import past any stand-in. `import_module` gives no `fromlist`."""
    module = importlib.__import__(name, fromlist=fromlist or ())
    return sys.modules[name] if fromlist is None else module
