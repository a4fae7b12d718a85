import tensorflow as tf

v1 = getattr(tf.compat, "v1", tf)

with tf.Graph().as_default(), v1.Session() as session:
    x = v1.placeholder(tf.float32, [], name="x")
    with tf.name_scope("train"):
        tf.summary.scalar("loss", x)
    tf.summary.scalar("half", tensor=x / 2, family="parts")
    tf.summary.histogram("weights", [x, x, x])
    tf.summary.image("picture", tf.ones([4, 2, 3, 1]), 2)
    tf.summary.audio("sound", tf.zeros([4, 5]), 8000, max_outputs=1)
    tf.summary.text("note", tf.constant("hello"))
    apart = tf.summary.merge([tf.summary.scalar("apart", -x, ["others"])])
    everything = tf.summary.merge_all()

    with tf.summary.FileWriter("graph_mode", session.graph) as writer:
        writer.add_summary(session.run(everything, {x: 3}), 1)
        writer.add_summary(session.run(apart, {x: 4}), 2)
