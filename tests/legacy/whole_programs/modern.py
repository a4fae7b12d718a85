"""Runs on TensorFlow 2 as it is, and must do the same under `run`."""

import json

import keras
import numpy as np
import tensorflow as tf

seen = [hasattr(tf, "logging"), hasattr(tf, "Session"), getattr(np, "float", None) is None]
try:
    from tensorflow.examples.tutorials.mnist import input_data  # noqa: F401
except ImportError:
    seen.append("no tutorial")
try:
    config = tf.ConfigProto()
except AttributeError:
    seen.append("no ConfigProto")
if tf.__version__.startswith("1."):
    tf.enable_eager_execution()


def never_called():
    return tf.Session()


class Board(keras.callbacks.TensorBoard):
    def on_epoch_end(self, epoch, logs=None):
        if not hasattr(self, "writer"):
            self.writer = tf.summary.create_file_writer(self.log_dir + "/own")
        with self.writer.as_default():
            tf.summary.scalar("mean", np.ones(1).item(), epoch)
        seen.append(json.dumps({key: repr(value) for key, value in logs.items()}))
        super().on_epoch_end(epoch, logs)

    def on_batch_end(self, batch, logs=None):
        seen.append("Keras does not call this")


keras.utils.set_random_seed(0)
model = keras.Sequential([keras.Input((1,)), keras.layers.Dense(1)])
model.compile("sgd", "mse", metrics=["mae"])
model.fit(np.ones((2, 1)), np.ones((2, 1)), epochs=2, callbacks=[Board("run")], verbose=0)
print(seen, tf.executing_eagerly(), keras.__version__, type(model.history.history["loss"][0]))
