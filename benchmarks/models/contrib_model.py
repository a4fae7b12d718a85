import numpy as np

UNITS, WORDS = 64, 50


def training_step(tf, cell, sequence_loss):
    """A small language model, from the cell and the loss that are given."""
    text = np.random.RandomState(0).randint(WORDS, size=(32, 21))
    words = tf.placeholder(tf.int32, text.shape)
    with tf.variable_scope("model", initializer=tf.random_uniform_initializer(-0.1, 0.1, seed=1)):
        outputs, _ = tf.nn.dynamic_rnn(cell, tf.one_hot(words[:, :-1], WORDS), dtype=tf.float32)
        logits = tf.tensordot(outputs, tf.get_variable("output", [UNITS, WORDS]), 1)
    loss = sequence_loss(logits, words[:, 1:], tf.ones([32, 20]))
    train = tf.train.GradientDescentOptimizer(0.5).minimize(loss)
    session = tf.Session()
    session.run(tf.global_variables_initializer())
    return lambda: session.run([loss, train], {words: text})[0]
