"""The `v1` option: graph mode, and the names of `tf.compat.v1` under `tensorflow`.

There is one `tensorflow` module, so that code which has already imported it is patched too. A name
that the two versions disagree on gets its value from which code asks for it, so libraries such as
Keras keep seeing TensorFlow 2.
"""

import functools
import os
import sys
import types
from importlib.machinery import ModuleSpec
from typing import Any, Callable, Dict, List, Set

from ..environment import quirks
from . import catalogue, old_shapes, packages
from .engine import layers
from .engine.hooks import after_import
from .engine.journal import Journal
from .engine.modules import LastFinder, LazyNames, MadeModule
from .engine.on_use import PicklableModule
from .engine.probes import calling_frame, tests_for
from .engine.rows import RowIndex

_ABSENT = object()


def switch_on(journal: Journal) -> None:
    after_import("tensorflow", functools.partial(_switch, journal), journal)


def is_on() -> bool:
    return layers.is_applied(switch_on)


def _switch(journal: Journal, tf: Any) -> None:
    if quirks.is_tf1(tf) or not hasattr(tf, "compat"):
        return
    v1 = tf.compat.v1
    _disable_v2_behavior(v1, journal)
    journal.set(catalogue.libraries()["tensorflow"], "answers_probes", True)
    journal.set(v1.train, "summary_iterator", tf.train.summary_iterator)
    old_shapes.restore(v1, journal)
    values = {name: getattr(v1, name) for name in dir(v1) if name[0] != "_" and name != "compat"}
    cure = packages.install_command(["tf_keras"])
    if cure:
        values["layers"] = _module_without_keras_2("tensorflow.layers", cure)
        journal.set(v1.nn, "rnn_cell", _module_without_keras_2("tensorflow.nn.rnn_cell", cure))
    _choose_by_caller(tf, values, journal)
    _redirect_imports(tf, values, journal)


def _disable_v2_behavior(v1: Any, journal: Journal) -> None:
    from tensorflow.python import tf2

    if tf2.enabled():
        if not quirks.is_eager_outside_functions():
            journal.on_undo(v1.disable_eager_execution)
        journal.on_undo(v1.enable_v2_behavior)
        # Eager execution refuses to start once there is a default graph.
        journal.on_undo(v1.reset_default_graph)
    v1.disable_v2_behavior()


def _module_without_keras_2(path: str, cure: str) -> MadeModule:
    return MadeModule(path, LazyNames(RowIndex([]), lambda name: f"{name} needs Keras 2: {cure}"))


def _choose_by_caller(tf: Any, v1_values: Dict[str, Any], journal: Journal) -> None:
    members: Dict[str, Any] = {
        name: _TwoValues(name, lambda value=value: value, vars(tf).get(name, _ABSENT))  # type: ignore[misc]
        for name, value in v1_values.items()
        if vars(tf).get(name, _ABSENT) is not value
    }
    members["Tensor"] = _TwoValues(
        "Tensor", functools.partial(quirks.tensor_class, tf.compat.v1), tf.Tensor
    )
    names = sorted({*dir(tf), *v1_values})
    members["__dir__"] = lambda _: names
    members["__all__"] = property(lambda _: [name for name in names if name[0] != "_"])
    bases = (PicklableModule,) if type(tf) is types.ModuleType else (type(tf),)
    journal.set_class(tf, type("module", bases, members))


class _TwoValues:
    """An attribute of `tensorflow` with one value for old code, and one for TensorFlow 2's."""

    def __init__(self, name: str, get_old: Callable[[], Any], new: Any) -> None:
        self._name, self._get_old, self._new = name, get_old, new

    def __get__(self, module: Any, owner: type) -> Any:
        from .evidence import is_tf2_library

        caller = calling_frame(__name__)
        if not is_tf2_library(caller):
            return self._get_old()
        if self._new is not _ABSENT:
            return self._new
        if tests_for(caller, self._name):
            raise AttributeError(self._name)
        return self._get_old()

    def __set__(self, module: Any, value: Any) -> None:
        from .evidence import is_tf2_library

        if is_tf2_library(calling_frame(__name__)):
            self._new = value
        else:
            self._get_old = lambda: value


def _redirect_imports(tf: Any, v1_values: Dict[str, Any], journal: Journal) -> None:
    """Make `from tensorflow.nn import x` give what `tf.nn.x` gives."""
    # Folders with TensorFlow's own code stay. In 2.2 and 2.4, `keras` holds only the v2 API.
    own_code = set(os.listdir(os.path.dirname(sys.modules["tensorflow.python"].__path__[0])))
    redirected = {name for name, value in v1_values.items() if isinstance(value, types.ModuleType)}
    redirected -= own_code - {"keras"}
    for name in _loaded_from(redirected):
        journal.forget(name)
    for name in redirected:
        journal.register(f"tensorflow.{name}", _Forwarder(f"tensorflow.{name}"))
    LastFinder(lambda parent, _: isinstance(parent, _Forwarder), journal, _Forwarder)


def _loaded_from(subpackages: Set[str]) -> List[str]:
    loaded = [name for name in list(sys.modules) if name.startswith("tensorflow.")]
    return [name for name in loaded if name.split(".")[1] in subpackages]


class _Forwarder(PicklableModule):
    """An entry of `sys.modules` that looks each name up from `tensorflow` downwards."""

    def __init__(self, path: str) -> None:
        super().__init__(path)
        self.__spec__ = ModuleSpec(path, None, origin="tfcompat_summary", is_package=True)
        self.__path__ = []

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and name != "__all__":  # Tools look at every loaded module.
            raise AttributeError(name)
        module = sys.modules["tensorflow"]
        for child in self.__name__.split(".")[1:]:
            module = getattr(module, child)
        if name == "__all__":
            return [name for name in dir(module) if name[0] != "_"]
        return getattr(module, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if not isinstance(value, _Forwarder):  # An import binds each module in its parent.
            super().__setattr__(name, value)
