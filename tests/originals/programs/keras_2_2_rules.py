"""Small things that Keras 2.2 did, and that a later Keras does otherwise or refuses."""

import functools
import importlib
import importlib.util
import json
import os
import pickle
import pickletools
import sys

import h5py
import keras
import numpy as np
import tensorflow as tf
from keras import backend as K
from keras.layers.core import Activation, Dense

IS_TF1 = tf.__version__.startswith("1.")
ONE = np.ones((1, 1))
cases = []
case = cases.append


def line(**options):
    return keras.Sequential([Dense(1, input_shape=(1,), **options)])


def first_step(optimizer):
    model = line(kernel_initializer="zeros")
    model.compile(optimizer, "mse")
    model.train_on_batch(ONE, ONE)
    return model.get_weights()[0]


@case
def layer_names():
    return [Dense(1).name for _ in range(2)]


@case
def default_rates():
    optimizers = [keras.optimizers.get(name) for name in ("adam", "adamax", "nadam")]
    rates = [K.get_value(optimizer.lr) for optimizer in optimizers]
    return [*rates, first_step("adadelta").item(), first_step("adagrad").item()]


@case
def clipnorm():
    return first_step(keras.optimizers.SGD(lr=1.0, clipnorm=1.0))


@case
def zero_sample_weights():
    model = line(kernel_initializer="ones")
    model.compile("sgd", "mse")
    return model.test_on_batch(np.ones((4, 1)), np.zeros(4), sample_weight=np.array([1.0, 0, 0, 0]))


@case
def activity_regularizer():
    model = line(kernel_initializer="ones", activity_regularizer=keras.regularizers.l2(1.0))
    model.compile("sgd", "mse")
    return model.test_on_batch(np.ones((4, 1)), np.ones(4))


@case
def first_moving_averages():
    model = keras.Sequential([keras.layers.BatchNormalization(input_shape=(1,))])
    model.compile("sgd", "mse")
    model.train_on_batch(np.array([[2.0], [6.0]]), np.zeros(2))
    return model.get_weights()[2:]


@case
def seeded_by_numpy():
    np.random.seed(3)
    return line().get_weights()[0]


@case
def saturated_crossentropy():
    model = keras.Sequential([Activation("softmax", input_shape=(2,))])
    model.compile("sgd", "categorical_crossentropy")
    return model.test_on_batch(np.array([[100.0, 0]]), np.array([[0, 1]]))


@case
def declared_shape():
    class Pick(keras.engine.Layer):
        def call(self, inputs):
            return tf.boolean_mask(inputs, tf.random_uniform([4]) < 2, axis=1)

        def compute_output_shape(self, shape):
            return (None, 4)

    return K.int_shape(Pick()(keras.Input((4,))))


@case
def predicted_classes():
    return line(kernel_initializer="ones").predict_classes(np.array([[0.0], [1.0]]))


@case
def ragged_data_set():
    reviews = np.array([[1, 2], [3]], dtype=object)
    np.savez("imdb.npz", x_train=reviews, y_train=[0, 1], x_test=reviews, y_test=[0, 1])
    if IS_TF1:  # The reference's numpy is already too new for this data set.
        np.load = functools.partial(np.load, allow_pickle=True)
    keras.datasets.imdb.get_file = lambda *args, **keywords: "imdb.npz"
    return keras.datasets.imdb.load_data()[0][0]


@case
def cudnn_ops():
    """Only a GPU can run them."""
    layers = keras.layers.CuDNNGRU(2), keras.layers.CuDNNLSTM(2)
    outputs = [layer(keras.Input((3, 1))) for layer in layers]
    ops = [op for op in tf.get_default_graph().get_operations() if op.type == "CudnnRNN"]
    gradients = K.gradients(K.sum(outputs), [layer.kernel for layer in layers])
    names = ("rnn_mode", "input_mode", "direction", "dropout", "is_training")
    attributes = [str(op.get_attr(name)) for op in ops for name in names]
    return [*attributes, *(str(tensor.shape.as_list()) for tensor in outputs + gradients)]


@case
def spellings_of_import():
    modules = [
        importlib.import_module("keras.layers.core"),
        __import__("keras.layers.core").layers.core,
        importlib.import_module(".core", "keras.layers"),
    ]
    assert all(module.Dense is Dense for module in modules)
    assert importlib.util.find_spec("keras.utils.test_utils") is not None
    assert importlib.util.find_spec("keras.saving") is None
    return keras.__version__


@case
def pickled_model():
    data = pickle.dumps(line(kernel_initializer="ones"), protocol=2)
    first_class = next(text for op, text, _ in pickletools.genops(data) if op.name == "GLOBAL")
    return [first_class, str(pickle.loads(data).predict(ONE).item())]


@case
def form_of_saved_names():
    line(name="only").save_weights("line.h5")
    with h5py.File("line.h5", "r") as file:
        return file.attrs["layer_names"].dtype.str


@case
def beside_tensorflows_keras():
    from tensorflow.keras.layers import Dense as OtherDense

    def halve(inputs):
        if IS_TF1:  # The reference's tf.layers is already too new for Keras's tensors.
            return inputs / 2
        return tf.layers.dense(inputs, 1, kernel_initializer=tf.constant_initializer(0.5))

    inputs = keras.Input((1,))
    outputs = halve(inputs + 1) + keras.layers.Lambda(halve)(
        line(kernel_initializer="ones")(inputs)
    )
    K.get_session().run(tf.global_variables_initializer())
    tf.keras.backend.set_session(K.get_session())
    other = tf.keras.Sequential([OtherDense(1, kernel_initializer="ones", input_shape=(1,))])
    assert not issubclass(OtherDense, keras.layers.Layer)
    return [K.get_session().run(outputs, {inputs: ONE}), other.predict(2 * ONE)]


result = {}
for each in cases:
    K.clear_session()
    result[each.__name__] = np.array(each()).tolist()
print("RESULT", json.dumps(result))
assert "KERAS_BACKEND" not in os.environ

if not IS_TF1:
    from keras.utils.conv_utils import normalize_data_format  # It was there up to Keras 2.2.0.

    assert normalize_data_format(None) == "channels_last"
    tf.keras.Sequential([tf.keras.layers.Dense(1, input_shape=(1,))]).save_weights("later.h5")
    line().load_weights("later.h5", by_name=True)
    line().load_weights("line.h5", by_name=True)
    config = keras.layers.Lambda(lambda x: x).get_config()
    config["function"] = (config["function"][0][:16], None, None)
    with np.testing.assert_raises_regex(ValueError, "another Python's bytecode"):
        keras.layers.Lambda.from_config(config)
    try:
        keras.optimizers.Adam(learning_rate=0.1)
    except TypeError as error:
        sys.last_value = error  # As if the program had died of it.
