"""Wrappers around `__import__` and `importlib.import_module`.

The name of this file matters. `warnings` skips the frames of files with both of its words in
their paths, so a module's warning still points at the line that imports it.
"""

import builtins
import importlib
from typing import Any, Callable, Container, Dict, Optional, Sequence

from .journal import Journal

Serve = Callable[[str, Optional[Sequence[str]]], Any]


class ImportFunctions:
    """Lets `serve(name, fromlist)` answer the imports from `packages`. None passes one on."""

    def __init__(self, packages: Container[str], serve: Serve, journal: Journal) -> None:
        self._packages, self._serve = packages, serve
        self._statement, self._function = builtins.__import__, importlib.import_module
        journal.on_undo(self._retire)
        builtins.__import__, importlib.import_module = self.statement, self.function

    def _retire(self) -> None:
        """Stop serving. A wrapper that was added on top of ours stays, and calls through ours."""
        self._packages = ()
        if builtins.__import__ == self.statement:
            builtins.__import__ = self._statement
        if importlib.import_module == self.function:
            importlib.import_module = self._function

    def __getstate__(self) -> Dict[str, Any]:
        """cloudpickle sends `import_module` along with a function that uses it, as a plain one."""
        return {"_packages": ()}

    def __setstate__(self, state: Dict[str, Any]) -> None:
        vars(self).update(state, _statement=builtins.__import__, _function=importlib.import_module)

    def statement(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Optional[Sequence[str]] = (),
        level: int = 0,
    ) -> Any:
        served = None if level else self._served(name, fromlist or ())
        return self._statement(name, globals, locals, fromlist, level) if served is None else served

    def function(self, name: str, package: Optional[str] = None) -> Any:
        served = self._served(name, None)
        return self._function(name, package) if served is None else served

    def _served(self, name: str, fromlist: Optional[Sequence[str]]) -> Any:
        return (
            self._serve(name, fromlist) if str(name).partition(".")[0] in self._packages else None
        )
