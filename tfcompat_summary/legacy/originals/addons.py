"""The bridge to tensorflow-addons 0.23, without its compiled ops."""

import functools
import importlib
import types
import warnings
from typing import Any, NoReturn

from ..engine.journal import Journal
from . import loading
from .wheels import ADDONS

PACKAGE = "tensorflow_addons"

_KERAS_MODULES = ("src", "src.engine", "src.utils")


@functools.lru_cache(maxsize=None)
def load() -> Any:
    spec = loading.spec_in_cache(ADDONS, PACKAGE)
    loading.require_keras_2(PACKAGE)
    lent = {"typeguard": _own_typeguard()}
    if loading.has_keras_3():
        for name in _KERAS_MODULES:
            lent[f"keras.{name}"] = importlib.import_module(f"tf_keras.{name}")
    with warnings.catch_warnings():
        # It warns that its life has ended, and that it has not been tried on this TensorFlow.
        warnings.filterwarnings("ignore", category=UserWarning, module=f"{PACKAGE}.utils")
        addons = loading.execute(spec, lent)
    addons.options.disable_custom_kernel()
    addons.utils.resource_loader.LazySO.ops = property(_refuse_compiled_op)
    return addons


def _own_typeguard() -> types.ModuleType:
    """The release that it needs. The program's own stays what `import typeguard` gives."""
    names = Journal()
    names.forget("typeguard")
    try:
        typeguard: types.ModuleType = loading.execute(loading.spec_in_cache(ADDONS, "typeguard"))
    finally:
        names.undo()
    return typeguard


def _refuse_compiled_op(library: Any) -> NoReturn:
    import tensorflow as tf

    command = "tfcompat-summary run --tf 2.15 --with tensorflow-addons SCRIPT"
    # On this error, an op that has a twin in Python falls back on it.
    raise tf.errors.NotFoundError(
        None,
        None,
        f"{PACKAGE}/{library.relative_path} is compiled for TensorFlow 2.15, as in `{command}`. "
        "Outside `text`, its ops also need the package tensorflow in place of tensorflow-cpu",
    )
