"""Builds a graph with TensorFlow 2's names, and runs it through `compat.v1`."""

import tensorflow as tf


def main():
    with tf.Graph().as_default() as graph:
        x = tf.compat.v1.placeholder(tf.float32, [None], name="x")
        y = tf.reduce_max(tf.nn.dropout(x, 0.25))
    with tf.compat.v1.Session(graph=graph) as session:
        print(session.run(y, {x: [1] * 1000}))
    with open("graph.txt", "w") as file:
        file.write(" ".join(op.type for op in graph.get_operations()))
