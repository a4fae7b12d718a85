"""TensorFlow 2's `tf.summary` under `run`, wherever TensorFlow lacks it."""

import textwrap

import judge
import pytest
from helpers import command, needs

from tfcompat_summary import read_events
from tfcompat_summary.wire import event, records


def run_program(code, folder):
    (folder / "train.py").write_text("import tensorflow as tf\n" + textwrap.dedent(code))
    return command("run", "train.py", cwd=folder)


@needs("numpy")
@pytest.mark.parametrize(
    "lack", [pytest.param(f, marks=needs(f)) for f in ("no-tensorflow", "tf1", "notb")]
)
def test_a_program_in_version_2s_style(tmp_path, lack):
    code = """
        writer = tf.summary.create_file_writer("run")
        with writer.as_default():
            tf.summary.scalar("x", 0.5, step=1)
            tf.summary.experimental.set_step(2)
            tf.summary.scalar("x", 1.5)
            with tf.summary.record_if(False):
                tf.summary.scalar("x", 9.0, 3)
            tf.summary.text("note", "hi")
            with tf.summary.experimental.summary_scope("raw") as (tag, _):
                tf.summary.write(tag, "data", step=4)
            tf.summary.flush()
    """
    run_program(code, tmp_path)
    assert [point[:2] for point in judge.points(tmp_path / "run")] == [
        ("x", 1),
        ("x", 2),
        ("note", 2),
        ("raw", 4),
    ]
    assert [point.value for point in read_events(tmp_path / "run")][:3] == [0.5, 1.5, "hi"]


@pytest.mark.parametrize(
    "has", [pytest.param(f, marks=needs(f)) for f in ("no-tensorflow", "newest-tensorflow")]
)
def test_name_scopes_make_the_same_tags_with_tensorflow_and_without(tmp_path, has):
    code = """
        import contextlib

        with tf.summary.create_file_writer("run").as_default(1):
            with tf.name_scope("outer") as outer:
                with tf.name_scope("inner"):
                    tf.summary.scalar("a", 1)
                    with tf.name_scope(outer):
                        tf.summary.scalar("b", 1)
                    with tf.name_scope(""):
                        tf.summary.scalar("c", 1)
                with contextlib.suppress(KeyError), tf.name_scope("failing"):
                    raise KeyError
                tf.summary.text("d", "hi")
            with tf.name_scope("outer"):
                tf.summary.scalar("e", 1)
            tf.summary.scalar("f", 1)
    """
    run_program(code, tmp_path)
    tags = [point.tag for point in judge.points(tmp_path / "run")]
    assert tags == ["outer/inner/a", "outer/b", "c", "outer/d", "outer/e", "f"]


@needs("tf1")
def test_tensorflow_1_keeps_its_own_ops_and_answers(tmp_path):
    code = """
        assert not hasattr(tf.summary, "create_file_writer")
        tf.summary.scalar("old", tf.constant(2.0))
        with tf.summary.create_file_writer("run").as_default() as writer:
            new = tf.summary.scalar("new", tf.constant(3.0), step=1)
        with tf.Session() as session:
            writer.add_summary(session.run([tf.summary.merge_all(), new])[0], 2)
    """
    run_program(code, tmp_path)
    assert judge.scalars(tmp_path / "run") == {"new": [(1, 3)], "old": [(2, 2)]}


@needs("notb")
def test_each_kind_and_keras_own_callback_without_tensorboard(tmp_path):
    code = """
        import numpy as np

        def log(step):
            with tf.name_scope("net"):
                tf.summary.scalar("s", step, step)
                tf.summary.histogram("h", tf.range(4.0), step)
                tf.summary.histogram("h2", tf.range(4.0), step, buckets=2)
                tf.summary.image("i", tf.ones([4, 2, 2, 3]) * 2, step)
                tf.compat.v2.summary.audio("a", tf.zeros([1, 8, 1]), 8000, step)
                tf.summary.text("t", ["a"], step)

        with tf.summary.create_file_writer("run").as_default() as writer:
            log(1)
            tf.function(log)(tf.constant(2, tf.int64))
        assert type(writer).__module__.startswith("tensorflow")
        model = tf.keras.Sequential([tf.keras.Input([2]), tf.keras.layers.Dense(1)])
        model.compile("sgd", "mse")
        callback = tf.keras.callbacks.TensorBoard("fit", histogram_freq=1, write_images=True)
        model.fit(np.ones((4, 2)), np.ones(4), epochs=2, callbacks=[callback], verbose=0)
    """
    assert "SummaryWarning" not in run_program(code, tmp_path).stderr
    shapes = {"s": [], "h": [30, 3], "h2": [2, 3], "i": [5], "a": [1, 2], "t": [1]}
    assert [
        (p.tag, p.step, [dim["size"] for dim in p.value["tensor"]["tensor_shape"].get("dim", [])])
        for p in judge.points(tmp_path / "run")
    ] == [(f"net/{name}", step, shape) for step in (1, 2) for name, shape in shapes.items()]
    tags = [point.tag for point in judge.points(tmp_path / "fit" / "train")]
    assert tags.count("epoch_loss") == tags.count("sequential/dense/kernel/image") == 2


@needs("notb")
def test_doctor_names_the_missing_package(tmp_path):
    (tmp_path / "events.out.tfevents.1").write_bytes(records.frame(event.file_version(1.0)))
    assert "without tensorboard" in command("doctor", ".", cwd=tmp_path, status=1).stdout
