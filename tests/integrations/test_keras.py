"""Our TensorBoard callback, on each Keras and beside Keras's own."""

import json
import os

import judge
import protos
import pytest
from helpers import needs, one_warning, script

from tfcompat_summary.integrations.keras import TensorBoard

ALL = {"histogram_freq": 1, "write_images": True, "write_steps_per_second": True, "update_freq": 2}


def fit(keras, *callbacks, optimizer="sgd"):
    import numpy as np

    words = keras.Input((3,), name="words")
    vectors = keras.layers.Embedding(4, 2, name="embed")(words)
    output = keras.layers.Dense(2, name="head")(keras.layers.Flatten(name="flat")(vectors))
    model = keras.Model(words, output)
    model.compile(optimizer, "mse", metrics=["mae"])
    x, y = np.ones((8, 3)), np.ones((8, 2))
    options = {"epochs": 2, "batch_size": 2, "validation_data": (x, y), "verbose": 0}
    return model, model.fit(x, y, callbacks=list(callbacks), **options).history


def steps(folder):
    by_tag = {}
    for point in judge.points(folder):
        by_tag.setdefault(point.tag, []).append(point.step)
    return by_tag


def check_run(folder, history):
    for run, key in [("train", "loss"), ("validation", "val_loss")]:
        assert judge.scalars(folder / run)["epoch_loss"] == [
            (epoch, pytest.approx(loss)) for epoch, loss in enumerate(history[key])
        ]
    train = steps(folder / "train")
    assert train["batch_loss"] == [2, 4, 6, 8]
    assert [train[tag] for tag in train if tag.endswith(("/histogram", "/image"))] == [[0, 1]] * 6
    (graph,) = judge.points(folder / "train", "keras")
    assert len(json.loads(graph.value["tensor"]["string_val"][0].decode())["config"]["layers"]) == 4


@needs("tf1.15+")
def test_on_tensorflow(run):
    import tensorflow as tf

    run.mkdir()
    (run / "words.tsv").write_bytes(b"a\r\nb\r\nc\r\nd\r\n")
    callback = TensorBoard(
        run, embeddings_freq=2, embeddings_metadata={"embed": "words.tsv"}, **ALL
    )
    check_run(run, fit(tf.keras, callback)[1])
    assert (run / "train" / "00000" / "embed" / "metadata.tsv").read_text() == "a\nb\nc\nd\n"


@needs("keras-callback")
def test_the_runs_and_tags_are_those_of_keras_own(tmp_path):
    import tensorflow as tf

    schedule = tf.keras.optimizers.schedules.ExponentialDecay(0.1, 1, 0.5)
    ours, own = tmp_path / "ours", tmp_path / "own"
    callbacks = TensorBoard(ours, **ALL), tf.keras.callbacks.TensorBoard(str(own), **ALL)
    fit(tf.keras, *callbacks, optimizer=tf.keras.optimizers.SGD(schedule))
    assert steps(ours / "validation") == steps(own / "validation")
    assert steps(ours / "train") == steps(own / "train")
    assert judge.scalars(ours / "train")["epoch_learning_rate"][0] == (0, pytest.approx(0.1 / 16))


@needs("keras-callback")
def test_a_subclass_of_keras_own_works_on_ours(tmp_path):
    import tensorflow as tf

    def subclass(base):
        class Custom(base):
            def set_model(self, model):
                super().set_model(model)
                self._val_dir = os.path.join(self._log_write_dir, "held_out")

            def _collect_learning_rate(self, logs):
                return {**super()._collect_learning_rate(logs), "extra": 1.0}

            def _log_weights(self, epoch):
                with self._train_writer.as_default():
                    tf.summary.histogram("own", self.model.weights[0], step=epoch)
                    self._log_weight_as_image(self.model.weights[0], "picture", epoch)
                self._train_writer.flush()

            def on_epoch_end(self, epoch, logs=None):
                super().on_epoch_end(epoch, logs)
                step = tf.Variable(self._global_train_batch, dtype=tf.int64)
                self._push_writer(self._val_writer, step)
                tf.summary.scalar("pushed", 1.0)
                self._pop_writer()

        return Custom

    ours, own = tmp_path / "ours", tmp_path / "own"
    bases = {ours: TensorBoard, own: tf.keras.callbacks.TensorBoard}
    for folder, base in bases.items():
        fit(tf.keras, subclass(base)(str(folder), histogram_freq=1, update_freq=2))
    assert steps(ours / "held_out")["pushed"] == [4, 8]
    assert {"own", "picture", "epoch_extra"} <= set(steps(ours / "train"))
    for run in ("train", "held_out"):
        # Keras 2 counts batches only while it profiles, and skips the `batch_` tags.
        expected = {tag: found for tag, found in steps(own / run).items() if tag != "pushed"}
        assert expected and {tag: steps(ours / run).get(tag) for tag in expected} == expected


@needs("trainers")
@pytest.mark.parametrize("keras_backend", ["jax", "torch"])
def test_on_keras_3_without_tensorflow(tmp_path, keras_backend):
    code = f"""
        import json, sys
        sys.path[:0] = {[os.path.dirname(path) for path in (__file__, judge.__file__)]!r}
        import keras, pytest
        from test_keras import ALL, TensorBoard, fit
        from tfcompat_summary import SummaryWriter

        model, history = fit(keras, TensorBoard("run", **ALL))
        print(json.dumps(history))
        writer = SummaryWriter("graph")
        writer.add_graph(model)
        layers = [keras.Input([1], name="x"), keras.layers.ReLU(name="r")]
        writer.add_graph(keras.Sequential(layers))
        with pytest.raises(ValueError, match="on {keras_backend}, only a Sequential or functional"):
            writer.add_graph(type("Own", (keras.Model,), {{}})())
    """
    done = script(code, cwd=tmp_path, env={"KERAS_BACKEND": keras_backend, "KERAS_HOME": "."})
    check_run(tmp_path / "run", json.loads(done.stdout))
    assert steps(tmp_path / "run" / "train")["epoch_learning_rate"] == [0, 1]
    assert steps(tmp_path / "run" / "validation")["evaluation_loss_vs_iterations"] == [4, 8]
    assert protos.graphs(tmp_path / "graph") == [
        {"words": [], "embed": ["words"], "flat": ["embed"], "head": ["flat"]},
        {"x": [], "r": ["x"]},
    ]


@pytest.mark.parametrize("name", ["profile_batch", "write_grads", "batch_size"])
def test_an_argument_that_is_not_honoured_warns(name):
    with one_warning(name, "ignored"):
        TensorBoard(**{name: 2})


def test_a_mistaken_argument_is_refused():
    with pytest.raises(TypeError, match="logdir"):
        TensorBoard(logdir="a")
    with pytest.raises(ValueError, match="update_freq"):
        TensorBoard(update_freq="step")
