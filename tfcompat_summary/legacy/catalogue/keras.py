"""The modules that Keras had up to 2.2."""

from ..engine.rows import BY_OPTION, Hook, Row
from . import KERAS_2, SHIMS, V1
from .tf_dropped import HDF5_MATRIX, WRAPPERS

_OURS = f"{SHIMS}.keras_2"
_PUBLIC = f"{_OURS}:public_api()"
_PRIVATE = f"{_OURS}:private_code()"
_LAYER_MODULES = """
    advanced_activations convolutional convolutional_recurrent core cudnn_recurrent embeddings
    local merge noise normalization pooling recurrent wrappers
""".split()
_ENGINE_MODULES = ("base_layer", "input_layer", "network", "topology", "training")
_UTIL_MODULES = ("conv", "data", "generic", "io", "layer", "np", "vis")
OPTIMIZERS = ("Adadelta", "Adagrad", "Adam", "Adamax", "Nadam", "RMSprop", "SGD")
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
    *(_old(f"optimizers.{name.lower()}", f"{_PUBLIC}.optimizers.{name}") for name in OPTIMIZERS),
    _old("backend.common.*", *_BACKEND),
    _old("backend.tensorflow_backend.*", *_BACKEND, option=V1),
    _old("backend.tf", "tensorflow", option=V1),
    # Keras's back end imported these, and programs took them from there.
    _old("backend.control_flow_ops", "tensorflow:compat.v1", option=V1),
    _old("backend.moving_averages", "tensorflow.python.training.moving_averages", option=V1),
    _old("utils.multi_gpu_model", f"{_OURS}:multi_gpu_model"),
    _old("utils.multi_gpu_utils.multi_gpu_model", f"{_OURS}:multi_gpu_model"),
    _old("utils.training_utils.multi_gpu_model", f"{_OURS}:multi_gpu_model"),
    _old("utils.HDF5Matrix", HDF5_MATRIX),
    _old("utils.io_utils.HDF5Matrix", HDF5_MATRIX),
    _old("wrappers.scikit_learn.*", f"{_PRIVATE}.wrappers.scikit_learn", WRAPPERS),
    _old("backend.image_dim_ordering", f"{_OURS}:image_dim_ordering"),
    _old("backend.set_image_dim_ordering", f"{_OURS}:set_image_dim_ordering"),
]
# The stand-in also needs rows for what Keras still has.
UNCHANGED = [
    Row("keras.*", (_PUBLIC, _PRIVATE)),
    Row("keras.src.*", (_PRIVATE,)),
    Row("keras.__version__", ("tensorflow:__version__",)),
    *(
        Row(f"keras.{name}.*", (f"{_PUBLIC}.{name}", f"{_PRIVATE}.{name}"))
        for name in ("backend", "callbacks", "constraints", "layers", "models", "utils")
    ),
    Row("keras.callbacks.TensorBoard", (f"{_OURS}:tensorboard_callback()",)),
    Row("keras.optimizers.*", (f"{_PUBLIC}.optimizers",)),
]

HOOKS = [
    Hook(f"{package}.callbacks", f"{SHIMS}.keras_callback_choice:adapt")
    # Keras 3 and 2.13 to 2.15; tf-keras; 2.6 to 2.12; and the Keras inside TensorFlow before that.
    for package in ("keras.src", "tf_keras.src", "keras", "tensorflow.python.keras")
]
