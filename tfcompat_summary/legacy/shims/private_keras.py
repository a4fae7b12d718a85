"""One Keras for the program: its imports of `tensorflow.python.keras` lead to Keras 2.

TensorFlow's own code goes on importing the stale copy, which keeps its place in `sys.modules`.
"""

import functools
import importlib
from types import FrameType
from typing import Any, Optional, Sequence

from ...environment import quirks
from ...environment.detect import tf_release
from ..catalogue import NEEDS_1_15, tf_private_keras
from ..detect import askers
from ..engine import stand_in, two_values
from ..engine.hooks import after_import
from ..engine.importlib_bootstrap import ImportFunctions, calling_frame
from ..engine.journal import Journal
from ..engine.modules import LazyNames
from ..engine.rows import RowIndex
from ..originals import packages
from . import graph_era, keras_2

_PREFIXES = tuple(f"{module}." for module in tf_private_keras.MODULES)


def switch_on(journal: Journal) -> None:
    """A part of the option `keras_2`."""
    release = tf_release()
    if not release or quirks.includes_keras(release) or packages.missing(["tf_keras"]):
        return
    names = LazyNames(RowIndex(tf_private_keras.rows()), lambda path: f"{path} {NEEDS_1_15}")
    python = names.make_module("tensorflow.python")
    ImportFunctions({"tensorflow"}, functools.partial(_serve, python), journal)
    for parent in {module.rpartition(".")[0] for module in tf_private_keras.MODULES}:
        after_import(parent, functools.partial(_add_children, python, journal), journal)


def optimizers() -> Any:
    """Up to 2.3 this module had Keras's first optimizers, with their own defaults, for graphs."""
    if not graph_era.holds_everywhere():
        return keras_2.public_api().optimizers
    code = keras_2.private_code()
    return getattr(code.optimizers, "optimizer_v1", None) or code.optimizer_v1


def _is_program(caller: FrameType) -> bool:
    return not askers.first_asker(caller).is_ported


def _serve(python: Any, name: str, fromlist: Optional[Sequence[str]]) -> Any:
    if not (f"{name}.".startswith(_PREFIXES) and _is_program(calling_frame(skip=1))):
        return None
    tensorflow = importlib.import_module("tensorflow")
    module = _below(python, name)
    if fromlist is None:
        return module
    if not fromlist:  # `import a.b as c` goes on from the top package, and needs the real parents.
        importlib.import_module(".".join(name.split(".")[:3]))
        return tensorflow
    stand_in.check_names(module, fromlist)
    return module


def _add_children(python: Any, journal: Journal, parent: Any) -> None:
    """Serve `from tensorflow.python import keras`, and its kin."""
    getters = {
        path.rpartition(".")[2]: functools.partial(_below, python, path)
        for path in tf_private_keras.MODULES
        if path.rpartition(".")[0] == quirks.public_module_name(parent.__name__)
    }
    two_values.add_old_values(parent, dict(getters), _is_program, journal)


def _below(python: Any, path: str) -> Any:
    try:
        return functools.reduce(getattr, path.split(".")[2:], python)
    except AttributeError as error:
        raise ModuleNotFoundError(str(error), name=path) from error.__cause__
