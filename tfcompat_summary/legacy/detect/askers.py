"""Who is asking for a name at run time, and what its source says about it.

Nothing is read until some code asks for a name that is missing, which most programs never do.
"""

import functools
import os
import sys
from types import FrameType
from typing import TYPE_CHECKING, FrozenSet, Iterator, Optional, Sequence

from ...environment.optional import is_installed_file
from ..engine.rows import is_within
from ..originals.wheels import KERAS_2_2
from . import evidence, installed
from .files import files_of, is_standard_file, package_of

if TYPE_CHECKING:
    from .program import Program
    from .source import Source

# These ask on behalf of their callers, as the standard library does.
_GO_BETWEENS = (
    "tfcompat_summary.legacy.engine.",
    "tensorflow.python.autograph.",
    "tensorflow.python.util.module_wrapper",
)

_STARTED_IN = os.path.abspath(os.curdir)  # Before Python 3.9, a script's path may be relative.


def callers(frame: Optional[FrameType]) -> Iterator[FrameType]:
    """The frames from this one outwards, without those that only pass a question on."""
    while frame is not None:
        module = str(frame.f_globals.get("__name__"))
        if not (module.startswith(_GO_BETWEENS) or _is_standard(frame.f_code.co_filename)):
            yield frame
        frame = frame.f_back


def askers(start: FrameType) -> Iterator["Asker"]:
    """The caller. If that is the `__getattr__` of a wrapper, its caller asks too."""
    for frame in callers(start):
        yield Asker(frame)
        if frame.f_code.co_name not in ("__getattr__", "__getattribute__"):
            return


def first_asker(start: FrameType) -> "Asker":
    return Asker(next(callers(start), start))


_is_standard = functools.lru_cache(maxsize=None)(is_standard_file)


class Asker:
    """The code that a frame runs."""

    def __init__(self, frame: FrameType) -> None:
        self._code_file = frame.f_code.co_filename
        self._line = frame.f_lineno or 0
        self._package = str(frame.f_globals.get("__name__")).partition(".")[0]
        # AutoGraph runs a function from a temporary file, but with its own module's globals.
        self._file = str(frame.f_globals.get("__file__") or self._code_file)

    @property
    def is_ported(self) -> bool:
        """Whether it belongs to an installed package that was written for TensorFlow 2."""
        if self._package in evidence.PORTED_PACKAGES:
            return self._package != "keras" or KERAS_2_2 not in self._file  # Its folder's name.
        return _is_ported_file(self._file if self.has_file else self._code_file)

    @property
    def has_file(self) -> bool:
        """False at a prompt, in `exec` and in a notebook's cell."""
        return _is_file(self._code_file)

    def can_do_without(self, name: str) -> bool:
        """Whether its statement tests for `name`, or goes on if it is missing."""
        return _can_do_without(self._code_file, self._line, name)

    def uses(self, name: str) -> bool:
        """Whether its statement spells `name`, and does not test for it. Without source, it may."""
        source = source_of(self._code_file)
        return source is None or (
            source.spells(name, self._line)
            and not source.can_do_without(name, self._line, with_catch_all=False)
        )

    def reaches_graph_names(self) -> bool:
        """Whether its function, with all that it calls, counts on TensorFlow 1's graph API."""
        if self.is_ported or not self.has_file:
            return False
        return _reaches_graph_names(self._code_file, self._line)

    def refers_to(self, modules: Sequence[str]) -> bool:
        """Whether its statement names something within one of these modules."""
        source = source_of(self._code_file)
        return source is not None and any(
            source.statement_at(reference.line) == source.statement_at(self._line)
            for reference in source.references()
            if any(is_within(reference.path, module) for module in modules)
        )

    def eras(self) -> FrozenSet[str]:
        """The eras of the old names that its module counts on."""
        if self._package in evidence.PORTED_PACKAGES or not self.has_file:
            return frozenset()
        return _eras_of(_absolute(self._file), entry_file())

    def builds_graphs(self) -> bool:
        """Whether its package, or else its folder, makes a `tf.Graph` somewhere."""
        return self.has_file and _builds_graphs(_absolute(self._file))


def program_is_for_graphs() -> bool:
    entry = entry_file()
    return entry is not None and _is_for_graphs(entry)


@functools.lru_cache(maxsize=None)
def source_of(code_file: str) -> Optional["Source"]:
    """The source of running code: a file's, or a notebook cell's. None if there is none."""
    import linecache

    from .reading import UNREADABLE, read

    try:
        if _is_file(code_file):
            return program().read(_absolute(code_file))
        # What Python keeps under "<string>" is the text of `-c`, and not that of an `exec`.
        text = "" if code_file == "<string>" else "".join(linecache.getlines(code_file))
        return read(text, code_file, program().vocabulary) if text else None
    except UNREADABLE:
        return None


@functools.lru_cache(maxsize=None)
def program() -> "Program":
    """The reader of this process's files."""
    return evidence.new_program([])


@functools.lru_cache(maxsize=4096)
def _can_do_without(code_file: str, line: int, name: str) -> bool:
    source = source_of(code_file)
    # A cell shows too little of its program to tell a catch-all from a test.
    return source is not None and source.can_do_without(name, line, _is_file(code_file))


@functools.lru_cache(maxsize=None)
def _reaches_graph_names(code_file: str, line: int) -> bool:
    from .source import MAIN, TOP

    file = _absolute(code_file)
    scope = program().source(file).scope_at(line)
    return _is_for_graphs(file, None if scope in (TOP, MAIN) else scope)


@functools.lru_cache(maxsize=None)
def _eras_of(file: str, entry: Optional[str]) -> FrozenSet[str]:
    from .era import eras_of_module

    if is_installed_file(file) and installed.is_framework(package_of(file)):
        return frozenset()
    return eras_of_module(program(), file, entry)


@functools.lru_cache(maxsize=None)
def _is_for_graphs(entry: str, function: Optional[str] = None) -> bool:
    from .era import is_for_graphs

    return is_for_graphs(program(), entry, function)


@functools.lru_cache(maxsize=None)
def _is_ported_file(file: str) -> bool:
    return is_installed_file(file) and not installed.is_old_package(package_of(file), program)


@functools.lru_cache(maxsize=None)
def _builds_graphs(file: str) -> bool:
    package = package_of(file)
    if package == file and not is_installed_file(file):
        folder = os.path.dirname(file)
        files = [os.path.join(folder, name) for name in os.listdir(folder) if name.endswith(".py")]
    else:
        files = files_of(package) or []
    return any(
        use.text in ("tensorflow.Graph", "tensorflow.compat.v1.Graph")
        for each in files
        if "Graph" in program().skim(each).words
        for use in program().all_uses(each)
    )


def entry_file() -> Optional[str]:
    """The program's first file. A spawned process runs it under another name."""
    modules = (sys.modules.get(name) for name in ("__mp_main__", "__main__"))
    files = filter(None, (getattr(module, "__file__", None) for module in modules))
    return next(map(_absolute, files), None)


@functools.lru_cache(maxsize=None)
def _is_file(code_file: str) -> bool:
    return os.path.isfile(_absolute(code_file))


def _absolute(file: str) -> str:
    return os.path.normpath(os.path.join(_STARTED_IN, file))
