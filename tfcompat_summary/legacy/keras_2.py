"""Keras 2, and the modules that it had up to 2.2, as the program's `keras`.

The real `keras` package stays what it is, because TensorFlow imports it too. The program gets
a stand-in whose names lead to the Keras that `tf.keras` is.
"""

import functools
import importlib
import importlib.util
import os
from types import FrameType
from typing import Any, Callable, List

from ..environment import quirks
from ..environment.detect import detect
from . import catalogue, keras_2_calls, packages, v1_mode
from .catalogue import KERAS_2, NOT_KERAS_2_2, V1
from .engine import layers, stand_in
from .engine.hooks import after_import
from .engine.journal import Journal
from .engine.rows import BY_OPTION, Library, Row
from .graph_api import NEEDS_1_15

_PUBLIC, _PRIVATE = f"{__name__}:public_api()", f"{__name__}:private_code()"
_LAYER_MODULES = """
    advanced_activations convolutional convolutional_recurrent core cudnn_recurrent embeddings
    local merge noise normalization pooling recurrent wrappers
""".split()
_ENGINE_MODULES = ("base_layer", "input_layer", "network", "topology", "training")
_UTIL_MODULES = ("conv", "data", "generic", "io", "layer", "np", "vis")
_OPTIMIZERS = ("Adadelta", "Adagrad", "Adam", "Adamax", "Nadam", "RMSprop", "SGD")
_ENGINE = tuple(f"{_PUBLIC}.{name}" for name in ("layers", "models", "utils"))
_BACKEND = (f"{_PUBLIC}.backend", f"{_PRIVATE}.backend")
_RENAMED = {
    "constraints.maxnorm": "constraints.max_norm",
    "constraints.nonneg": "constraints.non_neg",
    "constraints.unitnorm": "constraints.unit_norm",
    "layers.Deconv2D": "layers.Conv2DTranspose",
    "layers.Deconvolution2D": "layers.Conv2DTranspose",
    "models.Input": "layers.Input",
}
_GENERATOR_METHODS = ("evaluate", "fit", "predict")


def _old(path: str, *sources: str, option: str = KERAS_2) -> Row:
    """A row for what is gone from Keras."""
    return Row(f"keras.{path}", sources, when=BY_OPTION, option=option, needs=("tf_keras",))


ROWS = [
    *(
        _old(f"layers.{name}.*", f"{_PUBLIC}.layers", f"{_PRIVATE}.layers.merging.base_merge")
        for name in _LAYER_MODULES
    ),
    _old("engine.*", *_ENGINE, f"{_PRIVATE}.engine"),
    *(_old(f"engine.{name}.*", *_ENGINE, f"{_PRIVATE}.engine.{name}") for name in _ENGINE_MODULES),
    _old("engine.saving.*", f"{_PRIVATE}.saving.legacy.hdf5_format", f"{_PUBLIC}.models"),
    *(
        _old(f"utils.{name}_utils.*", f"{_PUBLIC}.utils", f"{_PRIVATE}.utils.{name}_utils")
        for name in _UTIL_MODULES
    ),
    *(_old(old, f"{_PUBLIC}.{new}") for old, new in _RENAMED.items()),
    _old("objectives.*", f"{_PUBLIC}.losses"),
    *(
        _old(f"optimizers.{name.lower()}", f"{__name__}:optimizers().{name}")
        for name in _OPTIMIZERS
    ),
    _old("backend.common.*", *_BACKEND),
    _old("backend.tensorflow_backend.*", *_BACKEND, option=V1),
    _old("backend.tf", "tensorflow", option=V1),
    # Keras's back end imported these, and programs took them from there.
    _old("backend.control_flow_ops", "tensorflow:compat.v1", option=V1),
    _old("backend.moving_averages", "tensorflow.python.training.moving_averages", option=V1),
    _old("utils.multi_gpu_model", f"{__name__}:multi_gpu_model"),
    _old("utils.multi_gpu_utils.multi_gpu_model", f"{__name__}:multi_gpu_model"),
    _old("utils.training_utils.multi_gpu_model", f"{__name__}:multi_gpu_model"),
    _old("backend.image_dim_ordering", f"{__name__}:image_dim_ordering"),
    _old("backend.set_image_dim_ordering", f"{__name__}:set_image_dim_ordering"),
]
# The stand-in also needs rows for what Keras still has.
_UNCHANGED = [
    Row("keras.*", (_PUBLIC, _PRIVATE)),
    Row("keras.__version__", ("tensorflow:__version__",)),
    *(
        Row(f"keras.{name}.*", (f"{_PUBLIC}.{name}", f"{_PRIVATE}.{name}"))
        for name in ("backend", "callbacks", "constraints", "layers", "models", "utils")
    ),
    Row("keras.callbacks.TensorBoard", (f"{__name__}:tensorboard_callback()",)),
    Row("keras.optimizers.*", (f"{__name__}:optimizers()", f"{_PUBLIC}.optimizers")),
]

_SIGNS_IN_KERAS = {
    "backend.get_session": V1,
    "backend.set_session": V1,
    "callbacks.ModelCheckpoint(period=)": KERAS_2,
    **{f"optimizers.{name}(lr=)": KERAS_2 for name in _OPTIMIZERS},
}
SIGNS = {
    **{f"keras.{use}": option for use, option in _SIGNS_IN_KERAS.items()},
    **{f"tensorflow.keras.{use}": option for use, option in _SIGNS_IN_KERAS.items()},
    "keras.preprocessing.image.ImageDataGenerator": KERAS_2,
    "keras.preprocessing.text": KERAS_2,
    **{f".{name}_generator()": KERAS_2 for name in _GENERATOR_METHODS},
    # In graph mode, as up to Keras 2.2, this metric is named `acc`.
    **dict.fromkeys(("['accuracy']", "'val_accuracy'"), NOT_KERAS_2_2),
}


def switch_on(journal: Journal) -> None:
    version = detect().tf_version
    if version is None or quirks.is_tf1_version(version):
        return
    if quirks.brings_keras_3(version.release):
        cure = packages.install_command(["tf_keras"])
        if cure:
            after_import("keras", functools.partial(_explain_failures, cure, journal), journal)
        elif "TF_USE_LEGACY_KERAS" not in os.environ:
            os.environ["TF_USE_LEGACY_KERAS"] = "1"
            journal.on_undo(os.environ.pop, "TF_USE_LEGACY_KERAS", None)
        module = "tf_keras.api._v2.keras.optimizers"
        after_import(module, functools.partial(_take_old_optimizers, journal), journal)
    elif quirks.includes_keras(version.release) and importlib.util.find_spec("keras"):
        return  # The program has brought the Keras that it was written for.
    keras_2_calls.allow(journal)
    stand_in.offer([catalogue.libraries()["keras"]], journal)


def _take_old_optimizers(journal: Journal, module: Any) -> None:
    """The new ones ignore `lr=`, and would train at the default rate."""
    for name in _OPTIMIZERS:
        journal.set(module, name, getattr(module.legacy, name))


def _explain_failures(cure: str, journal: Journal, keras: Any) -> None:
    """Keras 3 cannot run a model in graph mode, and its own error does not say so."""

    def explaining(method: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(method)
        def call(*args: Any, **keywords: Any) -> Any:
            if not quirks.is_eager_outside_functions():
                raise RuntimeError(f"Keras 3 cannot run in graph mode; for Keras 2: {cure}")
            return method(*args, **keywords)

        return call

    for name in ("evaluate", "fit", "predict", "predict_on_batch", "train_on_batch"):
        journal.set(keras.Model, name, explaining(getattr(keras.Model, name)))


class Keras(Library):
    probing_packages = ("keras", "tensorboard", "tensorflow", "tf_keras", "tfcompat_summary")

    def rows_for(self, root: Any) -> List[Row]:
        return []

    def stand_in_rows(self) -> List[Row]:
        return [*self.rows, *_UNCHANGED]

    def needs_stand_in(self) -> bool:
        return layers.is_applied(switch_on)

    def gives_stand_in_to(self, importer: FrameType, by_name: bool) -> bool:
        package = str(importer.f_globals.get("__name__")).partition(".")[0]
        if package == "importlib":  # `find_spec` imports the parent of a module of the real Keras.
            return False
        return not package.startswith("tensorflow_") and package not in self.probing_packages

    def explain_not_installed(self, path: str) -> str:
        cure = packages.install_command(["tf_keras"])
        return f"{path} needs Keras 2: {cure}" if cure else self.explain_gone(path)


LIBRARIES = {"keras": Keras}


def public_api() -> Any:
    import tensorflow as tf

    return tf.compat.v1.keras if v1_mode.is_on() else tf.keras


def private_code() -> Any:
    return importlib.import_module(public_api().Model.__module__.partition(".engine")[0])


def optimizers() -> Any:
    """The optimizers that take `lr=` and `decay=`. Keras 3 has classes there that only raise."""
    module = public_api().optimizers
    has_old_ones = hasattr(module, "legacy") and not packages.missing(["tf_keras"])
    return module.legacy if has_old_ones else module


def tensorboard_callback() -> Any:
    from .shims.keras_callback import old_class

    callbacks = public_api().callbacks
    return old_class(callbacks.Callback) if v1_mode.is_on() else callbacks.TensorBoard


def image_dim_ordering() -> str:
    return "th" if public_api().backend.image_data_format() == "channels_first" else "tf"


def set_image_dim_ordering(dim_ordering: str) -> None:
    data_format = {"th": "channels_first", "tf": "channels_last"}[dim_ordering]
    public_api().backend.set_image_data_format(data_format)


def multi_gpu_model(model: Any, gpus: Any = None, *options: Any, **keywords: Any) -> Any:
    """Programs import it whether or not they have several GPUs, so only a call fails."""
    raise ValueError(f"keras.utils.multi_gpu_model {NEEDS_1_15}")
