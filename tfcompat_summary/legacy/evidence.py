"""What source code tells about the TensorFlow that it was written for."""

import functools
import itertools
import os
import re
from types import FrameType
from typing import TYPE_CHECKING, Optional, Sequence

from ..environment.optional import is_installed_file
from . import catalogue

if TYPE_CHECKING:
    from .detect.files import SourceFiles

_TF2_PACKAGES = ("keras", "tensorboard", "tensorflow", "tensorflow_core", "tf_keras", "tf_slim")
_LIKELY_USE = r"\b(?:tf|tensorflow)(\.[\w.]+)|\b(keras\.[\w.]+)|from tensorflow import (\w+)"


def option_for(use: str) -> Optional[str]:
    """The option of the patch that a use speaks for, or against."""
    signs = catalogue.signs()
    if use in signs or not use.replace(".", "_").isidentifier():
        return signs.get(use)
    row = catalogue.index().covering(use)
    if row is not None:
        return row.option
    parent = use.rpartition(".")[0]
    return option_for(parent) if "." in parent else None


def short_name(use: str) -> str:
    """A use as programs spell it."""
    return re.sub(r"^numpy\b", "np", re.sub(r"^tensorflow\b", "tf", use))


def source_files(roots: Sequence[str]) -> "SourceFiles":
    """A reader that collects the uses which the catalogue has something to say about."""
    from .detect.files import SourceFiles

    libraries = {*catalogue.libraries(), *_TF2_PACKAGES, "torch", "tfcompat_summary"}

    def is_wanted(use: str) -> bool:
        return use.partition(".")[0] in libraries or use in catalogue.signs()

    return SourceFiles(roots, is_wanted, libraries)


def is_tf2_library(frame: FrameType) -> bool:
    """Whether the code is from an installed package that can run on TensorFlow 2."""
    package = str(frame.f_globals.get("__name__")).partition(".")[0]
    if package in _TF2_PACKAGES or package == "tfcompat_summary":
        return True
    return _is_tf2_file(frame.f_code.co_filename)


@functools.lru_cache(maxsize=None)
def _is_tf2_file(path: str) -> bool:
    return is_installed_file(path) and not is_legacy_package(installed_package_of(path))


def installed_package_of(path: str) -> str:
    """The top folder of the package that an installed file belongs to, or the file itself."""
    while os.path.basename(os.path.dirname(path)) not in ("site-packages", "dist-packages"):
        path = os.path.dirname(path)
    return path


@functools.lru_cache(maxsize=None)
def is_legacy_package(package: str, max_files: Optional[int] = None) -> bool:
    """Whether it counts on a name that needs an option. With more than `max_files`, it does not."""
    from .detect.files import UNREADABLE, files_below

    every_file = files_below(package, [".py"]) if os.path.isdir(package) else iter([package])
    paths = list(itertools.islice(every_file, max_files))
    if next(every_file, None) is not None:
        return False
    files = source_files([os.path.dirname(package)])
    for path in paths:
        try:
            if _may_be_legacy(path) and any(
                _needs_option(use.text) and not use.context.is_guarded
                for use in files.scan(path).uses
            ):
                return True
        except UNREADABLE:
            continue
    return False


def _may_be_legacy(path: str) -> bool:
    """A quick test, because parsing a large library would take many seconds."""
    with open(path, "rb") as file:
        data = file.read()
    if b"tensorflow" not in data and b"keras" not in data:
        return False
    matches = set(re.findall(_LIKELY_USE, data.decode("latin-1")))
    uses = (keras or f"tensorflow{attribute or '.' + name}" for attribute, keras, name in matches)
    return any(map(_needs_option, uses))


def _needs_option(use: str) -> bool:
    return option_for(use) in (catalogue.V1, catalogue.KERAS_2) and not use.startswith(".")
