import keras
import timing
from keras.layers.core import Dense
from keras_model import training_step

timing.report(training_step(keras), code=Dense.call.__code__.co_filename)
