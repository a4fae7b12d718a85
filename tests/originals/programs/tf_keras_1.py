"""A `tf.keras` program of TensorFlow 1. Given a folder, it restores the checkpoint in that."""

import json
import os
import sys

import numpy as np
import tensorflow as tf
from tensorflow.keras import layers

random = np.random.RandomState(0)
x = random.randn(8, 3, 2).astype("float32")
y = random.randint(2, size=8)

cells = [layers.SimpleRNNCell(2), layers.GRUCell(2)]
model = tf.keras.Sequential(
    [
        layers.LSTM(2, return_sequences=True, unroll=True, input_shape=(3, 2)),
        layers.RNN(cells, unroll=True),
        layers.Dense(1, activation="sigmoid"),
    ]
)
saver = tf.compat.v1.train.Saver(model.weights)
session = tf.compat.v1.keras.backend.get_session()
if sys.argv[1:]:
    saver.restore(session, os.path.join(sys.argv[1], "model"))
    # Keras 2 has written checkpoints with the cell in each name, and those must load too.
    kernel = model.weights[0]
    tf.compat.v1.train.Saver({"lstm/lstm_cell/kernel": kernel}).save(session, "./longer")
    session.run(kernel.assign(kernel * 0))
    tf.compat.v1.train.Saver([kernel]).restore(session, "./longer")
else:
    saver.save(session, "./model")
result = {"names": [each.name for each in model.weights], "outputs": model.predict(x).tolist()}

model.compile(tf.keras.optimizers.SGD(lr=0.1), "binary_crossentropy", metrics=["accuracy"])
history = model.fit(x, y, epochs=3, shuffle=False, verbose=0).history
result["history"] = [list(map(float, values)) for values in (history["loss"], history["acc"])]
print("RESULT", json.dumps(result))
