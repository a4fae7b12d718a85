"""Trains from random weights, and then restores its own checkpoint, or that of a given folder."""

import json
import sys

import numpy as np
import tensorflow as tf

data = np.random.randn(8, 3).astype("float32")
weights = tf.get_variable("weights", [3, 2])
loss = tf.reduce_mean(tf.square(tf.nn.dropout(tf.matmul(data, weights), keep_prob=0.8) - 1))
train = tf.train.AdamOptimizer(0.1).minimize(loss)
summaries = tf.summary.merge([tf.summary.scalar("loss", loss), tf.summary.histogram("w", weights)])
saver = tf.train.Saver()

with tf.Session() as session, tf.summary.FileWriter("run") as writer:
    session.run(tf.global_variables_initializer())
    for step in range(4):
        writer.add_summary(session.run(summaries), step)
        session.run(train)
    saver.save(session, "./model")
    session.run(tf.global_variables_initializer())
    saver.restore(session, (sys.argv[1] if sys.argv[1:] else ".") + "/model")
    print("RESULT", json.dumps({"weights": session.run(weights).tolist()}))
