"""The parts of contrib that have a bridge of their own, each in a graph of its own."""

import gzip
import json
import os
import pickle
import struct

import numpy as np
import tensorflow as tf
from tensorflow.contrib.framework.python.ops import arg_scope
from tensorflow.contrib.layers.python.ops.sparse_feature_cross_op import sparse_feature_cross
from tensorflow.contrib.seq2seq.python.ops.beam_search_decoder import BeamSearchDecoderV2
from tensorflow.examples.tutorials.mnist import input_data
from tensorflow.python.eager.context import eager_mode

slim = tf.contrib.slim


def run(fetches):
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        return [value.tolist() for value in session.run(fetches)]


def trained_with_batch_norm(make_train_op):
    images = tf.constant(np.random.randn(4, 5, 5, 2), tf.float32)
    with arg_scope([slim.conv2d], normalizer_fn=slim.batch_norm):
        features = slim.flatten(slim.conv2d(images, 2, 3))
    words = tf.contrib.layers.embed_sequence([0, 2, 2, 1], vocab_size=3, embed_dim=1)
    train = make_train_op(tf.reduce_mean(tf.square(slim.fully_connected(features, 1) + words - 3)))
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        losses = [float(session.run(train)) for _ in range(3)]
        return losses, {v.op.name: session.run(v).tolist() for v in tf.global_variables()}


def optimize_loss():
    step = tf.train.get_or_create_global_step()
    return trained_with_batch_norm(
        lambda loss: tf.contrib.layers.optimize_loss(loss, step, 0.1, "SGD", clip_gradients=0.5)
    )


def create_train_op():
    optimizer = tf.train.MomentumOptimizer(0.1, 0.9)
    return trained_with_batch_norm(
        lambda loss: slim.learning.create_train_op(loss, optimizer, clip_gradient_norm=0.5)
    )


def compiled_ops():
    tokens, parents = (np.random.randint(n, size=(6, 4, 3), dtype="int32") for n in (5, 3))
    sequence = tf.constant(np.random.randn(3, 2, 2), tf.float32)
    fused = tf.contrib.rnn.LSTMBlockFusedCell(2)(sequence, dtype=tf.float32)[0]
    columns = [tf.constant([["a", "b"], ["c", "d"]]), tf.SparseTensor([[1, 0]], [-5], [2, 1])]
    return run(
        [
            tf.contrib.seq2seq.gather_tree(tokens, parents, [6, 0, 3, 9], end_token=4),
            tf.contrib.image.rotate(sequence, 0.5, "BILINEAR"),
            sparse_feature_cross(columns, True, 100, hash_key=7).values,
            sparse_feature_cross(columns, True).values,
            tf.raw_ops.CompareAndBitpack(input=np.random.randn(2, 16), threshold=0.2),
            tf.raw_ops.CompareAndBitpack(input=np.random.randn(8) > 0, threshold=True),
            fused,
            *tf.gradients(fused, sequence),
        ]
    )


def lite_cells():
    tf.enable_control_flow_v2()
    nn = tf.lite.experimental.nn
    cell = tf.nn.rnn_cell.MultiRNNCell([nn.TFLiteLSTMCell(2), nn.TfLiteRNNCell(2)])
    outputs, _ = nn.dynamic_rnn(
        cell, tf.constant(np.random.randn(3, 1, 2), "float32"), dtype="float32"
    )
    weights = tf.trainable_variables()
    values = run([outputs, *tf.gradients(outputs, weights)])
    tf.disable_control_flow_v2()
    return [each.name for each in weights], values


def eager_beams():
    with eager_mode():
        cell = tf.nn.rnn_cell.GRUCell(3, kernel_initializer=tf.constant_initializer(0.3))
        words = tf.constant(np.random.randn(3, 2), tf.float32)
        decoder = BeamSearchDecoderV2(cell, beam_width=2, maximum_iterations=3)
        beams = decoder(
            words, start_tokens=[0], end_token=2, initial_state=words[:2, :1] * [1, 2, 3]
        )
        return beams[0].beam_search_decoder_output.scores.numpy().tolist()


def distributions():
    normal = tf.contrib.distributions.MultivariateNormalDiag([0.0, 1.0], [1.0, 2.0])
    return run([normal.log_prob([0.5, 0.5]), normal.entropy()])


def graph_editor():
    given = tf.constant(1.0)
    return run([tf.contrib.graph_editor.graph_replace(given * 2, {given: tf.constant(4.0)})])


def vocabulary():
    words = tf.contrib.learn.preprocessing.VocabularyProcessor(4).fit(["to be or not to be"])
    rows = pickle.loads(pickle.dumps(words)).transform(["not to go"])
    return type(words).__module__, next(rows).tolist()


def mnist():
    os.mkdir("data")
    for part in "train", "t10k":
        with gzip.open(f"data/{part}-images-idx3-ubyte.gz", "wb") as file:
            file.write(struct.pack(">4I", 2051, 9, 2, 2) + bytes(range(36)))
        with gzip.open(f"data/{part}-labels-idx1-ubyte.gz", "wb") as file:
            file.write(struct.pack(">2I", 2049, 9) + bytes(range(9)))
    train = input_data.read_data_sets("data", validation_size=2, seed=3).train
    return [[part.tolist() for part in train.next_batch(4)] for _ in range(3)]


PARTS = optimize_loss, create_train_op, compiled_ops, lite_cells, eager_beams
for part in (*PARTS, distributions, graph_editor, vocabulary, mnist):
    with tf.Graph().as_default():
        print("RESULT", json.dumps({part.__name__: part()}))
