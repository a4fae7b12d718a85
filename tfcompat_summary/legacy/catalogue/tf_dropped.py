"""The public names of TensorFlow 1.15 that `tf.compat.v1` or `tf.compat.v2` has dropped since."""

from ..engine.rows import FOR_OLD_CODE, NEVER, Row
from . import KERAS_2, NEEDS_1_15, ORIGINALS, SHIMS, TF_1, TF_2, V1

_KERAS = f"{SHIMS}.keras_2"
_POLICY = f"{_KERAS}:private_code().mixed_precision.policy"
_SCHEDULES = f"{_KERAS}:private_code().optimizers.schedules.learning_rate_schedule"
_LOSS_SCALE = f"{_KERAS}:private_code().mixed_precision.loss_scale_optimizer"
_DROPPED = f"{ORIGINALS}.dropped"

# These sources take their code from Keras 2.2.4.
WRAPPERS = f"{ORIGINALS}.scikit_learn"
HDF5_MATRIX = f"{_DROPPED}:hdf5_matrix()"
_KERNEL_CONVERTER = f"{_DROPPED}:kernel_converter()"
FROM_KERAS_2_2 = {WRAPPERS, HDF5_MATRIX, _KERNEL_CONVERTER}
# These take it from the wheel that has contrib.
_INPUT_HOOK = f"{_DROPPED}:input_pipeline_hook()"
_POOL_TERMINATOR = f"{_DROPPED}:pool_terminator()"
_FOR_TPUS = {
    f"tpu.experimental.{name}Parameters": f"{_DROPPED}:embedding_optimizers().{name}Parameters"
    for name in ("Adagrad", "Adam", "StochasticGradientDescent")
}
_FOR_LITE = {
    "lite.experimental.nn.TFLiteLSTMCell": f"{_DROPPED}:lite_cells().TFLiteLSTMCell",
    "lite.experimental.nn.TfLiteRNNCell": f"{_DROPPED}:lite_cells().TfLiteRNNCell",
    "lite.experimental.nn.dynamic_rnn": f"{_DROPPED}:lite_loops().dynamic_rnn",
}
FROM_1_15 = {_INPUT_HOOK, _POOL_TERMINATOR, *_FOR_TPUS.values(), *_FOR_LITE.values()}

_IN_KERAS_2 = {
    "experimental.LinearCosineDecay": f"{_SCHEDULES}.LinearCosineDecay",
    "experimental.NoisyLinearCosineDecay": f"{_SCHEDULES}.NoisyLinearCosineDecay",
    "experimental.PeepholeLSTMCell": f"{_DROPPED}:peephole_cell()",
    "experimental.export_saved_model": f"{_DROPPED}:saved_models().export_saved_model",
    "experimental.load_from_saved_model": f"{_DROPPED}:saved_models().load_from_saved_model",
    "experimental.terminate_keras_multiprocessing_pools": _POOL_TERMINATOR,
    "mixed_precision.experimental.LossScaleOptimizer": (
        f"{_LOSS_SCALE}._create_loss_scale_optimizer_from_v1_loss_scale"
    ),
    "mixed_precision.experimental.Policy": f"{_POLICY}.Policy",
    "mixed_precision.experimental.global_policy": f"{_POLICY}.global_policy",
    "mixed_precision.experimental.set_policy": f"{_POLICY}.set_global_policy",
    "utils.HDF5Matrix": HDF5_MATRIX,
    "utils.convert_all_kernels_in_model": _KERNEL_CONVERTER,
    "utils.multi_gpu_model": f"{_KERAS}:multi_gpu_model",
    "wrappers.scikit_learn.*": WRAPPERS,
}
_LOSS_SCALING = """
    DynamicLossScale FixedLossScale LossScale disable_mixed_precision_graph_rewrite
    enable_mixed_precision_graph_rewrite
""".split()
_OUTSIDE_KERAS = {
    "config.experimental_list_devices": f"{_DROPPED}:list_devices",
    "data.experimental.CheckpointInputPipelineHook": _INPUT_HOOK,
    "raw_ops.CompareAndBitpack": f"{_DROPPED}:compare_and_bitpack",
    **{
        f"train.experimental.{name}": f"tensorflow:compat.v1.train.experimental.{name}"
        for name in _LOSS_SCALING
    },
}

# These need compiled code that is gone, so old code can only name them.
_DATA_OPTIONS = """
    MapVectorizationOptions StatsAggregator StatsOptions bytes_produced_stats latency_stats
""".split()
_BOOSTED_TREES = "BoostedTreesClassifier BoostedTreesEstimator BoostedTreesRegressor".split()
_TPU_DEBUGGING = [
    f"{action}TPUEmbedding{optimizer}ParametersGradAccumDebug"
    for action in ("Load", "Retrieve")
    for optimizer in "ADAM Adadelta Adagrad FTRL Momentum ProximalAdagrad RMSProp".split()
]

# Keras 3 lacks these. The signs that programs often have are in keras_signs.py.
_ONLY_IN_KERAS_2 = """
    backend.in_test_phase backend.learning_phase_scope backend.local_conv1d backend.local_conv2d
    backend.manual_variable_initialization backend.normalize_batch_in_training backend.print_tensor
    backend.random_binomial backend.reset_uids constraints.RadialConstraint
    constraints.radial_constraint metrics.MeanRelativeError metrics.MeanTensor
    utils.SequenceEnqueuer
""".split()
_ONLY_IN_ITS_VERSION_1 = """
    initializers.normal initializers.uniform losses.cosine losses.cosine_proximity metrics.cosine
    metrics.cosine_proximity
""".split()


def _gone(path: str) -> Row:
    source = f"{ORIGINALS}.gone:TENSORFLOW.{path}"
    return Row(f"tensorflow.{path}", (source,), when=NEVER, advice=NEEDS_1_15, era=TF_2)


ROWS = [
    *(
        Row(
            f"tensorflow.keras.{path}",
            (source,),
            when=FOR_OLD_CODE,
            option=KERAS_2,
            needs=("tf_keras",),
            era=TF_2,
        )
        for path, source in _IN_KERAS_2.items()
    ),
    *(
        Row(f"tensorflow.{path}", (source,), when=FOR_OLD_CODE, era=TF_2)
        for path, source in _OUTSIDE_KERAS.items()
    ),
    *(
        Row(f"tensorflow.{path}", (source,), when=FOR_OLD_CODE, option=V1, needs=needs)
        for table, needs in ((_FOR_TPUS, ()), (_FOR_LITE, ("tf_keras",)))
        for path, source in table.items()
    ),
    *(_gone(f"data.experimental.{name}") for name in _DATA_OPTIONS),
    *(_gone(f"estimator.{name}")._replace(option=KERAS_2) for name in _BOOSTED_TREES),
    *(_gone(f"raw_ops.{name}") for name in _TPU_DEBUGGING),
    _gone("lite.experimental.get_potentially_supported_ops")._replace(era=TF_1),
]

SIGNS = {
    **{f"tensorflow.keras.{name}": KERAS_2 for name in _ONLY_IN_KERAS_2},
    **{f"tensorflow.keras.{name}": V1 for name in _ONLY_IN_ITS_VERSION_1},
}

# Under `v1` or Keras 2, other modules go by these paths. They lack the names too.
MODULES = {row.path.rpartition(".")[0] for row in ROWS if not row.path.endswith(".*")}
MODULES |= {"tensorflow.keras", "tensorflow.keras.mixed_precision"}
