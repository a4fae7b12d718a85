"""An image classifier for Keras 2.2. Given a folder, it also loads what was saved there."""

import json
import os
import sys

import numpy as np
import tensorflow as tf
from keras.callbacks import ModelCheckpoint, TensorBoard
from keras.layers.convolutional import Conv2D, MaxPooling2D
from keras.layers.core import Dense, Dropout, Flatten
from keras.layers.normalization import BatchNormalization
from keras.models import Sequential, load_model
from keras.optimizers import SGD
from keras.preprocessing.image import ImageDataGenerator
from keras.utils import np_utils

# Otherwise Keras may update a weight before backpropagation has read it, even on 1.15.
tf.enable_resource_variables()
np.random.seed(7)
images = np.random.rand(12, 6, 6, 1)
labels = np_utils.to_categorical(np.arange(12) % 3)

model = Sequential()
model.add(Conv2D(2, (3, 3), activation="relu", input_shape=(6, 6, 1)))
model.add(BatchNormalization())
model.add(MaxPooling2D())
model.add(Dropout(0.25))
model.add(Flatten())
model.add(Dense(3, activation="softmax"))
model.compile(SGD(lr=0.1, momentum=0.9), "categorical_crossentropy", metrics=["accuracy"])

batches = ImageDataGenerator(rotation_range=20).flow(images, labels, 4, shuffle=False, seed=1)
callbacks = [
    TensorBoard("run", histogram_freq=1, write_images=True),
    ModelCheckpoint("weights.hdf5", monitor="val_acc", save_best_only=True, save_weights_only=True),
]
options = {"validation_data": (images, labels), "workers": 0, "shuffle": False, "verbose": 0}
model.fit_generator(batches, steps_per_epoch=3, epochs=2, callbacks=callbacks, **options)
model.save("model.h5")
result = {"trained": model.predict(images).tolist()}

saved = sys.argv[1] if sys.argv[1:] else "."
loaded = load_model(os.path.join(saved, "model.h5"))
result["loaded"] = loaded.predict(images).tolist()
result["momenta"] = [weights.tolist() for weights in loaded.optimizer.get_weights()]
model.set_weights([np.zeros_like(weights) for weights in model.get_weights()])
model.load_weights(os.path.join(saved, "weights.hdf5"), by_name=True)
result["best"] = model.predict(images).tolist()
print("RESULT", json.dumps(result))
