"""Which installed packages were written for TensorFlow 1 or Keras 2."""

import functools
import os
import re
from typing import TYPE_CHECKING, Callable, Dict

from ...environment.optional import is_installed_file
from . import evidence
from .files import files_of, package_of

if TYPE_CHECKING:
    from .program import Program

# A larger package is a framework, which has been ported. Reading it would slow every start.
_MAX_PACKAGE_FILES = 400

# TensorFlow itself imports these, so every program would wait for their files to be read.
NEVER_OLD = ("numpy", "scipy")

_LIKELY_USE = r"\b(?:tf|tensorflow)(\.[\w.]+)|\b(keras\.[\w.]+)|from tensorflow import (\w+)"

_verdicts: Dict[str, bool] = {}


@functools.lru_cache(maxsize=None)
def is_framework(package: str) -> bool:
    return files_of(package, _MAX_PACKAGE_FILES) is None


def is_old_package(package: str, get_program: Callable[[], "Program"]) -> bool:
    """Whether any of its files counts on a name that needs an option of the patch."""
    if package not in _verdicts:
        _verdicts[package] = os.path.basename(package) not in NEVER_OLD and any(
            evidence.needs_option(use.text)
            and evidence.names_a_library(use.text)
            and not use.is_guarded
            for file in filter(_may_be_old, files_of(package) or ())
            for use in get_program().all_uses(file)
        )
    return _verdicts[package]


def follower(program: "Program", entry: str) -> Callable[[str], bool]:
    """Picks the files that belong to a program: its own, and those of old packages."""
    own = package_of(entry)

    @functools.lru_cache(maxsize=None)
    def follows(file: str) -> bool:
        if not is_installed_file(file):
            return True
        package = package_of(file)
        return package == own or (
            not is_framework(package) and is_old_package(package, lambda: program)
        )

    return follows


def _may_be_old(file: str) -> bool:
    """A quick test, because parsing a large library would take many seconds."""
    try:
        with open(file, "rb") as opened:
            data = opened.read()
    except OSError:
        return False
    if b"tensorflow" not in data and b"keras" not in data:
        return False
    matches = set(re.findall(_LIKELY_USE, data.decode("latin-1")))
    uses = (keras or f"tensorflow{attribute or '.' + name}" for attribute, keras, name in matches)
    return any(map(evidence.needs_option, uses))
