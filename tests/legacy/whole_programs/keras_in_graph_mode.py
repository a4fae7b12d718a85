import numpy as np
import tensorflow as tf
from keras import backend as K
from keras.backend.tensorflow_backend import set_session
from keras.callbacks import ReduceLROnPlateau, TensorBoard
from keras.constraints import maxnorm
from keras.engine.topology import Layer
from keras.layers.advanced_activations import LeakyReLU
from keras.layers.core import Dense, Lambda
from keras.models import Input, Model, Sequential
from keras.optimizers import SGD
from keras.utils import np_utils
from keras.utils.multi_gpu_utils import multi_gpu_model

# Otherwise Keras may update a weight before backpropagation has read it, even on 1.15.
tf.enable_resource_variables()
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
# The decay is small, because Keras 2.2 may count a step before or after it reads the rate.
model.compile(SGD(lr=0.25, decay=1e-6), "categorical_crossentropy", ["accuracy"])
assert K.get_value(model.optimizer.lr) == 0.25 and K.image_dim_ordering() == "tf"
callbacks = [TensorBoard("run"), ReduceLROnPlateau("loss")]
validation = {"validation_data": batches(), "validation_steps": 1}
history = model.fit_generator(batches(), 2, 2, verbose=0, callbacks=callbacks, **validation)
assert len(history.history["acc"]) == 2

assert maxnorm(3).max_value == 3

# An agent's own training step.
bias = K.variable(1.0)
target = K.placeholder(())
updates = SGD(lr=0.25).get_updates([bias], [], K.square(bias - target))
assert K.function([target], [], updates=updates)([3.0]) == [] and K.get_value(bias) == 2
states = K.placeholder((None, 2))
total = K.function([states, target], [K.sum(states) + target])
assert total([[np.ones(2)] * 3, 1]) == [7] and total([[np.ones(2)], 1]) == [3]


def summed(outputs):
    """A detector's loss, which is the output of its model."""
    _, total = K.control_flow_ops.while_loop(
        lambda i, _: i < 3, lambda i, total: (i + 1, total + K.sum(outputs)), [0, 0.0]
    )
    return total


inputs = Input((2,))
detector = Model(inputs, Lambda(summed, output_shape=(1,))(model(inputs)))
detector.compile(SGD(), lambda _, loss: loss)
assert np.isclose(detector.train_on_batch(np.eye(2), np.zeros(2)), 6)

try:
    multi_gpu_model(model, gpus=2)
except ValueError as error:
    print(error)
