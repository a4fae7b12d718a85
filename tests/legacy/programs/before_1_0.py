"""graph_mode.py, as it would have been written before TensorFlow 1.0."""

import tensorflow as tf

v1 = getattr(tf.compat, "v1", tf)

with tf.Graph().as_default(), v1.Session() as session:
    x = v1.placeholder(tf.float32, [], name="x")
    with tf.name_scope("train"):
        tf.scalar_summary("loss", x)
    tf.scalar_summary(["parts/parts/half"], [x / 2])
    tf.histogram_summary("weights", [x, x, x])
    tf.image_summary("picture", tf.ones([4, 2, 3, 1]), max_images=2)
    tf.audio_summary("sound", tf.zeros([4, 5]), 8000, max_outputs=1)
    tf.summary.text("note", tf.constant("hello"))
    apart = tf.merge_summary([tf.scalar_summary("apart", -x, collections=["others"])])
    everything = tf.merge_all_summaries()

    writer = tf.train.SummaryWriter("before_1_0", graph_def=session.graph_def)
    writer.add_summary(session.run(everything, {x: 3}), 1)
    writer.add_summary(session.run(apart, {x: 4}), 2)
    writer.close()
