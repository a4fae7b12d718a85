"""Trains three kinds of Estimator. Then each predicts from its own folder, or from a given one."""

import json
import sys

import numpy as np
import tensorflow as tf
from tensorflow.compat.v1.data.experimental import StatsAggregator
from tensorflow.estimator import BoostedTreesClassifier
from tensorflow.python.estimator.model_fn import EstimatorSpec

POINTS = np.random.randn(16, 3).astype("float32")
CLASSES = (POINTS[:, 0] > POINTS[:, 1]).astype("int32")
SETTINGS = {"save_summary_steps": 2, "log_step_count_steps": None}


class Trees(BoostedTreesClassifier):
    """Its kernels are gone, and it must not stop a program that never makes one."""


def data(params):
    features = {"point": POINTS, "sign": (POINTS[:, 2] > 0).astype("int64")}
    return tf.data.Dataset.from_tensor_slices((features, CLASSES)).batch(4, drop_remainder=True)


def model(features, labels, mode, params):
    is_training = mode == tf.estimator.ModeKeys.TRAIN
    hidden = tf.layers.dense(features["point"], 4, tf.nn.tanh)
    logits = tf.layers.dense(tf.layers.batch_normalization(hidden, training=is_training), 2)
    if mode == tf.estimator.ModeKeys.PREDICT:
        return EstimatorSpec(mode, predictions={"logits": logits})
    tf.summary.histogram("hidden", hidden)
    loss = tf.losses.sparse_softmax_cross_entropy(labels, logits)
    with tf.control_dependencies(tf.get_collection(tf.GraphKeys.UPDATE_OPS)):
        step = tf.train.MomentumOptimizer(0.1, 0.9).minimize(loss, tf.train.get_global_step())
    metrics = {"accuracy": tf.metrics.accuracy(labels, tf.argmax(logits, 1))}
    return EstimatorSpec(mode, loss=loss, train_op=step, eval_metric_ops=metrics)


def tpu_model(features, labels, mode, params):
    spec = model(features, labels, mode, params)
    return tf.contrib.tpu.TPUEstimatorSpec(mode, spec.predictions, spec.loss, spec.train_op)


def estimators(folder):
    config = tf.estimator.RunConfig(**SETTINGS)
    yield tf.estimator.Estimator(model, folder + "/custom", config)
    sign = tf.feature_column.categorical_column_with_identity("sign", 2)
    yield tf.contrib.tpu.TPUEstimator(
        tpu_model,
        config=tf.contrib.tpu.RunConfig(model_dir=folder + "/tpu", save_summary_steps=2),
        use_tpu=False,
        embedding_config_spec=tf.estimator.tpu.experimental.EmbeddingConfigSpec(
            [tf.tpu.experimental.embedding_column(sign, 2)],
            tf.tpu.experimental.AdagradParameters(0.1),
        ),
        **{use + "_batch_size": 4 for use in ("train", "eval", "predict")},
    )
    columns = [tf.feature_column.numeric_column("point", 3)]
    columns.append(tf.feature_column.embedding_column(sign, 2))
    yield tf.estimator.DNNClassifier([4], columns, folder + "/canned", config=config)


results = [each.train(data).evaluate(data) for each in estimators(".")]
predictions = [
    [row["logits"].tolist() for row in each.predict(data)]
    for each in estimators(sys.argv[1] if sys.argv[1:] else ".")
]
metrics = [{name: float(value) for name, value in result.items()} for result in results]
print("RESULT", json.dumps({"metrics": metrics, "predictions": predictions}))

assert not any(isinstance(each, BoostedTreesClassifier) for each in estimators("."))
if not tf.__version__.startswith(("1.", "2.15.")):
    for gone in Trees, StatsAggregator:
        with np.testing.assert_raises_regex(NotImplementedError, "is gone.*run --tf"):
            gone()
