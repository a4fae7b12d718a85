import tensorflow.compat.v1 as tf
import timing
from keras_model import training_step

tf.disable_v2_behavior()
timing.report(training_step(tf.keras))
