"""A logger as PyTorch projects wrote it for TensorFlow 1. Run it with:

tfcompat-summary run examples/legacy_logger.py

It needs any TensorFlow, or just tensorboard.
"""

import math

import tensorflow as tf


class Logger:
    def __init__(self, folder):
        self.writer = tf.summary.FileWriter(folder)

    def scalar(self, tag, value, step):
        summary = tf.Summary(value=[tf.Summary.Value(tag=tag, simple_value=value)])
        self.writer.add_summary(summary, step)


logger = Logger("runs/legacy")
for step in range(100):
    logger.scalar("loss", math.exp(-step / 25), step)
print("To see the run: tensorboard --logdir runs/legacy")
