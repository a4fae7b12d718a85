import tensorflow as tf


def point(number):
    return tf.Summary(value=[tf.Summary.Value(tag="x", simple_value=number)])


class Doubling(tf.summary.FileWriter):
    def __init__(self, folder):
        super().__init__(folder, flush_secs=1, filename_suffix=".mine")

    def add_summary(self, number, global_step=None):
        super().add_summary(point(2 * number), global_step)


with tf.summary.FileWriter("file_writer") as writer:
    assert writer.get_logdir() == "file_writer"
    writer.add_summary(point(1))
    writer.add_summary(point(2))
    writer.add_summary(point(3).SerializeToString(), global_step=7.0)
    writer.add_session_log(tf.SessionLog(status=tf.SessionLog.STOP), 8)
    writer.add_run_metadata(tf.RunMetadata(), "run", 9)
    writer.flush()

writer = Doubling("file_writer_subclass")
writer.add_summary(4, 1)
writer.close()

cached = tf.summary.FileWriterCache.get("file_writer_cache")
assert tf.summary.FileWriterCache.get("file_writer_cache") is cached
cached.add_summary(point(5), 2)
tf.summary.FileWriterCache.clear()

with getattr(tf.compat, "v1", tf).summary.FileWriter("file_writer_compat") as writer:
    writer.add_summary(point(6), 3)
