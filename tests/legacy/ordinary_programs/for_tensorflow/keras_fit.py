"""Keras's `fit`, with callbacks that look a little like those for Keras 2.2."""

import types

import numpy as np
import tensorflow as tf


class Board(tf.keras.callbacks.TensorBoard):
    def __init__(self, log_dir, extra):
        super().__init__(log_dir, profile_batch=0, write_graph=False)
        self.extra = extra

    def on_epoch_end(self, epoch, logs=None):
        super().on_epoch_end(epoch, logs)
        with self.extra.writer.as_default():
            tf.summary.scalar("extra", 1.0, step=epoch)
        self.extra.writer.flush()
        if tf.__version__.startswith("1."):
            self.writer.flush()

    def log_by_hand(self, logs):
        self._write_logs(logs, 0)

    def on_batch_end(self, batch, logs=None):
        print("on_batch_end", batch)


class LazyBoard(tf.keras.callbacks.TensorBoard):
    def on_epoch_end(self, epoch, logs=None):
        if not hasattr(self, "writer"):
            self.writer = tf.summary.create_file_writer(self.log_dir + "/own")
        with self.writer.as_default():
            tf.summary.scalar("mean", np.ones(1).item(), epoch)
        self.writer.flush()
        print({key: repr(value) for key, value in logs.items()})
        super().on_epoch_end(epoch, logs)


def main():
    layer = tf.keras.layers.Dense(1, kernel_initializer="ones")
    model = tf.keras.Sequential([tf.keras.Input((1,)), layer])
    model.compile("sgd", "mse", metrics=["mae"])
    extra = types.SimpleNamespace(writer=tf.summary.create_file_writer("fit/extra"))
    callbacks = [Board("fit", extra), LazyBoard("lazy", profile_batch=0, write_graph=False)]
    x, y = np.ones((2, 1)), np.zeros((2, 1))
    history = model.fit(x, y, epochs=2, callbacks=callbacks, verbose=0).history
    print(history, type(history["loss"][0]), model.predict(x, verbose=0), type(model).__module__)
