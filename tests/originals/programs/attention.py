"""Trains a translator with attention and a tagger's loss, and decodes with a beam search.

It then restores its own checkpoint, or that of a given folder, and decodes again.
"""

import json
import sys

import numpy as np
import tensorflow as tf
from tensorflow.contrib import rnn, seq2seq
from tensorflow.contrib.rnn.python.ops import core_rnn_cell
from tensorflow.python.layers.core import Dense

BATCH, STEPS, WORDS, END = 3, 4, 7, 1

settings = tf.contrib.training.HParams(units=2, rate=0.05, beams=2).parse("units=5")
source = tf.constant(np.random.randint(WORDS, size=(BATCH, STEPS)), tf.int32)
target = tf.reverse(source, [1])
lengths = tf.constant([4, 3, 2])
embedding = tf.get_variable("embedding", [WORDS, settings.units])
words = tf.nn.embedding_lookup(embedding, source)

memory, state = tf.nn.dynamic_rnn(
    rnn.LSTMBlockCell(settings.units), words, lengths, dtype=tf.float32
)


def attending_cell(memory, lengths, state):
    mechanism = seq2seq.BahdanauAttention(settings.units, memory, lengths, normalize=True)
    cell = seq2seq.AttentionWrapper(rnn.LayerNormBasicLSTMCell(settings.units), mechanism)
    return cell, cell.zero_state(memory.shape[0], tf.float32).clone(cell_state=state)


with tf.variable_scope("translator"):
    cell, start = attending_cell(memory, lengths, state)
    helper = seq2seq.TrainingHelper(words, lengths)
    decoder = seq2seq.BasicDecoder(cell, helper, start, Dense(WORDS, name="words"))
    logits = seq2seq.dynamic_decode(decoder)[0].rnn_output

with tf.variable_scope("translator", reuse=True):
    cell, start = attending_cell(*seq2seq.tile_batch((memory, lengths, state), settings.beams))
    output_layer = tf.layers.Dense(WORDS, name="words")
    decoder = seq2seq.BeamSearchDecoder(
        cell, embedding, [0] * BATCH, END, start, settings.beams, output_layer
    )
    beams = seq2seq.dynamic_decode(decoder, maximum_iterations=STEPS)[0]

tagger = core_rnn_cell.OutputProjectionWrapper(rnn.GRUBlockCellV2(settings.units), WORDS)
scores = tf.stack(rnn.static_rnn(tagger, tf.unstack(memory, axis=1), dtype=tf.float32)[0], 1)
likelihood, transitions = tf.contrib.crf.crf_log_likelihood(scores, target, lengths)
tags = tf.contrib.crf.crf_decode(scores, transitions, lengths)

mask = tf.sequence_mask(lengths, dtype=tf.float32)
loss = seq2seq.sequence_loss(logits, target, mask) - tf.reduce_mean(likelihood)
train = tf.contrib.training.create_train_op(loss, tf.train.AdamOptimizer(settings.rate))
summary = tf.summary.scalar("loss", loss)
outputs = [beams.predicted_ids, beams.beam_search_decoder_output.scores, *tags]
saver = tf.train.Saver()

with tf.Session() as session, tf.summary.FileWriter("run") as writer:
    session.run(tf.global_variables_initializer())
    for step in range(5):
        writer.add_summary(session.run(summary), step)
        session.run(train)
    result = {"trained": [value.tolist() for value in session.run(outputs)]}
    saver.save(session, "./model", write_meta_graph=False)
    session.run(tf.global_variables_initializer())
    saver.restore(session, (sys.argv[1] if sys.argv[1:] else ".") + "/model")
    result["restored"] = [value.tolist() for value in session.run(outputs)]

result["variables"] = [variable.op.name for variable in tf.global_variables()]
result["settings"] = tf.contrib.training.HParams(hparam_def=settings.to_proto()).values()
print("RESULT", json.dumps(result))
