"""Whether the code that imports a missing library can do without it."""

import itertools
from types import FrameType
from typing import Iterable, List, Sequence

from ...environment.optional import is_installed_file
from .askers import callers, source_of
from .files import is_standard_file
from .source import ANY_ERROR, IMPORT_ERRORS


def is_in(frame: FrameType, packages: Sequence[str]) -> bool:
    """Whether the code belongs to one of these packages, or to ours."""
    is_in_a_package = bool(frame.f_globals.get("__package__"))
    return is_in_a_package and _package(frame) in (*packages, "tfcompat_summary")


def is_programs_own(frame: FrameType) -> bool:
    return not (is_standard_file(frame.f_code.co_filename) or _is_installed(frame))


def is_probe(importer: FrameType, by_name: bool) -> bool:
    """Whether an installed library only asks for another.

    It does if it is ready for the import to fail, or imports by a name given as a string.
    """
    frames = list(itertools.takewhile(_is_installed, _outside_callers(importer)))
    return bool(frames) and (by_name or _is_caught(frames, frames))


def is_optional(importer: FrameType) -> bool:
    """Whether the program goes on if this import fails, also where a library makes the import."""
    frames = _outside_callers(importer)
    libraries = list(itertools.takewhile(_is_installed, frames))
    own = list(itertools.takewhile(is_programs_own, frames[len(libraries) :]))
    return _is_caught(libraries + own, own, must_go_on=True)


def _is_caught(
    frames: Iterable[FrameType], catchers: Sequence[FrameType], must_go_on: bool = False
) -> bool:
    is_importing = True
    for frame in frames:
        source = source_of(frame.f_code.co_filename) if frame in catchers else None
        for handler in source.handlers_at(frame.f_lineno) if source else ():
            # Further out, `except Exception` is about the whole job and not about this import.
            errors = IMPORT_ERRORS | ANY_ERROR if is_importing else IMPORT_ERRORS
            if handler.errors & errors and (handler.goes_on or not must_go_on):
                return True
        is_importing = is_importing and frame.f_code.co_name == "<module>"
    return False


def _outside_callers(start: FrameType) -> List[FrameType]:
    return [frame for frame in callers(start) if _package(frame) != "tfcompat_summary"]


def _is_installed(frame: FrameType) -> bool:
    return is_installed_file(frame.f_code.co_filename)


def _package(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]
