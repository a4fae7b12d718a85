"""The `v1` option: `tensorflow` takes on the names of `tf.compat.v1`, and its behaviour.

The module is changed in place rather than swapped, so that earlier imports of it follow,
and `tensorflow.python` and `tf.compat` stay where TensorFlow's own code looks for them.
"""

import os
import sys
import types
from typing import Any, List, Set

from ..environment.quirks import is_eager_outside_functions, is_lazy_module, is_tf1
from ..patching.hooks import after_import
from ..patching.journal import Journal


def switch_on(journal: Journal) -> None:
    after_import("tensorflow", lambda tf: _switch(tf, journal), journal)


def _switch(tf: Any, journal: Journal) -> None:
    if is_tf1(tf) or not hasattr(tf, "compat"):
        return
    v1 = tf.compat.v1
    _disable_v2_behavior(v1, journal)
    journal.set(v1.train, "summary_iterator", tf.train.summary_iterator)
    values = {name: getattr(v1, name) for name in dir(v1) if name[0] != "_" and name != "compat"}
    for name, value in values.items():
        journal.set(tf, name, value)

    # The rest is for `from tensorflow.nn import x`. Folders with TensorFlow's own code stay.
    own_code = os.listdir(os.path.dirname(sys.modules["tensorflow.python"].__path__[0]))
    packages = {name for name, value in values.items() if isinstance(value, types.ModuleType)}
    packages -= set(own_code) - {"keras"}  # In 2.2 and 2.4, that folder is only the v2 API.
    for name in _loaded_from(packages):
        journal.forget(name)
    journal.on_undo(lambda: [sys.modules.pop(name) for name in _loaded_from(packages)])
    for name in packages:
        if not is_lazy_module(values[name]):
            sys.modules[f"tensorflow.{name}"] = values[name]
    # Keras and Estimator are loaded lazily, from folders of their own.
    for folder in reversed(v1.__path__):
        if folder not in tf.__path__ and not folder.endswith(os.path.join("compat", "v1")):
            journal.insert(tf.__path__, 0, folder)


def _loaded_from(packages: Set[str]) -> List[str]:
    loaded = [name for name in list(sys.modules) if name.startswith("tensorflow.")]
    return [name for name in loaded if name.split(".")[1] in packages]


def _disable_v2_behavior(v1: Any, journal: Journal) -> None:
    from tensorflow.python import tf2

    if tf2.enabled():
        if not is_eager_outside_functions():
            journal.on_undo(v1.disable_eager_execution)
        journal.on_undo(v1.enable_v2_behavior)
        # Eager execution refuses to start once there is a default graph.
        journal.on_undo(v1.reset_default_graph)
    v1.disable_v2_behavior()
