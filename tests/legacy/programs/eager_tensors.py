import os

import tensorflow as tf

# The tf1 back end is TensorFlow's FileWriter, whose public name now leads to ours.
os.environ["TFCOMPAT_SUMMARY_BACKEND"] = "tf1"
with tf.compat.v1.summary.FileWriter("eager_tensors") as writer:
    assert writer.event_writer.backend == "tf1"
    writer.add_summary(tf.compat.v1.summary.scalar("compat", 1.0), tf.constant(2))
    writer.add_summary(tf.summary.scalar("keyword", tensor=3.0), tf.Variable(4))
del os.environ["TFCOMPAT_SUMMARY_BACKEND"]

with tf.contrib.summary.create_file_writer("eager_contrib").as_default():
    with tf.contrib.summary.always_record_summaries():
        tf.contrib.summary.scalar("x", 5.0, step=6)
    tf.contrib.summary.flush()
