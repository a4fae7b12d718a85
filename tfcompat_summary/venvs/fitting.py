"""Fits a recipe's requirements to its TensorFlow, before any index is asked.

An unpinned companion, such as Keras or tensorboard, gets the release that fits. Another TensorFlow
in a `pip freeze` file gives way, with its companions and a note. In `--with` it is an error.
"""

import os
import re
from pathlib import Path
from typing import List, Optional

from packaging.specifiers import SpecifierSet

from ..environment.cells import CELLS, Cell, matches
from ..environment.detect import is_tensorflow
from ..environment.well_known import is_well_known
from ..legacy.detect.imports import is_standard
from ..system.cache import ReportLine
from . import companions
from .recipe import Recipe, is_local_folder
from .wishes import Weight, Wish

# `pip freeze` lists these where Debian, conda or another system has put them.
_NOT_FOR_HERE = """
    anaconda(-.*)? apturl brlapi cloud-init command-not-found conda(-.*)? cupshelpers dbus-python
    distro-info google-colab language-selector mkl-(fft|random|service) navigator-updater
    pkg-resources pycups pygobject python python-(apt|debian) screen-resolution-extra systemd-python
    ubuntu-.* ufw unattended-upgrades usb-creator xkit
""".split()
_ONLY_FOR_WINDOWS = ("pypiwin32", "pywin32", "pywinpty", "wincertstore")
# PyPI has real backports of these modules, which an old Python needs.
_BACKPORTS = ("argparse", "configparser", "contextvars", "dataclasses")
_MOST_PATCH_RELEASES = 6
# These packages may come from a later day than the rest. Each limit holds for some TensorFlows.
_LIMITS_OF_THEIR_DAY = {
    "gast<0.3": "1.13,1.14",  # With a later one, AutoGraph fails on every function.
    "PyYAML<6": "<2.6",  # Its `load` then needed no loader.
    "setuptools<81": "1,2",  # Old packages import its pkg_resources.
    "wrapt<1.15": "<2.16",  # With a later one, Keras fails on a model that holds a dict.
}


def wishes_of(recipe: Recipe, report: ReportLine) -> List[Wish]:
    """Return what to resolve beside the cell's TensorFlow, and report what is left out."""
    is_displaced = _check_tensorflow_lines(recipe, report)
    wishes = [Wish(_as_line(package, recipe.cell), Weight.FIRM) for package in recipe.packages]
    wishes += [_weighed(wish, is_displaced) for wish in recipe.wishes_in_files()]
    wishes += recipe.inferred
    pinned_by_user = [line for line in recipe.packages if not Wish(line, Weight.FIRM).is_bare]
    kept = []
    for wish in wishes:
        reason = reason_to_leave_out(wish)
        if companions.is_replaced(wish.name, recipe.cell) and wish.line not in pinned_by_user:
            reason = f"TensorFlow {recipe.cell.release} brings that under another name"
        if reason and not wish.is_limit:
            report(f"{wish.line} is left out: {reason}")
        elif not (reason or is_tensorflow(wish.name)):
            kept.append(wish)
    limits = [name + bound for name, bound in companions.fitting(recipe.cell).items() if bound]
    if any(wish.name == "tensorflow-addons" for wish in kept):
        limits.append("typeguard<3")
    if recipe.days:
        rows = _LIMITS_OF_THEIR_DAY.items()
        limits += [line for line, releases in rows if matches(recipe.cell.tensorflow, releases)]
    return [*kept, *(Wish(line, Weight.BOUND, is_limit=True) for line in limits)]


def cells_for(line: str) -> List[Cell]:
    """Return the cells of the minor releases that a requirement for TensorFlow allows."""
    allowed = _versions_in(line)
    return [
        cell
        for cell in CELLS
        if any(f"{cell.release}.{patch}" in allowed for patch in range(_MOST_PATCH_RELEASES))
    ]


def _versions_in(line: str) -> SpecifierSet:
    """A preview, such as 2.0.0-beta1, stands for its release."""
    limit = r"[=!]= *\d[\d.]*\*|~= *\d+(?:\.\d+)+|(?:[<>]=?|[=!]=) *\d+(?:\.\d+)*"
    return SpecifierSet(",".join(re.findall(limit, re.split(r";|--", line)[0])))


def _check_tensorflow_lines(recipe: Recipe, report: ReportLine) -> bool:
    """Refuse another TensorFlow in --with, and return whether a file asks for another release."""
    version, is_displaced = recipe.cell.tensorflow, False
    inferred = [wish.line for wish in recipe.inferred]  # The choice of the cell has told of these.
    for line in recipe.tensorflow_lines():
        if line not in inferred and not matches(version, str(_versions_in(line))):
            if line in recipe.packages:
                raise OSError(f"{line} conflicts with its TensorFlow {version}; choose with --tf")
            report(f"TensorFlow {version} takes the place of {line}")
            is_displaced = is_displaced or recipe.cell not in cells_for(line)
    return is_displaced


def _as_line(package: str, cell: Cell) -> str:
    if not is_local_folder(package):
        return package
    path, bracket, extras = package.partition("[")
    # The setuptools of Python 3.6 has no hook for editable installs.
    return "-e " * (cell.python != "3.6") + Path(path).resolve().as_uri() + bracket + extras


def _weighed(wish: Wish, is_displaced: bool) -> Wish:
    if not companions.is_companion(wish.name) or wish.is_bare:
        return wish
    return wish._replace(weight=Weight.STALE if is_displaced else Weight.IMPORTED)


def reason_to_leave_out(wish: Wish) -> Optional[str]:
    name = wish.name
    if not name or ";" in wish.line or "@" in wish.line:
        return None
    is_of_windows = name in _ONLY_FOR_WINDOWS and os.name != "nt"
    if is_of_windows or re.fullmatch("|".join(_NOT_FOR_HERE), name):
        return "it belongs to the system on which the list was made"
    if is_standard(name) and not (name in _BACKPORTS or is_well_known(name)):
        return "it is a module of Python's own"
    return None
