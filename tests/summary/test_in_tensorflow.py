"""The `summary` functions in graphs, and beside the real `tf.summary`."""

import judge
import pytest
from helpers import needs

from tfcompat_summary import summary

pytestmark = needs("tensorflow")


def test_in_a_tf1_graph(writer, run):
    import tensorflow

    tf = getattr(tensorflow.compat, "v1", tensorflow)
    with tf.Graph().as_default(), tf.Session() as session:
        step = tf.placeholder(tf.int64, [])
        with writer.as_default(step), tf.name_scope("net"), summary.record_if(step > 0):
            ops = [summary.scalar("x", step * 2), summary.image("i", tf.zeros([2, 3, 3, 1]))]
        with summary.create_noop_writer().as_default():
            ops.append(summary.scalar("dropped", step))
        assert tf.get_collection("_SUMMARY_V2") == ops[:2]
        for number in range(3):
            session.run(ops, {step: number})
    assert judge.scalars(run) == {"net/x": [(1, 2), (2, 4)]}
    assert [point.step for point in judge.points(run, "net/i")] == [1, 2]


def program(api, tf, folder, in_function):
    import numpy as np

    step = tf.Variable(0, dtype=tf.int64)
    values = np.random.RandomState(0).uniform(size=(5, 4, 6, 3)).astype("float32")

    def log(x):
        api.scalar("a b/loss", x, description="why")
        with tf.name_scope("outer"):
            api.scalar("constant", 1.5, step=step * 10)
            with tf.name_scope("inner"), api.record_if(lambda: tf.equal(step % 2, 0)):
                api.image("images", values)
                api.image("images4", values, max_outputs=4)
                api.audio("clips", values[..., 0], 8000, max_outputs=2)
                api.histogram("spread", values)
                api.text("words", [["a", "b"]])

    log = tf.function(log) if in_function else log
    writer = api.create_file_writer(str(folder))
    with writer.as_default():
        api.experimental.set_step(step)
        for number in range(3):
            log(tf.constant(number / 2))
            step.assign_add(1)
        api.experimental.set_step(None)
    writer.close()


def seen(folder):
    """What TensorBoard's dashboards are given, with only the count of any files."""
    from tensorboard import data_compat
    from tensorboard.compat.proto.event_pb2 import Event
    from tensorboard.util.tensor_util import make_ndarray

    points = []
    for event in map(Event.FromString, judge.records(judge.files(folder)[0])):
        for value in map(data_compat.migrate_value, event.summary.value):
            plugin, array = value.metadata.plugin_data.plugin_name, make_ndarray(value.tensor)
            content = array.tolist() if array.dtype == object else array.round(9).tolist()
            if plugin in ("images", "audio"):
                content = content[:2] if plugin == "images" else None
            description = value.metadata.summary_description
            points.append((value.tag, event.step, plugin, array.shape, content, description))
    return sorted(points)


@needs("tf2", "tensorboard")
@pytest.mark.parametrize("in_function", [False, True])
def test_it_writes_what_the_real_one_does(tmp_path, in_function):
    import tensorflow as tf

    program(summary, tf, tmp_path / "ours", in_function)
    program(tf.summary, tf, tmp_path / "real", in_function)
    assert len(seen(tmp_path / "real")) == 16
    assert seen(tmp_path / "ours") == seen(tmp_path / "real")


@needs("tf2")
def test_all_of_it_inside_a_function(run):
    import tensorflow as tf

    writer = summary.create_file_writer(run)

    @tf.function
    def loop():
        with writer.as_default(), summary.record_if(True):
            for step in tf.range(3):
                summary.scalar("x", step * 2, step=step)

    loop()
    (points,) = judge.scalars(run).values()
    assert points == [(0, 0), (1, 2), (2, 4)]


@needs("server")
def test_the_arguments_are_those_of_the_real_one():
    import inspect

    import tensorflow as tf

    def parameters(function):
        return [(p.name, p.default) for p in inspect.signature(function).parameters.values()]

    for name in set(summary.__all__) - {"experimental"}:
        assert parameters(getattr(summary, name)) == parameters(getattr(tf.summary, name)), name
