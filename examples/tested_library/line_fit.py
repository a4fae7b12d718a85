"""Fits a line with Keras, and logs how that went. To test it, run this in its folder:

tfcompat-summary matrix --run --tf 1.15,2.22 -- pytest
"""

import numpy as np
import tensorflow as tf

from tfcompat_summary import SummaryWriter


def fit(xs, ys, log_dir, steps=50):
    """The Keras model of a line through the points."""
    xs, ys = (np.array(column, "float32").reshape(-1, 1) for column in (xs, ys))
    line = tf.keras.layers.Dense(1, kernel_initializer="zeros")
    model = tf.keras.Sequential([tf.keras.Input((1,)), line])
    model.compile(tf.keras.optimizers.SGD(0.25), "mean_squared_error")
    with SummaryWriter(log_dir) as writer:
        for step in range(steps):
            writer.add_scalar("loss", model.train_on_batch(xs, ys), step)
        slope, intercept = (weights.item() for weights in model.get_weights())
        writer.add_text("line", f"y = {slope:.1f} x + {intercept:.1f}", steps)
    return model
