"""Keras 2 as the program's `keras`.

The real `keras` package stays what it is, because TensorFlow imports it too. The program gets
a stand-in whose names lead to the Keras that `tf.keras` is.
"""

import atexit
import functools
import importlib.util
import os
import sys
from importlib.machinery import PathFinder
from types import FrameType, MethodType
from typing import Any, Callable, List

from ....environment import quirks
from ....environment.detect import tf_release
from ....environment.optional import imported
from ....errors import warn
from ... import catalogue
from ...catalogue.keras import UNCHANGED
from ...engine import layers, stand_in, two_values
from ...engine.hooks import after_import
from ...engine.journal import Journal
from ...engine.rows import Row
from ...originals import keras_2_bridge, packages
from .base import OldLibrary

_VARIABLE = "TF_USE_LEGACY_KERAS"


class Keras(OldLibrary):
    probing_packages = ("keras", "tensorboard", "tensorflow", "tf_keras", "tfcompat_summary")

    def rows_for(self, root: Any) -> List[Row]:
        return []

    def stand_in_rows(self) -> List[Row]:
        return [*self.rows, *UNCHANGED]

    def needs_stand_in(self) -> bool:
        return layers.is_applied(switch_on)

    def gives_stand_in_to(self, importer: FrameType, by_name: bool) -> bool:
        package = str(importer.f_globals.get("__name__")).partition(".")[0]
        if package == "importlib":  # `find_spec` imports the parent of a module of the real Keras.
            return False
        return not package.startswith("tensorflow_") and package not in self.probing_packages

    def explain_not_installed(self, path: str) -> str:
        install_hint = packages.install_command(["tf_keras"])
        return f"{path} needs Keras 2: {install_hint}" if install_hint else self.explain_gone(path)


def switch_on(journal: Journal) -> None:
    """The option `keras_2`."""
    release = tf_release()
    if not quirks.is_tf2_release(release):
        return
    if quirks.brings_keras_3(release):
        install_hint = packages.install_command(["tf_keras"])
        if install_hint:
            after_import(
                "keras", functools.partial(_explain_failures, install_hint, journal), journal
            )
        elif _VARIABLE not in os.environ:
            _ask_for_keras_2(journal)
    elif quirks.includes_keras(release) and importlib.util.find_spec("keras"):
        return  # The program has brought the Keras that it was written for.
    keras_2_bridge.allow(journal)
    stand_in.offer([Keras("keras", catalogue.rows()["keras"])], journal)


def _ask_for_keras_2(journal: Journal) -> None:
    """Child processes inherit the variable only if they can import tf-keras without the patch."""
    if PathFinder.find_spec(packages.KERAS_2):
        os.environ[_VARIABLE] = "1"
        journal.on_undo(os.environ.pop, _VARIABLE, None)
        return

    # TensorFlow and its libraries read the variable with `get`, which no copy for a child calls.
    def get(environ: Any, key: str, default: Any = None) -> Any:
        return type(environ).get(environ, key, "1" if key == _VARIABLE else default)

    journal.set(os.environ, "get", MethodType(get, os.environ))


def warn_if_missing() -> None:
    install_hint = packages.install_command([packages.KERAS_2])
    if install_hint and tf_release():
        warn(f"Keras 2 is not here, so the program gets Keras 3; to get it: {install_hint}")


def catch_up(journal: Journal) -> None:
    """A TensorFlow that is imported already would lead `import tensorflow.keras` to Keras 3."""
    tf = imported("tensorflow")
    if (
        tf is None
        or not quirks.brings_keras_3(tf_release())
        or packages.missing([packages.KERAS_2])
    ):
        return
    if tf.keras.Model.__module__.startswith("tf_keras."):
        two_values.forward_imports("tensorflow", ["keras"], journal)
    else:
        warn('tf.keras is Keras 3 already; call patch(keras="2") before it is first used')


def take_old_optimizers(journal: Journal) -> None:
    from .. import keras_optimizers

    keras_optimizers.switch_on(journal)


def take_old_variable_names(journal: Journal) -> None:
    from ...originals import tf_keras_1_bridge

    if quirks.is_tf2_release(tf_release()):
        tf_keras_1_bridge.switch_on(journal)


def explain_keras_3(journal: Journal) -> None:
    atexit.register(_explain_last_error)
    journal.on_undo(atexit.unregister, _explain_last_error)


def _explain_last_error() -> None:
    error = getattr(sys, "last_value", None)
    if error is not None and "keras" in sys.modules and not layers.is_applied(switch_on):
        from .. import keras_3_failures

        keras_3_failures.explain(error)


def _explain_failures(install_hint: str, journal: Journal, keras: Any) -> None:
    """Keras 3 cannot run a model in graph mode, and its own error does not say so."""

    def explaining(method: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(method)
        def call(*args: Any, **keywords: Any) -> Any:
            if not quirks.is_eager_outside_functions():
                raise RuntimeError(f"Keras 3 cannot run in graph mode; for Keras 2: {install_hint}")
            return method(*args, **keywords)

        return call

    for name in ("evaluate", "fit", "predict", "predict_on_batch", "train_on_batch"):
        journal.set(keras.Model, name, explaining(getattr(keras.Model, name)))
