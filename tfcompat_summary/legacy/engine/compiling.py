"""Lets a function replace the code of each file that Python is about to run.

Python compiles and caches the file as ever, so a plain run finds nothing of ours in `__pycache__`.
"""

import os
import sys
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import CodeType
from typing import Any, Callable, Optional

from .hooks import after_import
from .journal import Journal

Revise = Callable[[CodeType, str], CodeType]
"""Takes the code of a file and the name of its module, and returns that code or another."""


def revise_files(revise: Revise, journal: Journal) -> None:
    """This reaches imports, `python -m`, and the script that a spawned process runs again."""
    load = SourceFileLoader.get_code

    def get_code(loader: SourceFileLoader, fullname: str) -> Optional[CodeType]:
        code = load(loader, fullname)
        # A loader that compiles in its own way, as typeguard's does, would lose its work.
        is_plain = type(loader).source_to_code is SourceFileLoader.source_to_code
        return revise(code, fullname) if code and is_plain else code

    def compile_script(*args: Any, **keywords: Any) -> CodeType:
        return revise(compile(*args, **keywords), "__main__")

    def enter_runpy(runpy: Any) -> None:
        vars(runpy)["compile"] = compile_script
        journal.on_undo(vars(runpy).pop, "compile", None)

    journal.set(SourceFileLoader, "get_code", get_code)
    after_import("runpy", enter_runpy, journal)


def revise_script(revise: Revise, journal: Journal) -> None:
    """Reach the script of `python script.py`. It has to be called while Python starts up.

    Python asks the path hooks whether its script is an archive. If one says so, Python imports
    `__main__` from that, and so the hook can supply the code.
    """

    def hook(path: str) -> "_ScriptFinder":
        is_asked_by_python = sys._getframe().f_back is None
        if not (is_asked_by_python and os.path.isfile(path)):  # A pipe can be read only once.
            raise ImportError
        code = _compiled(path)
        revised = code and revise(code, "__main__")
        if revised is None or revised is code:
            raise ImportError
        return _ScriptFinder(path, revised)

    journal.insert(sys.path_hooks, 0, hook)


def _compiled(path: str) -> Optional[CodeType]:
    """Return the script's code, or None on an error. Python then tries too, and reports it."""
    import warnings

    try:
        with open(path, "rb") as file, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return compile(file.read(), path, "exec", dont_inherit=True)
    except (OSError, SyntaxError, ValueError):
        return None


class _ScriptFinder:
    """Finds and loads `__main__`, and leaves everything as it is for a plain script."""

    def __init__(self, path: str, code: CodeType) -> None:
        self._path = path
        self._code = code

    def find_spec(self, name: str, target: Any = None) -> Optional[ModuleSpec]:
        if name != "__main__":
            return None
        return ModuleSpec(name, self, origin=self._path)  # type: ignore[arg-type]

    def get_code(self, name: str) -> CodeType:
        return compile("__loader__.run(globals())", "<tfcompat_summary>", "exec")

    def run(self, namespace: Any) -> None:
        del sys.path_importer_cache[self._path]
        has_own_folder = not getattr(sys.flags, "safe_path", False)
        sys.path[:1] = [os.path.dirname(os.path.realpath(self._path))] * has_own_folder
        loader = SourceFileLoader("__main__", self._path)
        # With a `__spec__` of that name, spawned processes would not run the script again.
        namespace.update(__spec__=None, __package__=None, __loader__=loader)
        _hide_frames_above(self._code)
        exec(self._code, namespace)


def _hide_frames_above(code: CodeType) -> None:
    """Make the traceback of an uncaught error start at the script."""
    show = sys.excepthook

    def excepthook(kind: Any, error: BaseException, traceback: Any) -> None:
        start = traceback
        while start is not None and start.tb_frame.f_code is not code:
            start = start.tb_next
        show(kind, error.with_traceback(start or traceback), start or traceback)

    sys.excepthook = excepthook
