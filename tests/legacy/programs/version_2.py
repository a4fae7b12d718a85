"""TensorFlow 2's own calls, which a patched program may make as well."""

import numpy as np
import tensorflow as tf


@tf.function
def log(step):
    tf.summary.scalar("traced", 2.0, step)
    tf.summary.scalar("default_step", 3.0)


with tf.summary.create_file_writer("version_2").as_default():
    assert tf.summary.scalar("eager", 1.0, step=1)
    assert tf.summary.image("picture", tf.ones([4, 2, 3, 1]), 2)
    tf.summary.experimental.set_step(4)
    log(tf.constant(3, tf.int64))
    if tf.__version__ != "2.0.0":  # There, the default writer is not the graph's.
        with tf.Graph().as_default():
            tf.summary.scalar("version_1", 1.0)
            assert tf.compat.v1.summary.merge_all() is not None
    tf.summary.experimental.set_step(None)
    tf.summary.flush()

with tf.Graph().as_default(), tf.compat.v1.Session() as session:
    writer = tf.summary.create_file_writer("version_2_graph")
    with writer.as_default():
        ops = [tf.summary.scalar("by_position", 5.0, 6), tf.summary.scalar("named", 7.0, step=8)]
    assert tf.summary.merge_all() is None
    for each in (writer.init(), ops, writer.flush()):
        session.run(each)

model = tf.keras.Sequential([tf.keras.layers.Dense(1)])
# A schedule, since the newest Keras cannot log a plain learning rate beside numpy 1.
rate = tf.keras.optimizers.schedules.ExponentialDecay(0.1, 10, 0.5)
model.compile(tf.keras.optimizers.SGD(rate), "mse")
callback = tf.keras.callbacks.TensorBoard("version_2_keras", profile_batch=0)
model.fit(np.ones((2, 1)), np.ones((2, 1)), epochs=2, callbacks=[callback], verbose=0)
