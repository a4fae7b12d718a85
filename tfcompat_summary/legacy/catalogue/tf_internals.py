"""The private names that programs and old libraries import, and where TensorFlow keeps them now."""

from ..engine.rows import FOR_OLD_CODE, NEVER, Row
from ..engine.sources import member
from . import NEEDS_1_15, TF_2

_V1 = "tensorflow:compat.v1"
_PYTHON = "tensorflow.python"

# For each module, the names that have left it, by their new home.
_MOVED = {
    "data.ops.dataset_ops": {f"{_PYTHON}.data.ops.options": "AutotuneAlgorithm Options"},
    "framework.graph_util": {f"{_V1}.graph_util": "convert_variables_to_constants"},
    "framework.graph_util_impl": {f"{_V1}.graph_util": "convert_variables_to_constants"},
    "framework.ops": {
        _V1: """
            Tensor disable_tensor_equality enable_tensor_equality
            register_tensor_conversion_function
        """,
        f"{_PYTHON}.framework.indexed_slices": """
            internal_convert_n_to_tensor_or_indexed_slices
            internal_convert_to_tensor_or_indexed_slices
        """,
        f"{_PYTHON}.framework.stack": "default_session",
        f"{_PYTHON}.framework.tensor_conversion": "convert_to_tensor_v2",
    },
    "framework.tensor_util": {f"{_PYTHON}.ops.shape_util": "maybe_set_static_shape shape_tensor"},
    "ops.array_ops": {_V1: "stack unstack"},
    "ops.control_flow_ops": {_V1: "Assert case cond switch_case while_loop"},
    "ops.math_ops": {f"{_V1}.math": "bessel_i0e bessel_i1e"},
    "ops.nn": {
        f"{_V1}.nn": """
            bidirectional_dynamic_rnn dynamic_rnn raw_rnn static_rnn static_state_saving_rnn
        """
    },
    "ops.random_ops": {_V1: "random_crop"},
    "ops.variable_scope": {
        _V1: "disable_resource_variables enable_resource_variables resource_variables_enabled"
    },
    "ops.variables": {
        _V1: "is_variable_initialized",
        f"{_PYTHON}.ops.ref_variable": "RefVariable",
    },
    "pywrap_tensorflow": {f"{_PYTHON}.training.py_checkpoint_reader": "NewCheckpointReader"},
}
_RENAMED = {
    "training.distribution_strategy_context": f"{_PYTHON}.distribute.distribute_lib",
    "training.tracking.*": f"{_PYTHON}.trackable",
    "training.tracking.tracking": f"{_PYTHON}.trackable.autotrackable",
    "training.tracking.util": f"{_PYTHON}.checkpoint.checkpoint",
    "util.nest.is_sequence": f"{_V1}.nest.is_nested",
}
_GONE = {
    "data.ops.dataset_ops": " ".join(
        f"{kind}Dataset"
        for kind in """
            Cache Concatenate Filter FlatMap Interleave Map PaddedBatch ParallelInterleave
            ParallelMap Range Shard Skip SparseTensorSlice Take Tensor TensorSlice Window Zip
        """.split()
    ),
    "eager.context": "VirtualDeviceConfiguration add_function list_devices",
    "framework.ops": "RegisterShape register_dense_tensor_like_type",
    "framework.tensor_shape": "matrix scalar vector",
    "layers.utils": "get_reachable_from_inputs object_list_uid static_shape",
    "pywrap_tensorflow": "IsMklEnabled PyRecordReader PyRecordReader_New list_devices",
}


def _row(path: str, source: str) -> Row:
    return Row(f"{_PYTHON}.{path}", (source,), when=FOR_OLD_CODE, era=TF_2)


ROWS = [
    *(
        _row(f"{module}.{name}", member(home, name))
        for module, homes in _MOVED.items()
        for home, names in homes.items()
        for name in names.split()
    ),
    *(_row(path, source) for path, source in _RENAMED.items()),
    *(
        Row(f"{_PYTHON}.{module}.{name}", when=NEVER, advice=NEEDS_1_15, era=TF_2)
        for module, names in _GONE.items()
        for name in names.split()
    ),
    Row("tensorflow.pywrap_tensorflow", (f"{_PYTHON}.pywrap_tensorflow",), when=FOR_OLD_CODE),
]
