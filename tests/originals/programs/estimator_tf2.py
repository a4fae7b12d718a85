"""A canned Estimator of TensorFlow 2, whose defaults are not those of TensorFlow 1's."""

import json

import numpy as np
import tensorflow as tf

POINTS = np.random.randn(16, 3).astype("float32")


def data():
    labels = (POINTS[:, 0] > POINTS[:, 1]).astype("int32")
    return tf.data.Dataset.from_tensor_slices(({"point": POINTS}, labels)).batch(4)


columns = [tf.feature_column.numeric_column("point", 3)]
linear = tf.estimator.LinearClassifier(columns, "linear")
for _ in range(2):  # The second call goes on with the next batch.
    linear.train(data, [tf.data.experimental.CheckpointInputPipelineHook(linear)], steps=2)
metrics = linear.evaluate(data)
result = {name: float(value) for name, value in metrics.items()}
print("RESULT", json.dumps({"metrics": result, "is eager": tf.executing_eagerly()}))
