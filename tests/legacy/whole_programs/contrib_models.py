import tensorflow as tf
import tensorflow.contrib.slim as slim
from tensorflow.contrib import rnn
from tensorflow.contrib.framework import arg_scope
from tensorflow.examples.tutorials.mnist import input_data
from tensorflow.python.ops import array_ops, control_flow_ops
from tensorflow.python.util.nest import is_sequence


def network(images):
    layers = tf.contrib.layers
    with arg_scope([slim.conv2d], stride=7):
        features = slim.conv2d(tf.reshape(images, [-1, 28, 28, 1]), 2, 3)
    features = layers.batch_norm(features, updates_collections=None)
    cell = rnn.MultiRNNCell([rnn.BasicLSTMCell(3), tf.nn.rnn_cell.GRUCell(3)])
    outputs, _ = tf.nn.dynamic_rnn(cell, tf.reshape(features, [-1, 4, 8]), dtype=tf.float32)
    hidden = layers.fully_connected(
        outputs[:, -1], 4, weights_initializer=layers.xavier_initializer()
    )
    return tf.layers.dense(tf.nn.dropout(hidden, keep_prob=0.9), 10)


def main():
    mnist = input_data.read_data_sets("data", one_hot=True, validation_size=2)
    images, labels = tf.placeholder(tf.float32, [None, 784]), tf.placeholder(tf.float32, [None, 10])
    loss = tf.losses.softmax_cross_entropy(labels, network(images))
    assert type(loss) is tf.Tensor
    step = tf.contrib.framework.get_or_create_global_step()
    train = tf.train.AdamOptimizer().minimize(loss, step)
    tf.summary.scalar("loss", loss)
    for variable in slim.get_variables_by_name("weights") + tf.trainable_variables("dense/kernel"):
        tf.summary.histogram(variable.op.name, variable)
    with tf.Session() as session, tf.summary.FileWriter("run", session.graph) as writer:
        session.run(tf.global_variables_initializer())
        for _ in range(3):
            feed = dict(zip((images, labels), mnist.train.next_batch(3)))
            session.run(train, feed)  # In one run with it, a histogram would race with the update.
            writer.add_summary(session.run(tf.summary.merge_all(), feed), step.eval())
    assert mnist.train.epochs_completed == 2 and mnist.test.images.max() == 1


def check_other_names():
    import numpy as np
    from PIL import Image

    batch = tf.placeholder(tf.float32, [None, 2, 2, 1])
    larger = tf.nn.conv2d_transpose(batch, tf.ones([3, 3, 1, 1]), [5, 4, 4, 1], [1, 2, 2, 1])
    assert larger.shape.as_list() == [5, 4, 4, 1]
    assert is_sequence([1]) and not is_sequence("1") and Image.ANTIALIAS == Image.LANCZOS
    pair = control_flow_ops.cond(tf.constant(False), lambda: 0, lambda: array_ops.stack([1, 2]))
    assert tf.Session().run(pair).tolist() == [1, 2]
    assert tf.Session().run(pair, {pair: [3, np.array([4])]}).tolist() == [3, 4]
    squared = tf.contrib.losses.mean_squared_error(tf.constant([3.0]), tf.constant([1.0]))
    assert tf.Session().run(squared + tf.contrib.distributions.Normal(1.0, 2.0).mean()) == 5


def check_text():
    import contrib_for_text

    contrib_for_text.check()


main()
check_other_names()
check_text()
