"""Modules that are not installed, and names that neither their library nor the patch has."""

import functools
import os
import re
from typing import Iterator, List, Optional, Sequence, Set, Tuple

from ....environment import quirks, releases, well_known
from ....environment.detect import detect
from ....environment.optional import is_installed_file
from ... import catalogue
from ...catalogue import KERAS_2, KERAS_2_2, V1, tf_private_keras
from ...catalogue.other_writers import TORCH_WRITER
from ...catalogue.unmended import RENAMED_BEFORE_1_0
from ...engine.rows import NAME, RowIndex, is_within
from ...originals import packages
from .. import evidence, imports, requirements
from ..files import is_standard_file, shown
from ..source import HERE, Reference, is_provided
from ..survey import notebook_at
from . import presence
from .entries import changes_path
from .obstacle import EDIT, FLAG, INSTALL, OLD_ENVIRONMENT, Obstacle, Setting

TENSORFLOW = "tensorflow"
LOGGER = "baselines.logger"
REPLACE_LOGGER = "--replace-logger"

_COME_WITH_TENSORFLOW = ("absl", "google.protobuf", "h5py", "numpy", "requests", "six", "wrapt")
_COME_WITH_KERAS_2_2 = ("keras_applications", "keras_preprocessing")
# A notebook with one of these commands gets files that we cannot see.
_BRINGS_FILES = re.compile(r"\b(cd|cp|curl|gdown|git|tar|unzip|wget|writefile)\b|\s-[er]\b")

_Home = Tuple[str, Sequence[str], bool]  # the arguments of `presence.first_missing`


def find(setting: Setting) -> Iterator[Obstacle]:
    search = _Search(setting)
    for file in list(setting.course.scopes):
        source = setting.start.program.source(file)
        provided = source.provided()
        for reference in setting.course.references(file):
            is_own = reference.path.startswith(HERE) or is_provided(reference.path, provided)
            if not (is_own or reference.is_variable or reference.optional_import):
                obstacle = search.obstacle(file, reference)
                if obstacle:
                    is_certain = obstacle.is_certain and not reference.context.is_conditional
                    yield obstacle._replace(is_certain=is_certain)


@functools.lru_cache(maxsize=None)
def has_stand_in(path: str) -> bool:
    """Whether the patch serves this name where its library is not installed."""
    index = _stand_ins()
    return path in index.modules or index.covering(path) is not None


@functools.lru_cache(maxsize=None)
def _stand_ins() -> RowIndex:
    rows = (row for own in catalogue.rows().values() for row in own if row.stand_in)
    return RowIndex(row._replace(sources=(str(row.stand_in),)) for row in rows)


@functools.lru_cache(maxsize=None)
def _renamed() -> Set[str]:
    return {name for change in catalogue.changes() if change.form == NAME for name in change.names}


class _Search:
    def __init__(self, setting: Setting) -> None:
        self._program, entry, root = setting.start
        self._options = setting.options
        self._is_served = functools.lru_cache(maxsize=None)(self._find_if_served)
        self._own = imports.OwnModules([root], [*map(str, requirements.folders_of_project(entry))])
        version = detect().tf_version
        self._release = version.release if version else None
        words = (self._program.skim(file).words for file in setting.course.scopes)
        self._awaits_tensorflow = not version and any({TENSORFLOW, "keras"} & x for x in words)
        own_files = (file for file in setting.course.scopes if not is_installed_file(file))
        self._changes_path = any(changes_path(self._program, file) for file in own_files)
        notebook = notebook_at(self._program, entry)
        commands = notebook.commands if notebook else []
        self._commands = well_known.canonical("\n".join(commands))
        self._brings_files = any(map(_BRINGS_FILES.search, commands))

    def obstacle(self, file: str, reference: Reference) -> Optional[Obstacle]:
        path, line = reference.path, reference.line
        is_import = line in self._program.source(file).import_lines
        if path.startswith("."):
            return self._in_own_package(file, reference) if is_import else None
        stars = self._program.source(file).star_imports
        if not is_import and any(is_within(path, module) for module in stars):
            return None  # The reader guesses that any unknown name comes from there.
        top, *names = path.split(".")
        place = self._program.finder.top_level(top)
        if self._is_served(path, place is not None):
            return None
        if place is None or (top == "google" and presence.first_missing(place, names[:1]) == 0):
            is_needed = is_import or top == TENSORFLOW
            return self._not_found(file, reference) if is_needed else None
        if is_standard_file(place):
            index = presence.first_missing_in_python(path)
            if index is None:
                return None
            name = ".".join([top, *names[:index]])
            return Obstacle(file, line, f"this Python has no {name}", EDIT)
        if not is_installed_file(place):
            return self._in_own_package(file, reference) if is_import else None
        return self._in_library(file, reference, place)

    def _find_if_served(self, path: str, is_installed: bool) -> bool:
        """Whether the patch or an original answers for this name."""
        top = path.partition(".")[0]
        if is_installed and path in _renamed():
            return True
        if top in _COME_WITH_KERAS_2_2:
            return KERAS_2_2 in self._options
        if top in packages.WITH_ORIGINAL and top != "keras":
            return self._release is None or bool(packages.key_of(top)) or is_installed
        path = re.sub(r"^tensorflow(\.compat\.v[12])+", TENSORFLOW, path)
        if is_within(path, TORCH_WRITER) and not is_installed:
            return False
        if has_stand_in(path) or not is_installed:
            return has_stand_in(path)
        index = catalogue.index()
        is_private_keras = any(is_within(path, module) for module in tf_private_keras.MODULES)
        return bool(is_private_keras or path in index.modules or index.covering(path))

    def _not_found(self, file: str, reference: Reference) -> Optional[Obstacle]:
        path, line = reference.path, reference.line
        top = path.partition(".")[0]
        package = well_known.package_of(path)
        # A module that is not well known is often a word of its package, as in `bert-tensorflow`.
        installed = re.findall(r"[\w-]+" if package else r"\w+", self._commands)
        if well_known.canonical(package or top) in installed:
            return None  # The notebook installs it.
        if top in (TENSORFLOW, "keras"):
            if self._release is not None:  # `keras` then leads to `tf.keras`, or to an original.
                return None
            return Obstacle(file, line, "TensorFlow is not installed", INSTALL, TENSORFLOW)
        if self._awaits_tensorflow and any(is_within(path, x) for x in _COME_WITH_TENSORFLOW):
            return None
        if is_within(path, LOGGER):
            return Obstacle(file, line, "baselines is not installed", FLAG, REPLACE_LOGGER)
        if is_within(path, "google.colab"):
            return Obstacle(file, line, "google.colab exists only on Colab", EDIT)
        if imports.is_standard(path):
            return Obstacle(file, line, f"this Python has no {top}", EDIT)
        own_files = self._own.files(path, file)
        if own_files:
            problem = f"{top} is {shown(own_files[0])}, which is not on PYTHONPATH"
            return None if self._changes_path else Obstacle(file, line, problem, EDIT)
        if self._changes_path and top in map(os.path.basename, self._own.all_folders()):
            return None
        if package and releases.is_at_least(package.replace("-", "_"), "0"):
            return Obstacle(file, line, f"{top} no longer exists", OLD_ENVIRONMENT)
        if package:
            return Obstacle(file, line, f"{package} is not installed", INSTALL, package)
        name = ".".join(path.split(".")[:2]) if top == "google" else top
        problem = f"{name} is not installed, and is not among the project's files"
        is_certain = not (self._changes_path or self._brings_files)
        return Obstacle(file, line, problem, EDIT, is_certain=is_certain)

    def _in_own_package(self, file: str, reference: Reference) -> Optional[Obstacle]:
        """A module that was to be built, as by Cython or protoc, may be missing."""
        files, names = self._program.finder.locate(file, reference.path)
        if not (files and names and files[-1].endswith("__init__.py")):
            return None
        folder = os.path.dirname(files[-1])
        if presence.first_missing(folder, names[:1]) is None:
            return None
        problem = f"{os.path.basename(folder)} has no {names[0]}; it may have to be built first"
        return Obstacle(file, reference.line, problem, EDIT)

    def _in_library(self, file: str, reference: Reference, place: str) -> Optional[Obstacle]:
        top, *names = reference.path.split(".")
        homes = self._homes(top, names, place)
        found = [presence.first_missing(*home) for home in homes]
        if not homes or None in found:
            return None
        # Each home has its own start, so the names are counted from the end.
        beyond = min(len(home[1]) - 1 - int(index or 0) for home, index in zip(homes, found))
        name = evidence.short_name(".".join([top, *names[: len(names) - beyond]]))
        renamed = RENAMED_BEFORE_1_0.get(name)
        if renamed:
            return Obstacle(file, reference.line, f"{name} has been {renamed} since 1.0", EDIT)
        return Obstacle(file, reference.line, f"{name} no longer exists", OLD_ENVIRONMENT)

    def _homes(self, top: str, names: List[str], place: str) -> List[_Home]:
        """Where the program may find a name. Without any, nothing is known of it."""
        if top == "keras":
            return self._homes_in_keras(names, is_standalone=True)
        if top != TENSORFLOW:
            return [(place, names, False)]
        while names[:2] in (["compat", "v1"], ["compat", "v2"]):
            names = names[2:]
        if names[:1] == ["keras"]:
            return self._homes_in_keras(names[1:], is_standalone=False)
        generated = [os.path.join(place, "_api", "v2", "compat", each) for each in ("v1", "v2")]
        if not os.path.isdir(generated[0]):
            return []
        is_private = names[:1] in (["core"], ["python"])
        return [(home, names, not is_private) for home in [place, *generated]]

    def _homes_in_keras(self, names: List[str], is_standalone: bool) -> List[_Home]:
        release, top_level = self._release, self._program.finder.top_level
        if is_standalone and KERAS_2_2 in self._options:
            folder = packages.folder_of(packages.KERAS_2_2)
            return [(os.path.join(folder, "keras"), names, False)] if folder else []
        if release is None or not quirks.brings_keras_3(release):
            return []
        if V1 in self._options or KERAS_2 in self._options:
            folder = packages.folder_of(packages.KERAS_2)
            place = top_level(packages.KERAS_2) or (folder and os.path.join(folder, "tf_keras"))
            parts = ["", "src", "api/_v1/keras", "api/_v2/keras"]
        else:
            place, parts = top_level("keras"), ["", "_tf_keras/keras"]
        homes = [os.path.normpath(os.path.join(place, part)) for part in parts] if place else []
        return [(home, names, False) for home in homes if os.path.isdir(home)]
