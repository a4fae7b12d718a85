"""It has a way for TensorFlow 1 beside each way for TensorFlow 2."""

import importlib.util
import sys

import numpy as np
import tensorflow as tf

try:
    from tensorflow.contrib import slim
except ImportError:
    slim = None
try:
    from scipy.misc import imresize
except ImportError:
    imresize = None

IS_OLD = tf.__version__.startswith("1.")


def total_in_a_session():
    x = tf.placeholder(tf.float32)
    return tf.Session().run(x + 1, {x: 1})


def initializer():
    if hasattr(tf, "contrib"):
        return tf.contrib.layers.xavier_initializer()
    return tf.keras.initializers.GlorotUniform()


def main():
    try:
        total = total_in_a_session()
    except AttributeError:
        total = "eager"
    try:
        config = tf.ConfigProto()
    except Exception as error:
        config = type(error)
    if IS_OLD:
        tf.enable_eager_execution()
    if "--verbose" in sys.argv:
        tf.logging.set_verbosity(tf.logging.INFO)
    print(total, config, slim, imresize, initializer()((2, 2)).shape)
    print([hasattr(tf, name) for name in ("logging", "Session", "app")], "gfile" in dir(tf))
    print(getattr(np, "asscalar", None) is None, importlib.util.find_spec("tensorflow.contrib"))
