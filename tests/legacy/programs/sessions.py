"""Needs all of TensorFlow 1, not just its summaries."""

import glob

import tensorflow as tf
from tensorflow.train import GradientDescentOptimizer

target = tf.placeholder(tf.float32, [])
weight = tf.get_variable("weight", initializer=0.0)
tf.summary.scalar("value", weight)
train = GradientDescentOptimizer(0.25).minimize(tf.square(weight - target))
assert tf.placeholder(tf.float32, [3]).shape[0].value == 3

with tf.Session() as session, tf.summary.FileWriter("sessions", session.graph) as writer:
    session.run(tf.global_variables_initializer())
    for step in range(2):
        session.run(train, {target: 4})
        writer.add_summary(session.run(tf.summary.merge_all()), step)

assert list(tf.train.summary_iterator(*glob.glob("sessions/*")))[-1].step == 1
