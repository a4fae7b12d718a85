"""Tells code that needs a library or a name from code that only asks whether it is there."""

import functools
import itertools
import opcode
import os
import sys
import warnings
from types import CodeType, FrameType
from typing import Any, Iterable, Iterator, List, Optional, Sequence, Set, Tuple

from ...environment.optional import is_installed_file

_IMPORT_ERRORS = {"ImportError", "ModuleNotFoundError"}
_ANY_ERROR = {"Exception", "BaseException"}


def is_in(frame: FrameType, packages: Sequence[str]) -> bool:
    """Whether the code belongs to one of these packages, or to ours."""
    is_in_a_package = bool(frame.f_globals.get("__package__"))
    return is_in_a_package and _package(frame) in (*packages, "tfcompat_summary")


def is_probe(importer: FrameType, by_name: bool) -> bool:
    """Whether an installed library only asks for another.

    It does if it is ready for the import to fail, or imports by a name given as a string.
    """
    frames = list(itertools.takewhile(_is_installed, _callers(importer)))
    return bool(frames) and (by_name or _is_guarded(frames, must_go_on=False))


def is_optional(importer: FrameType) -> bool:
    """Whether the program's own code goes on if this import fails."""
    frames = itertools.takewhile(is_programs_own, _callers(importer))
    return _is_guarded(frames, must_go_on=True)


def is_programs_own(frame: FrameType) -> bool:
    is_standard = frame.f_code.co_filename.startswith(os.path.dirname(os.__file__) + os.sep)
    return not (is_standard or _is_installed(frame))


def _is_installed(frame: FrameType) -> bool:
    return is_installed_file(frame.f_code.co_filename)


def _is_guarded(frames: Iterable[FrameType], must_go_on: bool) -> bool:
    importing = True
    for frame in frames:
        caught = _caught_at(frame.f_code.co_filename, frame.f_lineno, must_go_on)
        # Further out, `except Exception` is about the whole job and not about this import.
        if caught & _IMPORT_ERRORS or (importing and caught & _ANY_ERROR):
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
    while frame.f_back and _passes_on(frame.f_code, name):
        frame = frame.f_back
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


def _passes_on(code: CodeType, name: str) -> bool:
    """Whether it is a wrapper around a module, which looks up whatever it is asked for."""
    return code.co_name in ("__getattr__", "__getattribute__") and name not in code.co_names


def _operation(frame: FrameType) -> str:
    return opcode.opname[frame.f_code.co_code[frame.f_lasti]]


def _package(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]


def _callers(frame: Optional[FrameType]) -> Iterator[FrameType]:
    """The frames from the inside out, without those of the import system and our own."""
    while frame is not None:
        is_frozen = frame.f_code.co_filename.startswith("<frozen")
        if not is_frozen and _package(frame) not in ("importlib", "tfcompat_summary"):
            yield frame
        frame = frame.f_back


def _caught_at(file: str, line: int, must_go_on: bool = False) -> Set[str]:
    return {name for lines, caught in _guards(file, must_go_on) if line in lines for name in caught}


def parsed(file: str) -> Any:
    """The syntax tree of a file that is running; an empty one if its source cannot be had."""
    import ast
    import linecache

    try:
        with warnings.catch_warnings():  # Python has warned about this source already.
            warnings.simplefilter("ignore")
            return ast.parse("".join(linecache.getlines(file)))
    except SyntaxError:
        return ast.parse("")


@functools.lru_cache(maxsize=64)
def _guards(file: str, must_go_on: bool) -> List[Tuple[range, Set[str]]]:
    """The lines of each `try` or `with suppress` block, and the errors that it catches.

    With `must_go_on`, an `except` clause that raises or exits does not count.
    """
    import ast

    def gives_up(case: ast.ExceptHandler) -> bool:
        last = case.body[-1]
        return isinstance(last, ast.Raise) or "exit" in _names(last)

    guards = []
    for node in ast.walk(parsed(file)):
        if isinstance(node, ast.Try):
            cases = [case for case in node.handlers if not (must_go_on and gives_up(case))]
            caught = [_names(case.type) if case.type else _ANY_ERROR for case in cases]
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
