"""Tells code that needs a library or a name from code that only asks whether it is there."""

import functools
import opcode
import sys
import warnings
from types import FrameType
from typing import Any, Iterator, List, Optional, Sequence, Set, Tuple

from ..environment.optional import is_installed_file

_IMPORT_ERRORS = {"ImportError", "ModuleNotFoundError"}
_ANY_ERROR = {"Exception", "BaseException"}


def is_probe(importer: FrameType, by_name: bool, probing_packages: Sequence[str]) -> bool:
    """Whether the import of a whole library only asks for it, as `probing_packages` always do.

    The program's own files always need it. An installed library is only asking if it is ready
    for the import to fail, or imports by a name given as a string.
    """
    always = (*probing_packages, "tfcompat_summary")
    if _package(importer) in always and importer.f_globals.get("__package__"):
        return True
    importing = True
    for frame in _library_frames(importer):
        caught = _caught_at(frame.f_code.co_filename, frame.f_lineno)
        # Further out, `except Exception` is about the whole job and not about this import.
        if by_name or caught & _IMPORT_ERRORS or (importing and caught & _ANY_ERROR):
            return True
        importing = importing and frame.f_code.co_name == "<module>"
    return False


def calling_frame(*also_skipped: str) -> FrameType:
    """The innermost frame outside the import system, this engine and the modules named."""
    skipped = ("importlib", "_frozen_importlib", f"{__package__}.", *also_skipped)
    frame = sys._getframe(1)
    while frame.f_back and str(frame.f_globals.get("__name__")).startswith(skipped):
        frame = frame.f_back
    return frame


def tests_for(frame: FrameType, name: str) -> bool:
    """Whether `frame` is looking up the attribute `name` only to see whether it is there."""
    code, operation = frame.f_code, _operation(frame)
    if "CALL" in operation:
        return name in code.co_consts and not {"getattr", "hasattr"}.isdisjoint(code.co_names)
    caught = _caught_at(code.co_filename, frame.f_lineno)
    if operation.startswith("IMPORT"):
        return bool(caught & (_IMPORT_ERRORS | _ANY_ERROR))
    return "AttributeError" in caught


def is_plain_use(frame: FrameType, name: str) -> bool:
    """Whether `frame` spells out `something.name`, and counts on it to be there."""
    return "CALL" not in _operation(frame) and not tests_for(frame, name)


def _operation(frame: FrameType) -> str:
    return opcode.opname[frame.f_code.co_code[frame.f_lasti]]


def _package(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]


def _library_frames(frame: Optional[FrameType]) -> Iterator[FrameType]:
    """The callers, from the inside out, up to the first that is not an installed library."""
    while frame is not None:
        file = frame.f_code.co_filename
        if not file.startswith("<frozen") and _package(frame) not in (
            "importlib",
            "tfcompat_summary",
        ):
            if not is_installed_file(file):
                return
            yield frame
        frame = frame.f_back


def _caught_at(file: str, line: int) -> Set[str]:
    return {name for lines, caught in _guards(file) if line in lines for name in caught}


@functools.lru_cache(maxsize=64)
def _guards(file: str) -> List[Tuple[range, Set[str]]]:
    """The lines of each `try` or `with suppress` block, and the errors that it catches."""
    import ast
    import linecache

    try:
        with warnings.catch_warnings():  # Python has warned about this source already.
            warnings.simplefilter("ignore")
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


def _names(node: Any) -> Set[str]:
    import ast

    return {getattr(inner, "id", "") or getattr(inner, "attr", "") for inner in ast.walk(node)}
