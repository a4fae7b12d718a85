import tensorflow.compat.v1 as tf
import timing
from contrib_model import UNITS, training_step

tf.disable_v2_behavior()


def normalised(values, name):
    scale = tf.get_variable(f"{name}/scale", [UNITS], initializer=tf.ones_initializer())
    shift = tf.get_variable(f"{name}/shift", [UNITS], initializer=tf.zeros_initializer())
    mean, variance = tf.nn.moments(values, [1], keep_dims=True)
    return tf.nn.batch_normalization(values, mean, variance, shift, scale, 1e-12)


class NormalisedLSTM(tf.nn.rnn_cell.RNNCell):
    state_size = (UNITS, UNITS)
    output_size = UNITS

    def call(self, inputs, state):
        memory, last = state
        joined = tf.concat([inputs, last], 1)
        parts = tf.split(joined @ tf.get_variable("kernel", [joined.shape[1], 4 * UNITS]), 4, 1)
        admit, news, keep, show = map(normalised, parts, ["admit", "news", "keep", "show"])
        memory = memory * tf.sigmoid(keep + 1) + tf.sigmoid(admit) * tf.tanh(news)
        memory = normalised(memory, "memory")
        output = tf.tanh(memory) * tf.sigmoid(show)
        return output, (memory, output)


def sequence_loss(logits, targets, weights):
    return tf.losses.sparse_softmax_cross_entropy(targets, logits, weights)


timing.report(training_step(tf, NormalisedLSTM(), sequence_loss))
