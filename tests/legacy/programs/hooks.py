"""Writes beside the hooks of a MonitoredTrainingSession."""

import tensorflow as tf

v1 = tf if hasattr(tf, "Session") else tf.compat.v1

with tf.Graph().as_default():
    train = v1.assign_add(v1.train.get_or_create_global_step(), 1)
    tf.summary.scalar("theirs", tf.constant(2.0))
    writer = tf.summary.FileWriterCache.get("hooks")
    with v1.train.MonitoredTrainingSession(checkpoint_dir="hooks") as session:
        session.run(train)
        writer.add_summary(tf.Summary(value=[tf.Summary.Value(tag="mine", simple_value=3)]), 1)
    tf.summary.FileWriterCache.clear()
