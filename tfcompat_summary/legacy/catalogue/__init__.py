"""What we add to other libraries, as data. It drives the patch, `check` and the docs.

Each file here describes one API, and needs no registering. It may declare:

ROWS    its old names
CHANGES its calls whose meaning has changed
HOOKS   the changes that no row can express
SIGNS   for other traces in source code, the option that they speak for
"""

import functools
import importlib
import os
from typing import Any, Dict, List

from ...environment.cells import run_command
from ..engine.rows import Change, Hook, Row, RowIndex

SHIMS = "tfcompat_summary.legacy.shims"
ORIGINALS = "tfcompat_summary.legacy.originals"

# The options that a row or a sign can name.
V1 = "v1"
KERAS_2_2 = "keras_2_2"  # The program's `keras` is the real Keras 2.2.4. It always comes with V1.
KERAS_2 = "keras_2"  # `tf.keras` and `keras` are Keras 2. V1 includes it.
KERAS_2_11 = "keras_2_11"  # With KERAS_2: the optimizers are those of TensorFlow 2.11 to 2.15.
KERAS_3 = "keras_3"  # Keras is left as it is.
NOT_V1 = "not v1"  # The program was written for eager mode.
NOT_KERAS_2_2 = "not Keras 2.2"  # It was written for a later Keras 2.

# The eras of TensorFlow's names. A row is of TF_1 unless it says otherwise.
TF_1 = "TensorFlow 1"
TF_2 = "TensorFlow 2"  # Some release of TensorFlow 2 had the name too.
# Code for Python 3 tests for the names of this era to tell the two apart, so no test finds them.
PYTHON_2 = "Python 2"

NEEDS_V1 = "is part of TensorFlow 1's graph API; use `tfcompat-summary run --v1` or patch(v1=True)"
NEEDS_1_15 = (
    f"is gone, and cannot be restored; it needs the real TensorFlow 1.15, as in `{run_command()}`"
)


@functools.lru_cache(maxsize=None)
def rows() -> Dict[str, List[Row]]:
    """By the name of their library."""
    by_library: Dict[str, List[Row]] = {}
    for declared in _declared("ROWS"):
        for row in declared:
            by_library.setdefault(row.path.partition(".")[0], []).append(row)
    return by_library


@functools.lru_cache(maxsize=None)
def index() -> RowIndex:
    """The rows for installed libraries."""
    return RowIndex(row for own in rows().values() for row in own if row.sources or row.advice)


@functools.lru_cache(maxsize=None)
def changes() -> List[Change]:
    return [change for declared in _declared("CHANGES") for change in declared]


def hooks() -> List[Hook]:
    return [hook for declared in _declared("HOOKS") for hook in declared]


@functools.lru_cache(maxsize=None)
def signs() -> Dict[str, str]:
    """The keys are spelled as the text of a `Use` is."""
    return {sign: option for declared in _declared("SIGNS") for sign, option in declared.items()}


def _declared(name: str) -> List[Any]:
    return [getattr(module, name) for module in _modules() if hasattr(module, name)]


@functools.lru_cache(maxsize=None)
def _modules() -> List[Any]:
    files = sorted(os.listdir(os.path.dirname(__file__)))
    stems = [file[:-3] for file in files if file.endswith(".py") and file[0].isalpha()]
    return [importlib.import_module(f"{__name__}.{stem}") for stem in stems]
