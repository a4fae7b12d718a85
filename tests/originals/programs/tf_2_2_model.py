"""A program of TensorFlow 2.2, with each way to name an optimizer."""

import json

import h5py
import numpy as np
import tensorflow as tf
from tensorflow.keras import __version__, layers
from tensorflow.keras.optimizers import Adam, Optimizer
from tensorflow.keras.wrappers.scikit_learn import KerasClassifier

random = np.random.RandomState(0)
x = random.randn(16, 3, 2).astype("float32")
y = random.randint(2, size=16)


class SignDescent(Optimizer):
    def __init__(self):
        super().__init__("SignDescent")
        self._set_hyper("learning_rate", 0.01)

    def _resource_apply_dense(self, grad, var):
        return var.assign_sub(self._decayed_lr(var.dtype) * tf.sign(grad))

    def get_config(self):
        return {}


def with_weights(model):
    model.set_weights([random.uniform(0.1, 0.5, each.shape) for each in model.get_weights()])
    return model


inputs = layers.Input((3, 2))
features = layers.BatchNormalization()(layers.LSTM(2, unroll=True)(inputs))
features = tf.concat([features, tf.reduce_mean(inputs, axis=1)], axis=1)
model = with_weights(tf.keras.Model(inputs, layers.Dense(2, activation="softmax")(features)))
model.compile(Adam(lr=0.05, decay=0.1), "sparse_categorical_crossentropy", metrics=["accuracy"])
best = tf.keras.callbacks.ModelCheckpoint("best.hdf5", monitor="accuracy", save_best_only=True)
history = model.fit(x, y, 8, epochs=3, shuffle=False, workers=1, verbose=0, callbacks=[best])
with tf.summary.create_file_writer("log").as_default():
    for epoch, loss in enumerate(history.history["loss"]):
        tf.summary.scalar("loss", loss, epoch)
result = {"history": history.history, "version": __version__[:2]}
result["reloaded"] = tf.keras.models.load_model("best.hdf5")(x).numpy().tolist()

optimizers = {
    "tf.keras": tf.keras.optimizers.SGD(lr=0.1, momentum=0.9),
    "tf": tf.optimizers.RMSprop(lr=0.1, momentum=0.5),
    "string": "adam",
    "subclass": SignDescent(),
}
for name, optimizer in optimizers.items():
    line = with_weights(tf.keras.Sequential([layers.Dense(1, input_shape=(2,))]))
    line.compile(optimizer, "mse", run_eagerly=True)
    result[name] = [line.train_on_batch(x[:, 0], y) for _ in range(3)]
    result[f"{name}'s settings"] = sorted(line.optimizer.get_config().keys() & {"decay", "use_ema"})
result["classes"] = line.predict_classes(x[:, 0]).tolist()

line.compile("sgd", "mse", metrics=["mae"])
if not tf.__version__.startswith("2.2."):  # It was gone by then. It must not harm the model.
    tf.keras.experimental.export_saved_model(line, "exported")
result["after export"] = line.train_on_batch(x[:, 0], y)


def build(rate):
    cell = tf.keras.experimental.PeepholeLSTMCell(1)
    net = with_weights(tf.keras.Sequential([layers.RNN(cell, unroll=True, input_shape=(3, 2))]))
    scaled = tf.keras.mixed_precision.experimental.LossScaleOptimizer(Adam(rate), 8)
    net.compile(scaled, "mse", metrics=["accuracy"], run_eagerly=True)
    return net


classifier = KerasClassifier(build, rate=0.1, epochs=2, shuffle=False, verbose=0)
names = np.array(["no", "yes"])[y]
classifier.fit(x, names)
result["wrapped"] = [classifier.score(x, names), classifier.predict_proba(x).tolist()]
with h5py.File("points.h5", "w") as file:
    file["x"] = x[:, 0]
result["from a file"] = line.predict(tf.keras.utils.HDF5Matrix("points.h5", "x", 2, 5)).tolist()
print("RESULT", json.dumps(result))
