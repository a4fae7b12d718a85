"""Whether an installed library still has a name. No library is imported, except Python's own.

A name is missing only if no file that could define it spells it. So a module that makes its names
at run time may hide a loss, and a name that is there is never called missing.
"""

import functools
import glob
import importlib
import os
import re
import types
import warnings
from typing import FrozenSet, Optional, Sequence, Tuple

# Importing one of these starts something.
_PROGRAMS = {"__main__", "antigravity", "idlelib", "test", "this", "turtledemo"}

_NOT_CODE = re.compile(r'(?m)\A(\s*#.*\n)*\s*r?"""[\s\S]*?"""|^[ \t]*#.*')
_STAR_IMPORT = re.compile(r"from\s+(\.*)([\w.]*)\s+import\s+\*")
_LISTS_ITS_NAMES = re.compile(r"""__all__\s*=.*\[\s*['"]""")
_MAKES_NAMES = re.compile(
    r"(globals|locals|vars)\(\)(?!\[[^\]]*\](?!\s*=))|\b(exec|setattr)\(|__dict__|__path__"
    r"|sys\.modules|meta_path"
)


def first_missing(place: str, names: Sequence[str], is_generated: bool = False) -> Optional[int]:
    """The index of the first of `names` that a module lacks, or None if they may all be there.

    Args:
        place: The path of a package, or of a module without its ending.
        names: A dotted name within it.
        is_generated: Whether its files spell all their names, whatever else they do.
    """
    for index, name in enumerate(names):
        inner = os.path.join(place, name)
        if not _is_module(inner):
            return None if _may_define(place, name, is_generated, ()) else index
        if _hides_its_module(place, name):
            return None
        place = inner
    return None


@functools.lru_cache(maxsize=None)
def first_missing_in_python(path: str) -> Optional[int]:
    """As `first_missing`, for a dotted name of the standard library."""
    names = path.split(".")
    found: object = None
    for index, name in enumerate(names):
        if name in _PROGRAMS or (index and not isinstance(found, types.ModuleType)):
            return None
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            try:
                has_it = index and hasattr(found, name)
                module = ".".join(names[: index + 1])
                found = getattr(found, name) if has_it else importlib.import_module(module)
            except ImportError:
                return index
    return None


@functools.lru_cache(maxsize=None)
def _is_module(place: str) -> bool:
    if os.path.isdir(place) or os.path.isfile(f"{place}.py"):
        return True
    compiled = glob.glob(f"{glob.escape(place)}.*")
    return any(file.endswith((".pyc", ".pyd", ".so")) for file in compiled)


@functools.lru_cache(maxsize=None)
def _hides_its_module(place: str, name: str) -> bool:
    """After `from .plot import plot`, the name is a function, whose attributes are not known."""
    code = "\n" + (_code_of(os.path.join(place, name), ".py") or "")
    starts = (f"\nclass {name}(", f"\nclass {name}:", f"\ndef {name}(", f"\n{name} =")
    return any(start in code for start in starts)


@functools.lru_cache(maxsize=None)
def _may_define(place: str, name: str, is_generated: bool, importers: Tuple[str, ...]) -> bool:
    code, stub = _code_of(place, ".py"), _code_of(place, ".pyi")
    if name.startswith("__") or (code is None and not os.path.isdir(place)):
        return True  # Every module has such names, and a compiled one cannot be read.
    if name in _words_in(code or "") or name in _words_in(stub or ""):
        return True
    if "_" in name and f"class {name.partition('_')[0]}" in (stub or ""):
        return True  # OpenCV's stub has `SIFT.create`, and its module `SIFT_create` too.
    if not (is_generated or _spells_all(code or "", stub, name)):
        return True
    both = f"{code or ''}\n{stub or ''}"
    starred = (_starred(place, *match) for match in _STAR_IMPORT.findall(both))
    return any(
        other is None or _may_define(other, name, is_generated, (*importers, place))
        for other in starred
        if other not in importers
    )


def _spells_all(code: str, stub: Optional[str], name: str) -> bool:
    if stub is not None and not name.startswith("_") and "\ndef __getattr__" not in stub:
        return True
    has_a_hook = re.search(r"def __getattr__\((?!\s*(self|cls))|__getattr__\s*[,=]", code)
    return not (_MAKES_NAMES.search(code) or (has_a_hook and not _LISTS_ITS_NAMES.search(code)))


def _starred(place: str, dots: str, module: str) -> Optional[str]:
    """The place of a module of the same package, or None for any other."""
    folder = place if os.path.isdir(place) else os.path.dirname(place)
    names = module.split(".") if module else []
    if dots:
        return os.path.normpath(os.path.join(folder, *[os.pardir] * (len(dots) - 1), *names))
    before, top, _ = f"{folder}{os.sep}".rpartition(f"{os.sep}{names[0]}{os.sep}")
    return os.path.join(before, *names) if top else None


@functools.lru_cache(maxsize=None)
def _words_in(code: str) -> FrozenSet[str]:
    return frozenset(re.findall(r"\w+", code))


@functools.lru_cache(maxsize=None)
def _code_of(place: str, ending: str) -> Optional[str]:
    """Without its docstring and comments, which often tell of what has been removed."""
    file = os.path.join(place, f"__init__{ending}") if os.path.isdir(place) else place + ending
    try:
        with open(file, encoding="utf-8", errors="replace") as opened:
            return _NOT_CODE.sub("", opened.read())
    except OSError:
        return None
