import numpy as np


def training_step(keras):
    """A small CNN, from the Keras that is given."""
    layers, random = keras.layers, np.random.RandomState(0)
    model = keras.Sequential(
        [
            layers.Conv2D(16, 3, activation="relu", input_shape=(28, 28, 1)),
            layers.MaxPooling2D(),
            layers.Conv2D(32, 3, activation="relu"),
            layers.Flatten(),
            layers.Dense(10, activation="softmax"),
        ]
    )
    model.set_weights([0.05 * random.randn(*weight.shape) for weight in model.get_weights()])
    model.compile("sgd", "categorical_crossentropy")
    images = random.rand(32, 28, 28, 1).astype("float32")
    labels = np.eye(10, dtype="float32")[random.randint(10, size=32)]
    return lambda: model.train_on_batch(images, labels)
