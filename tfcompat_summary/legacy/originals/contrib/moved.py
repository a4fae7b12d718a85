"""Where the private names of TensorFlow 1.15 are now, spelled as the sources of a row.

Only contrib sees these. The private names that programs import too are rows of the catalogue.
"""

from typing import Dict, Tuple

_PYTHON = "tensorflow.python"
_V1 = "tensorflow:compat.v1"
_OURS = "tfcompat_summary.legacy.originals.contrib.replacements"

# Most of contrib's distributions derive from a class that 1.15 kept outside contrib.
TRANSFORMED = "tensorflow.python.ops.distributions.transformed_distribution"
TRANSFORMED_IN_CONTRIB = "tensorflow.contrib.distributions.python.ops.core_transformed_distribution"

# They have to be the classes of `tf.nn.rnn_cell`, which programs mix with contrib's own.
_CELLS = """
    BasicLSTMCell BasicRNNCell DeviceWrapper DropoutWrapper GRUCell LSTMCell LSTMStateTuple
    MultiRNNCell RNNCell ResidualWrapper
""".split()

_IN_PYTHON = {
    **{
        f"ops.{module}.{name}": f"{_V1}.nn.rnn_cell.{name}"
        for module in ("rnn_cell", "rnn_cell_impl")
        for name in _CELLS
    },
    **{
        f"ops.{module}.LayerRNNCell": f"{_OURS}:layer_rnn_cell()"
        for module in ("rnn_cell", "rnn_cell_impl")
    },
    "autograph": f"{_PYTHON}.autograph.impl.api",
    "data.ops.iterator_ops.IteratorV2": f"{_PYTHON}.data.ops.iterator_ops:OwnedIterator",
    "distribute.all_reduce": f"{_PYTHON}.distribute.v1.all_reduce",
    "distribute.distribution_strategy_context": f"{_PYTHON}.distribute.distribute_lib",
    "distribute.input_lib.DatasetIterator": f"{_PYTHON}.distribute.v1.input_lib:DatasetIterator",
    "distribute.parameter_server_strategy.ParameterServerStrategy": (
        f"{_V1}.distribute.experimental.ParameterServerStrategy"
    ),
    "eager.function.defun": f"{_V1}.function",
    "estimator": "tensorflow_estimator.python.estimator",
    "framework.graph_util.convert_variables_to_constants": (
        f"{_V1}.graph_util.convert_variables_to_constants"
    ),
    "framework.op_def_registry.get_registered_ops": f"{_OURS}:RegisteredOps",
    "framework.ops.NotDifferentiable": f"{_OURS}:register_nothing",
    "framework.ops.Operation": f"{_OURS}:Operation",
    "framework.ops.RegisterGradient": f"{_OURS}:register_gradient",
    "framework.ops.RegisterShape": f"{_OURS}:register_nothing",
    "framework.ops.register_dense_tensor_like_type": f"{_OURS}:register_nothing",
    "framework.ops.register_tensor_conversion_function": (
        f"{_V1}.register_tensor_conversion_function"
    ),
    "ops.random_ops.random_crop": f"{_V1}.random_crop",
    "pywrap_tensorflow.NewCheckpointReader": f"{_V1}.train.NewCheckpointReader",
    "summary.summary.FileWriter": "tensorflow:summary.FileWriter",
    "tpu.tpu_strategy_util.initialize_tpu_system": f"{_V1}.tpu.experimental.initialize_tpu_system",
    "training.tracking": f"{_PYTHON}.trackable",
    "training.tracking.graph_view": f"{_PYTHON}.checkpoint.graph_view",
    "training.tracking.tracking": f"{_PYTHON}.trackable.autotrackable",
    "training.tracking.util": f"{_PYTHON}.checkpoint.checkpoint",
    "training.training_ops": f"{_PYTHON}.ops.gen_training_ops",
    "util.all_util.remove_undocumented": f"{_OURS}:remove_undocumented",
    "util.tf_export.tf_export": f"{_OURS}:register_nothing",
}

SOURCES: Dict[str, Tuple[str, ...]] = {
    **{f"{_PYTHON}.{path}": (source,) for path, source in _IN_PYTHON.items()},
    "collections.Container": ("collections.abc:Container",),
    "tensorflow.lite.python.op_hint": ("tensorflow.lite.python.op_hint",),
}
