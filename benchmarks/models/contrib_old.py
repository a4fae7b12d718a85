import tensorflow as tf
import timing
from contrib_model import UNITS, training_step

cell = tf.contrib.rnn.LayerNormBasicLSTMCell(UNITS)
sequence_loss = tf.contrib.seq2seq.sequence_loss
timing.report(training_step(tf, cell, sequence_loss), code=sequence_loss.__code__.co_filename)
