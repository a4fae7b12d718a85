"""A text classifier for Keras 2.2, with masking and a layer of its own."""

import json

import numpy as np
import tensorflow as tf
from keras import backend as K
from keras.callbacks import TensorBoard
from keras.engine.topology import Layer
from keras.layers import GRU, LSTM, Dense, Embedding, Input
from keras.models import Model
from keras.optimizers import RMSprop
from keras.preprocessing.sequence import pad_sequences
from keras.preprocessing.text import Tokenizer


class Attention(Layer):
    def build(self, input_shape):
        self.query = self.add_weight("query", (input_shape[-1], 1), initializer="uniform")

    def call(self, inputs, mask=None):
        weights = K.softmax(K.squeeze(K.dot(inputs, self.query), -1))
        return K.batch_dot(weights, inputs, axes=1)

    def compute_mask(self, inputs, mask=None):
        return None

    def compute_output_shape(self, input_shape):
        return input_shape[0], input_shape[-1]


# Otherwise Keras may update a weight before backpropagation has read it, even on 1.15.
tf.enable_resource_variables()
np.random.seed(7)
texts = ["a fine film", "dull", "a dull long film", "fine and fine"]
tokenizer = Tokenizer()
tokenizer.fit_on_texts(texts)
words = pad_sequences(tokenizer.texts_to_sequences(texts))

inputs = Input((None,), dtype="int32")
hidden = Embedding(8, 3, mask_zero=True, embeddings_initializer="glorot_uniform")(inputs)
hidden = LSTM(3, return_sequences=True)(hidden)
hidden = GRU(2, return_sequences=True, go_backwards=True)(hidden)
model = Model(inputs, Dense(1, activation="sigmoid")(Attention()(hidden)))
model.compile(RMSprop(lr=0.02), "binary_crossentropy", metrics=["acc"])
callbacks = [TensorBoard("run", write_graph=False)]
model.fit(words, np.array([1, 0, 0, 1]), batch_size=2, nb_epoch=3, callbacks=callbacks, verbose=0)
print("RESULT", json.dumps({"outputs": model.predict(words).tolist()}))
