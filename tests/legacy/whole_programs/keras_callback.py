"""The ways in which programs relied on Keras 2.2's callback. None of them needs graph mode."""

import keras
import numpy as np
import tensorflow as tf
from keras.callbacks import Callback, LambdaCallback, TensorBoard

x, y = np.eye(5, 3), np.array([0.0, 1, 0, 1, 1])
inputs = keras.Input((3,), name="x")
model = keras.Model(inputs, keras.layers.Dense(1, activation="sigmoid", name="out")(inputs))
model.compile("sgd", "binary_crossentropy", metrics=["accuracy"])


def fit(*callbacks):
    data = {"validation_data": (x, y), "batch_size": 2, "epochs": 2, "verbose": 0}
    return model.fit(x, y, callbacks=list(callbacks), **data).history


def point(tag, value):
    return tf.Summary(value=[tf.Summary.Value(tag=tag, simple_value=value)])


by_hand = TensorBoard("by_hand", batch_size=4)
by_hand.set_model(model)
by_hand._write_logs({"reward": 2.0, "size": 4}, 5)
by_hand.writer.add_summary(point("direct", 1), 6)
by_hand.writer.close()


class OwnWriter(TensorBoard):
    def __init__(self, **keywords):
        super().__init__(**keywords)
        self.step, self.writer = 10, tf.summary.FileWriter(self.log_dir)

    def set_model(self, model):
        pass

    def on_epoch_end(self, epoch, logs=None):
        self._write_logs({"loss": logs["loss"]}, self.step + epoch)


class EachBatch(TensorBoard):
    seen = 0

    def on_batch_end(self, batch, logs=None):
        self.seen += logs["size"]
        self.writer.add_summary(point("batch_loss", logs["loss"].item()), self.seen)
        super().on_batch_end(batch, logs)

    def on_epoch_end(self, epoch, logs=None):
        logs.update(error=1 - logs["val_acc"])
        super().on_epoch_end(epoch, logs)


class MeanPrecision(Callback):
    def on_epoch_end(self, epoch, logs=None):
        logs["mAP"] = logs["loss"].item()


numbers = LambdaCallback(on_epoch_end=lambda epoch, logs: logs["loss"].item())
fit(numbers, OwnWriter(log_dir="own_writer"))
assert "error" in fit(EachBatch("each_batch", write_graph=False))
fit(
    MeanPrecision(), TensorBoard("old_arguments", batch_size=2, histogram_freq=1, write_grads=False)
)
fit(TensorBoard("by_samples", 0, 2, write_graph=False, update_freq=4))


class Agent(TensorBoard):
    def __init__(self, **keywords):
        TensorBoard.__init__(self, **keywords)
        self.writer = make_writer(self.log_dir)

    def set_model(self, model):
        pass

    def on_epoch_end(self, epoch, logs=None):
        TensorBoard.on_epoch_end(self, epoch + 20, {"loss": logs["loss"]})


class TrainAndValidation(TensorBoard):
    def set_model(self, model):
        self.validation_writer = tf.summary.FileWriter("validation")
        super().set_model(model)

    def on_epoch_end(self, epoch, logs=None):
        self.validation_writer.add_summary(point("loss", logs["val_loss"].item()), epoch)
        self.validation_writer.flush()
        super().on_epoch_end(epoch, {"loss": logs["loss"]})


def make_writer(folder):
    return tf.summary.FileWriter(folder)


fit(Agent(log_dir="agent"), TrainAndValidation("training", write_graph=False))

asked = TensorBoard("asked", write_graph=False)
asked.set_model(model)
asked.writer.add_summary(point("direct", 1), 7)
asked.writer.close()
