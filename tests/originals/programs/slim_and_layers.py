import json
import sys

import tensorflow as tf
import tf_slim

ones = tf.ones_initializer()
hidden = tf.contrib.slim.fully_connected(tf.ones([1, 2]), 3, weights_initializer=ones)
output = tf.layers.dense(hidden, 1, kernel_initializer=ones)
with tf.Session() as session:
    session.run(tf.global_variables_initializer())
    files = [tf_slim.__file__, sys.modules[tf.keras.Model.__module__].__file__]
    print("RESULT", json.dumps({"output": session.run(output).item(), "files": files}))
