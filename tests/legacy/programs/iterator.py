"""Copies the scalars of each file in the folder `source`."""

import glob

import tensorflow as tf

with tf.summary.FileWriter("iterator") as writer:
    for path in sorted(glob.glob("source/*tfevents*")):
        for event in tf.train.summary_iterator(path):
            assert isinstance(event, tf.Event)
            for value in event.summary.value:
                if value.HasField("simple_value"):
                    copy = tf.Summary.Value(tag=value.tag, simple_value=value.simple_value)
                    writer.add_summary(tf.Summary(value=[copy]), event.step)
