"""Wrappers around `__import__` and `importlib.import_module`.

The name of this file matters. `warnings` skips the frames of files with both of its words in
their paths, so a module's warning still points at the line that imports it.
"""

import builtins
import importlib
import sys
from types import FrameType, MethodType
from typing import Any, Callable, Collection, Dict, Optional, Sequence

from .journal import Journal

Serve = Callable[[str, Optional[Sequence[str]]], Any]

# A large library runs 50,000 import statements, so each skips the wrappers that ignore it.
_Routes = Dict[str, Callable[..., Any]]
_ANY_OTHER = ""


def calling_frame(skip: int = 0) -> FrameType:
    """The innermost frame outside this engine. A callback of the engine skips its own frame."""
    frame = sys._getframe(1 + skip)
    while frame.f_globals.get("__package__") == __package__ and frame.f_back is not None:
        frame = frame.f_back
    return frame


class ImportFunctions:
    """Lets `serve(name, fromlist)` answer the imports from `packages`.

    If `serve` returns None, the normal import runs, and then `after` is called.
    """

    def __init__(
        self,
        packages: Collection[str],
        serve: Serve,
        journal: Journal,
        after: Callable[[], None] = lambda: None,
    ) -> None:
        self._packages = packages
        self._serve = serve
        self._after = after
        self._wrap_current()
        journal.on_undo(self._retire)
        builtins.__import__ = self.statement
        importlib.import_module = self.function

    def _wrap_current(self) -> None:
        self._statement = builtins.__import__
        self._function = importlib.import_module
        # Another library's proxy around our method has its `__self__` too, and is never skipped.
        inner = self._statement.__self__ if type(self._statement) is MethodType else None
        self._routes: _Routes = {_ANY_OTHER: self._statement}
        if isinstance(inner, ImportFunctions):
            self._routes = inner.routes()

    def routes(self) -> _Routes:
        """For each package, the outermost `__import__` from this one on that has work to do."""
        return {**self._routes, **dict.fromkeys(self._packages, self.statement)}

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
        vars(self).update(state)
        self._wrap_current()

    def statement(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Optional[Sequence[str]] = (),
        level: int = 0,
    ) -> Any:
        package = _ANY_OTHER if level else str(name).partition(".")[0]
        inner = self._routes.get(package) or self._routes[_ANY_OTHER]
        if package not in self._packages:
            return inner(name, globals, locals, fromlist, level)
        try:
            served = self._serve(name, fromlist or ())
            return inner(name, globals, locals, fromlist) if served is None else served
        finally:
            self._after()

    def function(self, name: str, package: Optional[str] = None) -> Any:
        if str(name).partition(".")[0] not in self._packages:
            return self._function(name, package)
        try:
            served = self._serve(name, None)
            return self._function(name, package) if served is None else served
        finally:
            self._after()
