"""`tf.estimator`, the parts of `tf.contrib` that went with it, and tensorflow-addons."""

from typing import Tuple

from ..engine.rows import FOR_OLD_CODE, NEVER, Row
from . import KERAS_2, NEEDS_1_15, SHIMS, TF_2, V1

_CODE = "tensorflow_estimator.python.estimator"
_API_1 = f"{_CODE}.api._v1.estimator"
_TPU = "tensorflow.python.tpu"
_RESOLVERS = "tensorflow.python.distribute.cluster_resolver"

_APIS = {
    "estimator": f"{SHIMS}.lost_packages:estimator_api()",
    "compat.v1.estimator": _API_1,
    "compat.v2.estimator": f"{_CODE}.api._v2.estimator",
    "python.estimator.*": _CODE,
    "python.estimator.keras": f"{_CODE}.keras_lib",
    **{
        f"python.estimator.{package}.*": f"{_CODE}.{package}"
        for package in ("canned", "export", "inputs", "inputs.queues")
    },
}
_FOR_GRAPHS = {
    "estimator.inputs": [f"{_API_1}.inputs"],
    "estimator.tpu": [f"{_API_1}.tpu"],
    "contrib.cluster_resolver.*": ["tensorflow:distribute.cluster_resolver", _RESOLVERS],
    "contrib.estimator.*": [f"{_API_1}.experimental"],
    "contrib.estimator.SavedModelEstimator": [
        f"{_CODE}.canned.saved_model_estimator:SavedModelEstimator"
    ],
    "contrib.estimator.add_metrics": [f"{_API_1}:add_metrics"],
    "contrib.estimator.build_supervised_input_receiver_fn_from_input_fn": [
        f"{_CODE}.export.export:build_supervised_input_receiver_fn_from_input_fn"
    ],
    "contrib.estimator.python.estimator.early_stopping": [f"{_CODE}.early_stopping"],
    "contrib.estimator.read_eval_metrics": [f"{_CODE}.early_stopping:read_eval_metrics"],
    # The Estimator comes last, so that its error is the one shown if it has not been fetched.
    "contrib.tpu.*": [
        "tensorflow:compat.v1.tpu",
        *(f"{_TPU}.{name}" for name in ("device_assignment", "topology", "tpu_feed")),
        *(f"{_TPU}.{name}" for name in ("ops.tpu_ops", "training_loop")),
        f"{_API_1}.tpu",
    ],
    "contrib.tpu.export_estimator_savedmodel": [
        f"{_CODE}.tpu.tpu_estimator:export_estimator_savedmodel"
    ],
    "contrib.tpu.python.ops.tpu_ops": [f"{_TPU}.ops.tpu_ops"],
    "contrib.tpu.python.tpu.*": [_TPU, f"{_CODE}.tpu"],
}
_GONE = {
    "contrib.estimator": """
        DNNClassifierWithLayerAnnotations DNNRegressorWithLayerAnnotations RNNClassifier
        RNNEstimator TowerOptimizer binary_classification_head
        boosted_trees_classifier_train_in_memory boosted_trees_regressor_train_in_memory
        clip_gradients_by_norm export_all_saved_models export_saved_model_for_mode forward_features
        logistic_regression_head multi_class_head multi_head multi_label_head
        poisson_regression_head regression_head replicate_model_fn
    """,
    "contrib.tpu": "AsyncCheckpointSaverHook TPUDistributionStrategy keras_to_tpu_model profiler",
}

_ADDONS_MODULES = """
    activations callbacks image layers losses metrics optimizers options rnn seq2seq text types
    utils
""".split()


def _row(path: str, sources: Tuple[str, ...], option: str) -> Row:
    needs = () if "cluster_resolver" in path else ("tf_keras",)
    era = TF_2 if option == KERAS_2 else None
    return Row(
        f"tensorflow.{path}", sources, when=FOR_OLD_CODE, option=option, needs=needs, era=era
    )


ROWS = [
    *(_row(path, (source,), KERAS_2) for path, source in _APIS.items()),
    *(_row(path, tuple(sources), V1) for path, sources in _FOR_GRAPHS.items()),
    *(
        Row(f"tensorflow.{module}.{name}", when=NEVER, advice=NEEDS_1_15)
        for module, names in _GONE.items()
        for name in names.split()
    ),
]

# Both versions have these. Version 1 sums the loss over a batch, and version 2 takes the mean.
CANNED = tuple(f"tensorflow.estimator.{start}" for start in ("Baseline", "DNN", "Linear"))
# Version 1's canned Estimators do not take these.
FOR_VERSION_2 = (
    *("tensorflow.keras.losses.Reduction", "tensorflow.keras.optimizers", "tensorflow.optimizers"),
    *(f"tensorflow.estimator.{kind}Head" for kind in ("BinaryClass", "MultiClass", "Regression")),
)
_ONLY_IN_VERSION_1 = """
    estimator.experimental.KMeans estimator.experimental.dnn_logit_fn_builder
    estimator.experimental.linear_logit_fn_builder losses.Reduction.MEAN
    losses.Reduction.SUM_BY_NONZERO_WEIGHTS losses.Reduction.SUM_OVER_NONZERO_WEIGHTS
""".split()

SIGNS = {
    **{f"tensorflow.{name}": V1 for name in _ONLY_IN_VERSION_1},
    "tensorflow_addons": KERAS_2,
    **{f"tensorflow_addons.{name}": KERAS_2 for name in _ADDONS_MODULES},
    "tensorflow_estimator": KERAS_2,
    **{f"tensorflow_estimator.{name}": KERAS_2 for name in ("estimator", "python")},
}
