"""The `summary` functions in graphs, and beside the real `tf.summary`."""

from types import SimpleNamespace

import judge
import pytest
from helpers import needs, script

from tfcompat_summary import read_hparams, summary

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


@needs("tf2", "tensorboard")
@pytest.mark.parametrize("in_function", [False, True])
def test_the_real_calls_land_in_our_run(tmp_path, in_function):
    import tensorflow as tf

    calls = {
        name: getattr(tf.summary, name) for name in "scalar image audio histogram text".split()
    }
    mixed = SimpleNamespace(**{**vars(summary), **calls})
    program(mixed, tf, tmp_path / "ours", in_function)
    program(tf.summary, tf, tmp_path / "real", in_function)
    assert len(judge.files(tmp_path / "ours")) == 1 and len(seen(tmp_path / "real")) == 16
    assert seen(tmp_path / "ours") == seen(tmp_path / "real")


@needs("tf2", "tensorboard", "sampled-tensorflow")
def test_a_library_that_imports_tensorflow_late(tmp_path):
    code = """
        from tfcompat_summary import summary

        def library(tag):
            import tensorflow as tf
            return bool(tf.summary.scalar(tag, 1))

        with summary.create_file_writer("outer").as_default(step=1):
            with summary.create_file_writer("inner").as_default(step=2):
                assert library("a")
            assert library("b")
        assert not library("c")
    """
    script(code, cwd=tmp_path)
    assert [point[:2] for point in judge.points(tmp_path / "inner")] == [("a", 2)]
    assert [point[:2] for point in judge.points(tmp_path / "outer")] == [("b", 1)]


@needs("tf2", "tensorboard")
def test_hparams_and_older_ops_land_in_our_run(tmp_path, run):
    import tensorflow as tf
    from tensorboard.plugins.hparams import api as hp
    from tensorflow.python.ops import summary_ops_v2 as older

    real, graph = tf.summary.create_file_writer(str(tmp_path / "real")), tf.Graph()
    with graph.as_default():
        tf.constant(1, name="one")
    zero = tf.compat.v1.Summary(value=[{"tag": "raw", "simple_value": 0}]).SerializeToString()
    with real.as_default():
        with summary.create_file_writer(run).as_default(3), tf.summary.record_if(True):
            hp.hparams({"units": 16})
            tf.summary.experimental.write_raw_pb(zero)
            older.scalar("old", 2.0, step=4)
            older.histogram("spread", [1.0, 2.0], step=4)
            older.image("image", tf.zeros([1, 2, 5, 3]), step=4)
            older.audio("audio", tf.zeros([1, 9, 1]), 8000.0, 1, step=4)
            getattr(older, "graph_v1", older.graph)(graph, 0)
            with summary.create_noop_writer().as_default():
                tf.summary.scalar("dropped", 1.0)
            tf.summary.flush()
        tf.summary.scalar("theirs", 1.0, step=0)
    assert tf.summary.experimental.get_step() is None
    assert [point.tag for point in judge.points(tmp_path / "real")] == ["theirs"]
    assert list(read_hparams(run).values()) == [{"units": 16}]
    assert judge.scalars(run) == {"raw": [(3, 0)], "old": [(4, 2)]}
    assert [point.tag for point in judge.points(run)][3:] == [
        "spread",
        "image/image/0",
        "audio/audio",
    ]
    (stored,) = [event["graph_def"] for event in judge.events(run) if "graph_def" in event]
    assert [node.name for node in tf.compat.v1.GraphDef.FromString(stored).node] == ["one"]


@needs("tf2")
def test_a_real_trace_lands_in_our_run(run):
    import tensorflow as tf

    with summary.create_file_writer(run).as_default():
        tf.summary.trace_on()
        tf.function(tf.square, autograph=False)(2.0)
        tf.summary.trace_export("trace", step=0)
    assert [point.tag for point in judge.points(run)] == ["trace"]


@needs("tf1.15+")
def test_a_real_call_in_a_tf1_graph(run):
    import tensorflow as tf

    with tf.Graph().as_default(), tf.compat.v1.Session() as session:
        step = tf.compat.v1.placeholder(tf.int64, [])
        with summary.create_file_writer(run).as_default(step):
            op = tf.compat.v2.summary.write("x", step * 2)
        session.run(op, {step: 4})
    assert [point[:2] for point in judge.points(run)] == [("x", 4)]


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


@needs("newest-tensorflow")
def test_the_arguments_are_those_of_the_real_one():
    import inspect

    import tensorflow as tf

    def parameters(function):
        return [(p.name, p.default) for p in inspect.signature(function).parameters.values()]

    for name in set(summary.__all__) - {"experimental"}:
        assert parameters(getattr(summary, name)) == parameters(getattr(tf.summary, name)), name
