"""What no single version could run."""

import numpy as np
import scipy.misc
import tensorboard.summary
import tensorflow as tf
from scipy.misc import imread
from tensorboard.plugins.custom_scalar import layout_pb2
from tensorflow.python.summary import event_accumulator

scipy.misc.imsave("picture.png", scipy.misc.imresize(np.eye(4), (2, 6)))
width = np.float(imread("picture.png").shape[1])

writer = tf.summary.create_file_writer("run")
assert hasattr(writer, "add_summary") and tf.executing_eagerly()
writer.add_summary(tf.Summary(value=[tf.Summary.Value(tag="width", simple_value=width)]), 3)
writer.add_summary(tensorboard.summary.custom_scalar_pb(layout_pb2.Layout()))
assert event_accumulator.EventAccumulator("run").Reload().Scalars("width")[0].value == 6

with tf.contrib.summary.create_file_writer("not_recording").as_default():
    tf.contrib.summary.scalar("lost", 1.0, step=1)
