"""For `run`: whether a program needs graph mode or Keras 2, from its source alone."""

import os
import sys
from typing import Dict, Iterable, List, NamedTuple, Optional, Sequence, Tuple

from ...environment import quirks
from ...environment.detect import detect
from ...environment.optional import is_installed_file
from .. import catalogue, evidence, packages
from ..catalogue import KERAS_2, NOT_KERAS_2_2, NOT_V1, V1
from .reach import reachable_uses
from .uses import MAIN, Use

# A larger package is a framework, which has been ported. Reading it would slow every start.
_MAX_PACKAGE_FILES = 400
# Fewer old names than this, all of them in branches, may be a path that is never taken.
_MIN_CONDITIONAL_NAMES = 3

_Located = Tuple[str, Use]


class Decision(NamedTuple):
    option: Optional[str] = None
    reason: str = ""
    """The use that decided, as `train.py:12 uses tf.Session`; empty if none did."""


def decide(command: Sequence[str], may_use_v1: bool = True) -> Decision:
    """The option for the Python script, or `-m` module, that a command line starts."""
    version = detect().tf_version
    program = _program_in(command)
    if version is None or quirks.is_tf1_version(version) or program is None:
        return Decision()
    entry, root = program
    own = evidence.installed_package_of(entry) if is_installed_file(entry) else None

    def follows(path: str) -> bool:
        if not is_installed_file(path):
            return True
        package = evidence.installed_package_of(path)
        return package == own or evidence.is_legacy_package(package, _MAX_PACKAGE_FILES)

    uses = reachable_uses(evidence.source_files([root]), entry, follows)
    return _weigh(uses, version.release, may_use_v1)


def _program_in(command: Sequence[str]) -> Optional[Tuple[str, str]]:
    """The first file of the program, and the folder that Python puts on its path."""
    for before, word in zip(["", *command], command):
        if before == "-m":
            files = evidence.source_files([os.getcwd()])
            modules = files.imported_by(os.path.abspath("_"), f"{word}.__main__")
            return (modules[-1], os.getcwd()) if modules else None
        if os.path.isfile(word) and (word.endswith(".py") or before == sys.executable):
            return os.path.abspath(word), os.path.dirname(os.path.realpath(word))
    return None


def _weigh(uses: Iterable[_Located], release: Tuple[int, ...], may_use_v1: bool) -> Decision:
    by_option: Dict[Optional[str], List[_Located]] = {}
    libraries = set()
    for path, use in uses:
        libraries.add(use.text.partition(".")[0])
        option = evidence.option_for(use.text) if _is_broken(use.text, release) else None
        if option == V1 and may_use_v1 and _is_certain(use):
            return Decision(V1, _describe(path, use))
        by_option.setdefault(option, []).append((path, use))

    graph, keras = _needed(by_option.get(V1, [])), _needed(by_option.get(KERAS_2, []))
    eager = [
        (path, use)
        for path, use in by_option.get(NOT_V1, [])
        if not (use.text.startswith(".") and "torch" in libraries)  # Its tensors have `.numpy()`.
    ]
    if graph and may_use_v1 and not eager:
        return Decision(V1, _describe(*graph))
    if keras:
        # A program for the separate Keras package ran in graph mode, unless it shows otherwise.
        is_2_2 = "keras" in libraries and not eager and NOT_KERAS_2_2 not in by_option
        can_run_so = may_use_v1 and not packages.missing(["tf_keras"])
        return Decision(V1 if is_2_2 and can_run_so else KERAS_2, _describe(*keras))
    if graph and may_use_v1:
        return Decision(None, f"{_describe(*graph)}, but {_describe(*eager[0])}")
    return Decision()


def _is_broken(use: str, release: Tuple[int, ...]) -> bool:
    """False for the old Keras names that this TensorFlow's Keras still has."""
    if use.startswith("keras.") and quirks.keras_has_old_modules(release):
        return False
    is_sign = catalogue.index().covering(use) is None
    return quirks.brings_keras_3(release) or not (is_sign and evidence.option_for(use) == KERAS_2)


def _is_certain(use: Use) -> bool:
    """Whether the use runs whenever the program does, or asks for TensorFlow 1's eager mode."""
    runs_at_once = set(use.context.scope) <= {MAIN} and not use.context.is_conditional
    return runs_at_once or use.text == "tensorflow.enable_eager_execution"


def _needed(uses: List[_Located]) -> Optional[_Located]:
    """The use that shows best that an option is needed, if they show it."""
    unconditional = [(path, use) for path, use in uses if not use.context.is_conditional]
    are_many = len({use.text for _, use in uses}) >= _MIN_CONDITIONAL_NAMES
    return unconditional[0] if unconditional else uses[0] if are_many else None


def _describe(path: str, use: Use) -> str:
    if is_installed_file(path):
        shown = os.path.relpath(path, os.path.dirname(evidence.installed_package_of(path)))
    else:
        shown = path[len(os.getcwd()) + 1 :] if path.startswith(os.getcwd() + os.sep) else path
    return f"{shown}:{use.line} uses {evidence.short_name(use.text)}"
