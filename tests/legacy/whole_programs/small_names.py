"""A logger for another framework's training loop, as it was written around TensorFlow 1."""

import numpy as np
import tensorflow as tf

tf.app.flags.DEFINE_string("folder", "wrong", "Where to write")
tf.flags.DEFINE_integer(flag_name="steps", default_value=2, docstring="How long")
FLAGS = tf.app.flags.FLAGS


def main(arguments):
    assert arguments[1:] == ["rest"]
    tf.logging.set_verbosity(tf.logging.INFO)
    tf.logging.info("writing to %s", FLAGS.folder)
    tf.set_random_seed(0)
    config = tf.ConfigProto(gpu_options=tf.GPUOptions(allow_growth=True))
    if not tf.gfile.Exists(FLAGS.folder):
        tf.gfile.MakeDirs(FLAGS.folder)
    with tf.gfile.GFile(FLAGS.folder + "/config.txt", "w") as file:
        file.write(str(config))
    assert tf.gfile.ListDirectory(FLAGS.folder) == ["config.txt"]

    with tf.summary.FileWriter(FLAGS.folder) as writer:
        for step in np.arange(FLAGS.steps, dtype=np.int):
            value = np.asscalar(np.ones(1, np.float) * np.ones(1, np.bool))
            writer.add_summary(
                tf.Summary(value=[tf.Summary.Value(tag="x", simple_value=value)]), step
            )


if __name__ == "__main__":
    tf.app.run()
