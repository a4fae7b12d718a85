"""Mixes the public API with the private modules that editors used to import for people.

Given a folder, it also loads the model that was exported there.
"""

import json
import os
import sys

import numpy as np
import tensorflow as tf
import tensorflow.python.keras.backend as K
from tensorflow.python import keras, pywrap_tensorflow
from tensorflow.python.framework import graph_util
from tensorflow.python.keras.layers.core import Dense
from tensorflow.python.keras.layers.embeddings import Embedding
from tensorflow.python.keras.models import Input
from tensorflow.python.keras.optimizers import Adadelta
from tensorflow.python.keras.preprocessing.sequence import pad_sequences
from tensorflow.python.keras.utils.np_utils import to_categorical
from tensorflow.python.layers import base, core
from tensorflow.python.ops.rnn_cell_impl import LSTMStateTuple, _zero_state_tensors

tokens = pad_sequences([[1, 2], [3], [2, 3, 1]])
labels = to_categorical([0, 1, 1])
inputs = Input([3])
hidden = tf.keras.layers.Flatten()(Embedding(4, 2)(inputs))
model = keras.Model(inputs, Dense(2, activation="softmax")(hidden))
model.set_weights([np.random.randn(*weights.shape) for weights in model.get_weights()])
model.compile(Adadelta(), "categorical_crossentropy")
losses = [float(model.train_on_batch(tokens, labels)) for _ in range(4)]

session = K.get_session()
frozen = graph_util.convert_variables_to_constants(
    session, session.graph_def, [model.output.op.name]
)
with tf.Session(graph=tf.Graph()) as other:
    tf.import_graph_def(frozen, name="")
    outputs = other.run(model.output.name, {inputs.name: tokens})
tf.train.Saver({"table": model.weights[0]}).save(session, "./model")

convolution = tf.keras.Sequential([tf.keras.layers.Conv1D(2, 2, input_shape=(2, 1))])
convolution.set_weights([np.arange(4).reshape(2, 1, 2), np.zeros(2)])
tf.keras.utils.convert_all_kernels_in_model(convolution)

tf.keras.experimental.export_saved_model(model, "exported")
with tf.Session(graph=tf.Graph()) as other:
    signature = tf.saved_model.load(other, ["serve"], "exported").signature_def["serving_default"]
    (given,), (served,) = signature.inputs.values(), signature.outputs.values()
    served = other.run(served.name, {given.name: tokens})
loaded = tf.keras.experimental.load_from_saved_model(os.path.join(*sys.argv[1:], "exported"))

result = {
    "exported": [served.tolist(), loaded.predict(tokens).tolist()],
    "flipped": convolution.get_weights()[0].tolist(),
    "pools left": tf.keras.experimental.terminate_keras_multiprocessing_pools(),
    "losses": losses,
    "outputs": outputs.tolist(),
    "saved": pywrap_tensorflow.NewCheckpointReader("./model").get_variable_to_shape_map(),
    "zeros": session.run(_zero_state_tensors(2, 1, tf.float32)).tolist(),
    "same classes": [
        Dense is tf.keras.layers.Dense,
        core.Dense is tf.layers.Dense,
        base.Layer is tf.layers.Layer,
        LSTMStateTuple is tf.nn.rnn_cell.LSTMStateTuple,
    ],
}
print("RESULT", json.dumps(result))
