"""`patch(keras=)`, and the note for a program that has ended on the wrong Keras."""

import pytest
from helpers import after_tensorflow, needs, script

from tfcompat_summary import patch

ON_KERAS_2 = """
    import tensorflow as tf, tfcompat_summary
    tfcompat_summary.patch(keras="2")
    import keras
    from keras.optimizers import Adam
    from keras.src.layers import LSTM
    from tensorflow.keras.optimizers import Adam as ImportedAdam

    assert tf.executing_eagerly() and keras.Model is tf.keras.Model
    assert Adam is ImportedAdam is tf.optimizers.Adam is type(keras.optimizers.get("adam"))
    assert Adam(lr=0.5).get_config()["learning_rate"] == 0.5

    # An argument that came with TensorFlow 2.11 gives the optimizer of that release.
    weight = tf.Variable(1.0)
    keras.optimizers.SGD(0.5, weight_decay=0.5).apply_gradients([(0.0, weight)])
    assert weight.numpy() == 0.75

    model = keras.Sequential([LSTM(1, input_shape=(1, 1))])
    model.compile("adam", "mse")
    model.save("model.h5")
    tfcompat_summary.unpatch()
    assert tf.optimizers.Adam is not Adam
    assert type(tf.optimizers.get("adam")) is tf.optimizers.Adam
"""
ON_KERAS_3 = """
    import tfcompat_summary
    tfcompat_summary.patch()
    import keras, numpy as np, tensorflow as tf
    from tfcompat_summary.legacy.shims.keras_3_failures import explain

    x = keras.Input((1,))
    model = keras.Model(x, keras.layers.Dense(1)(x))
    model.compile("sgd", "mse")
    for failure in (
        lambda: tf.abs(x),
        lambda: model.save("folder"),
        lambda: model.save_weights("weights.h5"),
        lambda: model.fit(np.ones(1), np.ones(1), workers=2),
        lambda: model.optimizer.lr,
        lambda: keras.backend.function,
        lambda: keras.layers.Dense(1, batch_input_shape=(1, 1)),
        lambda: keras.models.load_model("missing.h5"),  # These two fail on any Keras.
        lambda: keras.layers.Dense(1, activation="none such"),
    ):
        try:
            failure()
        except Exception as error:
            explain(error)
    tf.keras.Model
    with tfcompat_summary.patch(keras="2"):
        pass
    keras.models.load_model("model.h5")
"""


@needs("old-libraries", "tf2")
def test_keras_2_and_a_model_that_it_saved(tmp_path):
    import tensorflow as tf

    script(ON_KERAS_2, cwd=tmp_path, start=after_tensorflow)
    if not tf.__version__.startswith("2.15"):
        errors = script(ON_KERAS_3, cwd=tmp_path, status=1).stderr
        notes = [line for line in errors.splitlines() if "run --keras 2" in line]
        assert len(notes) == 8 and "saved this .h5 file" in notes[-1]
        assert "tf.keras is Keras 3 already" in errors


@needs("no-tensorflow")
@pytest.mark.parametrize(
    "arguments, words",
    [({"keras": "2.3"}, 'must be "2.2", "2", '), ({"keras": "3", "v1": True}, "graph mode")],
)
def test_a_choice_that_cannot_be_met_is_refused(arguments, words):
    with pytest.raises(ValueError, match=words):
        patch(**arguments)


@needs("no-tensorflow")
def test_keras_3_cannot_follow_keras_2():
    with patch(keras="2"), pytest.raises(ValueError, match="Keras 2 is on"):
        patch(keras="3")
