"""The optimizers that `tf.keras` had up to TensorFlow 2.10, under their names of that time.

Their successors ignore `lr=`, refuse `decay=`, and lack the methods that subclasses override.
"""

import functools
from typing import Any, Callable

from ...environment import quirks
from ...environment.detect import tf_release
from ..catalogue.keras import OPTIMIZERS
from ..engine.hooks import after_import
from ..engine.journal import Journal

_NAMES = (*OPTIMIZERS, "Ftrl", "Optimizer")
# An import through `tensorflow` runs the same file again, and so makes a second module.
_PUBLIC_MODULES = (
    "keras.api._v2.keras.optimizers",
    "tensorflow.compat.v2.keras.optimizers",
    "tensorflow.keras.optimizers",
    "tf_keras.api._v2.keras.optimizers",
)
_PRIVATE_MODULES = ("keras.optimizers", "keras.src.optimizers", "tf_keras.src.optimizers")
_NEW_KEYWORDS = {"ema_momentum", "jit_compile", "use_ema", "weight_decay"}


def switch_on(journal: Journal) -> None:
    if not quirks.has_new_optimizers(tf_release()):
        return
    for name in _PUBLIC_MODULES:
        after_import(name, functools.partial(_restore_classes, journal), journal)
    for name in _PRIVATE_MODULES:
        after_import(name, functools.partial(_restore_strings, journal), journal)


def _restore_classes(journal: Journal, module: Any) -> None:
    if not hasattr(module.legacy.Adam, "get_updates"):  # It is Keras 3.
        return
    for name in _NAMES:
        old, new = getattr(module.legacy, name), getattr(module, name)
        if old is new:
            continue
        journal.set(module, name, old)
        if name != "Optimizer" and not hasattr(old.__init__, "successor"):
            journal.set(old, "__init__", _giving_way(old, new))


def _giving_way(old: Any, new: Any) -> Callable[..., None]:
    """A call with an argument that only the successor has was written for the successor."""
    init = old.__init__

    @functools.wraps(init)
    def __init__(self: Any, *args: Any, **keywords: Any) -> None:
        if type(self) is old and not _NEW_KEYWORDS.isdisjoint(keywords):
            object.__setattr__(self, "__class__", new)
            new.__init__(self, *args, **keywords)
        else:
            init(self, *args, **keywords)

    vars(__init__)["successor"] = new
    return __init__


def _restore_strings(journal: Journal, module: Any) -> None:
    """`compile("adam")` finds its class through this function."""
    if not hasattr(module, "convert_to_legacy_optimizer"):  # It is Keras 2.2 or 3.
        return
    deserialize = module.deserialize
    names = {name.lower() for name in _NAMES}

    @functools.wraps(deserialize)
    def prefer_old(config: Any, *args: Any, **keywords: Any) -> Any:
        if config["class_name"].lower() in names:
            keywords["use_legacy_optimizer"] = True
        return deserialize(config, *args, **keywords)

    journal.set(module, "deserialize", prefer_old)
