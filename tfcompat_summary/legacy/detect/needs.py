"""Which originals a program needs. They go by the names of their packages."""

import os
import re
from importlib.machinery import PathFinder
from typing import Iterable, Iterator, List, Set

from ...environment import quirks
from ...environment.detect import tf_release
from ...environment.optional import is_installed_file
from .. import catalogue
from ..catalogue import KERAS_2, KERAS_2_2, KERAS_3, V1
from ..catalogue.tf_contrib import IMITATED
from ..catalogue.tf_dropped import FROM_1_15, FROM_KERAS_2_2, WRAPPERS
from ..engine.rows import FROM_ORIGINAL, Row, is_within
from ..originals import packages
from . import era, evidence
from .files import files_of, package_of
from .program import Start, Use
from .relevance import Traits
from .survey import survey
from .telling import LIBRARY, NEEDED, WORD
from .verdict import Decision
from .whole_notebook import is_notebook

# A program imports these by their own names.
_IMPORTED = (packages.ADDONS, packages.ESTIMATOR, packages.KERAS_2, packages.SLIM)
# With Keras 2 on, these lead to tf-keras.
_KERAS = (
    *("keras", packages.ADDONS, packages.ESTIMATOR, packages.SLIM),
    *(f"tensorflow.{name}" for name in ("keras", "compat.v2.keras", "python.keras")),
    *(f"tensorflow.compat.v1.{name}" for name in ("keras", "layers", "nn.rnn_cell")),
)
# contrib's own code imports these.
_UNDER_CONTRIB = (packages.ESTIMATOR, packages.KERAS_2, packages.SLIM)
_TO_ESTIMATOR = ".model_to_estimator"
_COMPUTED_IMPORT = r"""(import_module|__import__)\((?!\s*['"][\w.]+['"]\s*[,)])"""
_MAX_PROJECT_FILES = 400
_BY_OPTION = {KERAS_2: packages.KERAS_2, KERAS_2_2: packages.KERAS_2_2}


def of_use(use: str) -> Set[str]:
    """The packages that one name needs, whatever options the program runs with."""
    row = catalogue.index().covering(use) if "(" not in use else None
    found = _of_row(row) if row else set()
    found.update(name for name in _IMPORTED if is_within(use, name))
    if use.endswith(_TO_ESTIMATOR):
        found.add(packages.ESTIMATOR)
    return found


def _of_row(row: Row) -> Set[str]:
    found = set(row.needs)
    if row.when == FROM_ORIGINAL or row.path.startswith(IMITATED):
        found.add(packages.CONTRIB)
    if "estimator" in "".join(row.sources):
        found.add(packages.ESTIMATOR)
    if FROM_1_15.intersection(row.sources):
        found.add(packages.CONTRIB)
    if FROM_KERAS_2_2.intersection(row.sources) and not _is_included(row):
        found.add(packages.KERAS_2_2)
    return found


def _is_included(row: Row) -> bool:
    release = tf_release() if WRAPPERS in row.sources else ()
    return bool(release) and quirks.has_scikit_learn_wrappers(release)


def of_program(decision: Decision) -> Set[str]:
    """The missing packages that a program needs, when it runs as decided."""
    start, options = decision.start, decision.options
    if KERAS_3 in options:  # None of the originals runs with it.
        return set()
    lacking = {name for name in packages.WITH_ORIGINAL if packages.to_fetch([name])}
    needed = {package for option, package in _BY_OPTION.items() if option in options}
    has_keras_2 = V1 in options or KERAS_2 in options or quirks.asks_for_keras_2()
    if start is None or _runs_unread_code(start.entry):
        needed.update([packages.KERAS_2] * has_keras_2)
    if start is not None and lacking:
        uses = _telling_uses(start, _words_for(lacking, has_keras_2), is_old=bool(options))
        needed |= _of_uses(uses, has_keras_2) - _vendored(start.root)
    return _with_foundations(needed) & lacking


def _runs_unread_code(entry: str) -> bool:
    """An installed launcher runs the user's files, and a notebook gets new cells as it runs."""
    return is_installed_file(entry) or is_notebook(entry)


def of_path(path: str) -> Set[str]:
    """The packages that any code in a folder or a notebook may need, under any option."""
    uses = [use for _, _, use in survey(path).sightings if not use.is_guarded]
    needed = _of_uses(uses, has_keras_2=True)
    if any(is_within(use.text, "keras") for use in uses):
        needed.add(packages.KERAS_2_2)
    return _with_foundations(needed)


def _telling_uses(start: Start, words: Set[str], is_old: bool) -> Iterator[Use]:
    program = start.program

    def traits_of(file: str) -> Traits:
        found = program.skim(file).words
        has_library = not found.isdisjoint(["keras", "tensorflow", *_IMPORTED])
        return frozenset([LIBRARY] * has_library + [WORD] * (not words.isdisjoint(found)))

    uses = [use for use, _ in era.uses_in_files_with(traits_of, program, start.entry)]
    for file in files_loaded_by_name(start) if is_old else ():
        if traits_of(file) == NEEDED:
            uses += [use for use in program.all_uses(file) if not use.is_guarded]
    for use in uses:
        # Only its import shows whether a package is optional.
        is_import = use.line in program.source(use.file).import_lines
        if is_import or use.text.partition(".")[0] not in _IMPORTED:
            yield use


def files_loaded_by_name(start: Start) -> List[str]:
    """pytest, or a launcher that imports the model named in its arguments, may load any file."""
    if os.path.basename(package_of(start.entry)) == "pytest":
        return files_of(start.root, _MAX_PROJECT_FILES) or []
    if not re.search(_COMPUTED_IMPORT, start.program.skim(start.entry).text):
        return []
    package = package_of(start.entry)
    return files_of(start.root if package == start.entry else package, _MAX_PROJECT_FILES) or []


def _of_uses(uses: Iterable[Use], has_keras_2: bool) -> Set[str]:
    texts = {use.text for use in uses}
    needed = {package for text in texts for package in of_use(text)}
    if has_keras_2 and any(is_within(text, root) for text in texts for root in _KERAS):
        needed.add(packages.KERAS_2)
    return needed


def _with_foundations(needed: Set[str]) -> Set[str]:
    return needed.union(_UNDER_CONTRIB) if packages.CONTRIB in needed else needed


def _vendored(root: str) -> Set[str]:
    """The packages of which the program has its own copy."""
    specs = {name: PathFinder.find_spec(name, [root]) for name in _IMPORTED}
    return {name for name, spec in specs.items() if spec and spec.has_location}


def _words_for(lacking: Set[str], has_keras_2: bool) -> Set[str]:
    """A file with none of these words needs nothing that is lacking, and so is not parsed."""
    rows = catalogue.index().by_path
    telling = [path for path, row in rows.items() if _with_foundations(_of_row(row)) & lacking]
    telling += [_TO_ESTIMATOR, *lacking.intersection(_IMPORTED)]
    telling += _KERAS if has_keras_2 and packages.KERAS_2 in lacking else ()
    return set(evidence.last_words(telling))
