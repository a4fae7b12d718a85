"""The public names of TensorFlow 1.15 that `tf.compat.v1` or `tf.compat.v2` has dropped since."""

from ..engine.rows import FOR_OLD_CODE, NEVER, Row
from . import KERAS_2, NEEDS_1_15, SHIMS, TF_2, V1

_KERAS = f"{SHIMS}.keras_2"
_POLICY = f"{_KERAS}:private_code().mixed_precision.policy"
_SCHEDULES = f"{_KERAS}:private_code().optimizers.schedules.learning_rate_schedule"

_IN_KERAS_2 = {
    "experimental.LinearCosineDecay": f"{_SCHEDULES}.LinearCosineDecay",
    "experimental.NoisyLinearCosineDecay": f"{_SCHEDULES}.NoisyLinearCosineDecay",
    "mixed_precision.experimental.Policy": f"{_POLICY}.Policy",
    "mixed_precision.experimental.global_policy": f"{_POLICY}.global_policy",
    "mixed_precision.experimental.set_policy": f"{_POLICY}.set_global_policy",
    "utils.multi_gpu_model": f"{_KERAS}:multi_gpu_model",
}
_LOSS_SCALING = """
    DynamicLossScale FixedLossScale LossScale disable_mixed_precision_graph_rewrite
    enable_mixed_precision_graph_rewrite
""".split()

# No code for these is left. TensorFlow 2 had the first group for a while, and never the second.
_GONE_FROM_BOTH = {
    "config": "experimental_list_devices",
    "data.experimental": """
        CheckpointInputPipelineHook MapVectorizationOptions StatsAggregator StatsOptions
        bytes_produced_stats latency_stats
    """,
    "estimator": "BoostedTreesClassifier BoostedTreesEstimator BoostedTreesRegressor",
    "keras": "wrappers",
    "keras.experimental": """
        PeepholeLSTMCell export_saved_model load_from_saved_model
        terminate_keras_multiprocessing_pools
    """,
    "keras.mixed_precision.experimental": "LossScaleOptimizer",
    "keras.utils": "HDF5Matrix convert_all_kernels_in_model",
    "raw_ops": " ".join(
        f"{action}TPUEmbedding{optimizer}ParametersGradAccumDebug"
        for action in ("Load", "Retrieve")
        for optimizer in "ADAM Adadelta Adagrad FTRL Momentum ProximalAdagrad RMSProp".split()
    )
    + " CompareAndBitpack",
}
_GONE_FROM_VERSION_1 = {
    "lite.experimental": "get_potentially_supported_ops nn",
    "tpu.experimental": "AdagradParameters AdamParameters StochasticGradientDescentParameters",
}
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
        Row(
            f"tensorflow.train.experimental.{name}",
            (f"tensorflow:compat.v1.train.experimental.{name}",),
            when=FOR_OLD_CODE,
            era=TF_2,
        )
        for name in _LOSS_SCALING
    ),
    *(
        Row(f"tensorflow.{module}.{name}", when=NEVER, advice=NEEDS_1_15, era=era)
        for table, era in ((_GONE_FROM_BOTH, TF_2), (_GONE_FROM_VERSION_1, None))
        for module, names in table.items()
        for name in names.split()
    ),
]

SIGNS = {
    **{f"tensorflow.keras.{name}": KERAS_2 for name in _ONLY_IN_KERAS_2},
    **{f"tensorflow.keras.{name}": V1 for name in _ONLY_IN_ITS_VERSION_1},
}

# Under `v1` or Keras 2, other modules go by these paths. They lack the names too.
MODULES = {row.path.rpartition(".")[0] for row in ROWS} | {"tensorflow.keras.mixed_precision"}
