import warnings

import tensorflow as tf
from tensorflow.contrib import summary

v1 = tf.compat.v1

with tf.Graph().as_default(), v1.Session() as session:
    step = v1.train.get_or_create_global_step()
    advance = v1.assign_add(step, 1)
    writer = tf.contrib.summary.create_file_writer("contrib_summary")
    with writer.as_default():
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            summary.scalar("off_by_default", 1.0)
        with summary.record_summaries_every_n_global_steps(2):
            summary.scalar("even", tf.cast(step, tf.float32) / 2)
        with summary.always_record_summaries():
            summary.histogram("weights", [1.0, 2.0])
        with summary.never_record_summaries():
            summary.scalar("never", 1.0)
        session.run(v1.global_variables_initializer())
        summary.initialize(graph=session.graph)
        for _ in range(3):
            session.run(summary.all_summary_ops())
            session.run(advance)
        session.run(summary.flush())
