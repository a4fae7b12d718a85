"""A training loop in eager mode, with a helper left over from before it was ported."""

import tensorflow as tf


class Data:
    def batches(self):
        return tf.data.Dataset.range(6).map(lambda x: tf.cast(x, tf.float32)).batch(2)

    def freeze(self):
        with tf.Session() as session:
            return tf.graph_util.convert_variables_to_constants(session, session.graph_def, [])


def predict(x):
    return tf.Session().run(x)


def main():
    tf.random.set_seed(0)
    weight = tf.Variable(0.0)

    @tf.function
    def train(x, step):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(tf.square(weight * tf.nn.dropout(x, 0.25) - x))
        weight.assign_sub(0.01 * tape.gradient(loss, weight))
        tf.summary.scalar("loss", loss, step)

    with tf.summary.create_file_writer("loop").as_default():
        for step, x in Data().batches().enumerate():
            train(x, step)
        tf.summary.histogram("weights", [weight], step=3)
        tf.summary.flush()
    print(weight.numpy(), tf.executing_eagerly(), type(tf.TensorShape([3])[0]), type(tf))
