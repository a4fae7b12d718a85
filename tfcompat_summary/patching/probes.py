"""Tells an import that needs a library from one that only asks whether it is there.

The program's own files always need it. An installed library is only asking if it is
ready for the import to fail, or imports by a name given as a string.
"""

import ast
import functools
import linecache
import re
from types import FrameType
from typing import Iterator, List, Optional, Sequence, Set, Tuple

_INSTALLED = r"[\\/](site|dist)-packages[\\/]"
_IMPORT_ERRORS = {"ImportError", "ModuleNotFoundError"}
_ANY_ERROR = {"Exception", "BaseException"}


def is_probe(importer: FrameType, by_name: bool, probing_packages: Sequence[str]) -> bool:
    """`probing_packages` only ever ask, wherever they are installed."""
    always = (*probing_packages, "tfcompat_summary")
    if _package(importer) in always and importer.f_globals.get("__package__"):
        return True
    importing = True
    for frame in _library_frames(importer):
        guards = _guards(frame.f_code.co_filename)
        caught = {name for lines, names in guards if frame.f_lineno in lines for name in names}
        # Further out, `except Exception` is about the whole job and not about this import.
        if by_name or caught & _IMPORT_ERRORS or (importing and caught & _ANY_ERROR):
            return True
        importing = importing and frame.f_code.co_name == "<module>"
    return False


def _package(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]


def _library_frames(frame: Optional[FrameType]) -> Iterator[FrameType]:
    """The callers, from the inside out, up to the first that is not an installed library."""
    while frame is not None:
        file = frame.f_code.co_filename
        is_plumbing = _package(frame) in ("importlib", "tfcompat_summary")
        if not (is_plumbing or file.startswith("<frozen")):
            if not re.search(_INSTALLED, file):
                return
            yield frame
        frame = frame.f_back


@functools.lru_cache(maxsize=64)
def _guards(file: str) -> List[Tuple[range, Set[str]]]:
    """The lines of each `try` or `with suppress` block, and the errors that it catches."""
    try:
        tree = ast.parse("".join(linecache.getlines(file)))
    except SyntaxError:
        return []
    guards = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Try):
            caught = [_names(case.type) if case.type else _ANY_ERROR for case in node.handlers]
        elif isinstance(node, ast.With):
            caught = [names for names in map(_names, node.items) if "suppress" in names]
        else:
            continue
        last = max(getattr(inner, "lineno", 0) for inner in ast.walk(node.body[-1]))
        guards.append((range(node.lineno, last + 1), set().union(*caught)))
    return guards


def _names(node: ast.AST) -> Set[str]:
    return {getattr(inner, "id", "") or getattr(inner, "attr", "") for inner in ast.walk(node)}
