"""Whether a file is old, so that its calls are to mean what they did in its day."""

import functools
import os
import re
from typing import Container, Iterator, Optional

from ...environment.optional import is_installed_file
from .. import catalogue
from ..catalogue import TF_2
from ..engine.rows import CALL, NAME
from . import askers, evidence, installed, skimming
from .files import Finder, package_of

_ALIASES = {"np": "numpy", "sp": "scipy", "tf": "tensorflow"}
_DOTTED_NAME = r"\b(%s)((?:\.\w+)+)"


def is_old_file(file: str, entry: Optional[str], has_old_option: bool) -> bool:
    """The program's own files are all of one age. An installed package has its own.

    Args:
        file: Its path.
        entry: The program's first file, if that is known.
        has_old_option: Whether the program has graph mode or Keras 2.
    """
    file = os.path.abspath(file)
    if is_installed_file(file):
        package = package_of(file)
        return not installed.is_framework(package) and installed.is_old_package(
            package, askers.program
        )
    return has_old_option or is_old_program(entry) or _is_old_by_itself(file, entry)


@functools.lru_cache(maxsize=None)
def is_old_program(entry: Optional[str]) -> bool:
    """Whether one of its own files is old."""
    if entry is None or is_installed_file(entry):
        return False
    entry = os.path.abspath(entry)
    return any(_is_old_by_itself(file, entry) for file in own_files(entry))


def outlasts_edits(entry: str, edited: Container[str]) -> bool:
    """Whether the program still shows its age once these files' changed calls are edited."""
    return any(
        _counts_on_old_names(file, entry) if file in edited else _is_old_by_itself(file, entry)
        for file in own_files(entry)
    )


def own_files(entry: str) -> Iterator[str]:
    """The program's first file, and all that it leads to outside the installed packages."""
    finder = Finder([os.path.dirname(entry)], {*catalogue.rows(), *evidence.PORTED_PACKAGES})
    files, known = [entry], {entry}
    for file in files:
        yield file
        new = {x for path in _skim(file).imports for x in finder.locate(file, path).files} - known
        known |= new
        files += sorted(other for other in new if not is_installed_file(other))


@functools.lru_cache(maxsize=None)
def _is_old_by_itself(file: str, entry: Optional[str]) -> bool:
    return _counts_on_old_names(file, entry) or _makes_refused_calls(file)


@functools.lru_cache(maxsize=None)
def _skim(file: str) -> skimming.Skim:
    """The reader of whole programs takes longer to load than a new program takes to skim."""
    if file.lower().endswith(".ipynb"):
        return askers.program().skim(file)
    try:
        with open(file, "rb") as opened:
            return skimming.skim(opened.read())
    except OSError:
        return skimming.skim(b"")


def _counts_on_old_names(file: str, entry: Optional[str]) -> bool:
    skim = _skim(file)
    libraries = "|".join([*_ALIASES, *catalogue.rows()])
    spelled = set(re.findall(_DOTTED_NAME % libraries, skim.text))
    likely = [*skim.imports, *(_ALIASES.get(first, first) + rest for first, rest in spelled)]
    if not any(map(_tells_of_age, likely)):
        return False
    from .era import eras_of_module

    program = askers.program()
    source = program.source(file)

    def is_only_in_a_catch_all(name: str, line: int) -> bool:
        return source.can_do_without(name, line) and not source.can_do_without(name, line, False)

    return bool(eras_of_module(program, file, entry)) and any(
        not use.is_guarded or is_only_in_a_catch_all(use.text.rpartition(".")[2], use.line)
        for use in program.all_uses(file)
        if _tells_of_age(use.text)
    )


@functools.lru_cache(maxsize=None)
def _tells_of_age(use: str) -> bool:
    """A name such as `np.bool` has come back with another meaning, so new code has it too."""
    has_come_back = any(use in change.names for change in catalogue.changes())
    return not has_come_back and evidence.era_of(use) not in (None, TF_2)


def _makes_refused_calls(file: str) -> bool:
    """A lost method tells nothing, since any class may have one of that name."""
    text = _skim(file).text
    if not re.search(r"\bxrange\(|\bnewshape\b|\byaml\.load\(", text):
        return False
    from .changed_calls import find
    from .reading import UNREADABLE

    try:
        sites = find(text.encode("latin-1").decode(errors="replace"), is_old=False)
    except UNREADABLE:
        return False
    return any(site.change.form in (CALL, NAME) for site in sites)
