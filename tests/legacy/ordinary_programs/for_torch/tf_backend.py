import tensorflow as tf

Model = tf.keras.Model
