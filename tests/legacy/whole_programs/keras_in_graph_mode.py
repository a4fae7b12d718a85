import numpy as np
import tensorflow as tf
from keras import backend as K
from keras.backend.tensorflow_backend import set_session
from keras.callbacks import TensorBoard
from keras.engine.topology import Layer
from keras.layers.advanced_activations import LeakyReLU
from keras.layers.core import Dense
from keras.models import Sequential
from keras.optimizers import SGD
from keras.utils import np_utils

config = tf.ConfigProto()
config.gpu_options.allow_growth = True
set_session(tf.Session(config=config))


class Double(Layer):
    def call(self, inputs):
        return 2 * inputs


def batches():
    while True:
        yield np.eye(2), np_utils.to_categorical([0, 1])


model = Sequential([Dense(2, input_dim=2), LeakyReLU(), Double(), Dense(2, activation="softmax")])
model.compile(SGD(lr=0.25, decay=0.1), "categorical_crossentropy", ["accuracy"])
assert K.get_value(model.optimizer.lr) == 0.25 and K.image_dim_ordering() == "tf"
history = model.fit_generator(batches(), 2, epochs=2, callbacks=[TensorBoard("run")], verbose=0)
assert len(history.history["acc"]) == 2
