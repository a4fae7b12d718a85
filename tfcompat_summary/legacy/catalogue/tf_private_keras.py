"""`tensorflow.python.keras`, and the private modules of layers, as parts of Keras 2.

From 2.6, TensorFlow keeps a stale half of Keras there, whose classes do not mix with `tf.keras`'s.
"""

from typing import List

from ..engine.rows import Row
from . import KERAS_2, SHIMS

_PYTHON = "tensorflow.python"
_PUBLIC = f"{SHIMS}.keras_2:public_api()"
_PRIVATE = f"{SHIMS}.keras_2:private_code()"
_OURS = f"{SHIMS}.private_keras"

# The modules that Keras 2 has under the same names, though some of their names have moved out.
_PACKAGES = "applications backend callbacks layers preprocessing saving utils".split()
_LAYER_MODULES = """
    advanced_activations convolutional convolutional_recurrent core cudnn_recurrent dense_attention
    embeddings local merge noise normalization pooling recurrent wrappers
""".split()
_LAYER_BASES = {
    "convolutional": "convolutional.base_conv convolutional.base_separable_conv",
    "convolutional_recurrent": "rnn.base_conv_rnn",
    "merge": "merging.base_merge",
    "normalization": "normalization.batch_normalization",
    "pooling": " ".join(
        f"pooling.base_{kind}pooling{rank}d" for kind in ("", "global_") for rank in (1, 2, 3)
    ),
    "recurrent": "rnn.dropout_rnn_cell_mixin rnn.rnn_utils",
}
_UTILS = "conv data generic io layer losses metrics np tf vis".split()
_OPTIMIZER_MODULES = """
    adadelta adagrad adam adamax ftrl gradient_descent nadam optimizer_v2 rmsprop
""".split()

_IN_KERAS = {
    "*": [_PUBLIC, _PRIVATE],
    **{f"{name}.*": [f"{_PUBLIC}.{name}", f"{_PRIVATE}.{name}"] for name in _PACKAGES},
    "engine.*": [f"{_PRIVATE}.engine", f"{_PUBLIC}.layers", f"{_PUBLIC}.utils"],
    "engine.base_layer.*": [f"{_PRIVATE}.engine.base_layer", f"{_PUBLIC}.layers"],
    "engine.network.Network": [f"{_PRIVATE}.engine.functional.Functional"],
    "engine.training.*": [_PUBLIC, f"{_PRIVATE}.engine.training"],
    **{
        f"layers.{name}.*": [
            f"{_PUBLIC}.layers",
            f"{_PRIVATE}.layers",
            *(f"{_PRIVATE}.layers.{base}" for base in _LAYER_BASES.get(name, "").split()),
        ]
        for name in _LAYER_MODULES
    },
    **{
        f"layers.{name}_v2.*": ["tensorflow:compat.v2.keras.layers"]
        for name in ("normalization", "recurrent")
    },
    **{
        f"layers.convolutional.{name}{rank}D": [f"{_PUBLIC}.layers.Conv{rank}DTranspose"]
        for name in ("Deconv", "Deconvolution")
        for rank in (2, 3)
    },
    "models.*": [
        f"{_PUBLIC}.models",
        f"{_PRIVATE}.models",
        f"{_PUBLIC}.layers",
        f"{_PUBLIC}.utils",
    ],
    **{
        f"optimizer_v2.{name}.*": [f"{_PRIVATE}.optimizers.legacy.{name}"]
        for name in _OPTIMIZER_MODULES
    },
    "optimizer_v2.learning_rate_schedule.*": [
        f"{_PRIVATE}.optimizers.schedules.learning_rate_schedule"
    ],
    "optimizers.*": [f"{_OURS}:optimizers()", f"{_PUBLIC}.optimizers"],
    **{
        f"utils.{name}_utils.*": [f"{_PRIVATE}.utils.{name}_utils", f"{_PUBLIC}.utils"]
        for name in _UTILS
    },
    **{
        f"utils.tf_utils.{name}": [f"{_PRIVATE}.utils.control_flow_util.{name}"]
        for name in ("constant_value", "smart_cond")
    },
    "utils.print_summary": [f"{_PRIVATE}.utils.layer_utils.print_summary"],
    "utils.multi_gpu_utils.*": [f"{_PUBLIC}.utils"],
}
_CELLS = ["tensorflow:compat.v1.nn.rnn_cell", f"{_PRIVATE}.layers.rnn.legacy_cells"]
_BESIDE_KERAS = {
    **{
        f"layers.{name}": [f"{_PRIVATE}.legacy_tf_layers.{name}"]
        for name in ("convolutional", "core", "normalization", "pooling")
    },
    "layers.base": [f"{_PRIVATE}.legacy_tf_layers.base", "tensorflow:compat.v1.layers"],
    "ops.rnn_cell": _CELLS,
    "ops.rnn_cell_impl": _CELLS,
}

MODULES = [f"{_PYTHON}.{path}" for path in ("keras", *_BESIDE_KERAS)]


def _row(path: str, sources: List[str]) -> Row:
    """A helper that Keras 2 has dropped still comes from the stale copy."""
    stale = [path[: -len(".*")]] if path.endswith(".*") else []
    return Row(path, (*sources, *stale))


def rows() -> List[Row]:
    """They are not among ROWS, because TensorFlow has not lost these modules."""
    return [
        *(_row(f"{_PYTHON}.keras.{path}", sources) for path, sources in _IN_KERAS.items()),
        *(_row(f"{_PYTHON}.{path}.*", sources) for path, sources in _BESIDE_KERAS.items()),
    ]


# Today these are missing, or cannot train.
_BROKEN = "Model Sequential applications datasets layers models preprocessing".split()

SIGNS = {f"{_PYTHON}.keras.{name}": KERAS_2 for name in _BROKEN}
