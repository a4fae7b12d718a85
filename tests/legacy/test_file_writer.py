"""What our FileWriter does beyond TensorFlow's. test_programs.py has what they share."""

import os
import signal

import judge
import pytest
from helpers import needs, one_warning, script

from tfcompat_summary.legacy.shims.file_writer import FileWriter
from tfcompat_summary.legacy.shims.summary_iterator import summary_iterator

pytestmark = needs("messages")


def point(number, summary_pb2=None):
    summary = (summary_pb2 or judge.messages()[1]).Summary()
    summary.value.add(tag="x", simple_value=number)
    return summary


def test_writers_in_one_second_and_writes_after_close_lose_nothing(run):
    first, second = FileWriter(run), FileWriter(run)
    first.add_summary(point(1), 1)
    second.add_summary(point(2), 2)
    assert judge.scalars(run) == {"x": [(1, 1), (2, 2)]}
    first.close()
    second.close()
    first.add_summary(point(3), 3)
    second.reopen()
    second.add_summary(point(4), 4)
    assert judge.scalars(run) == {"x": [(n, n) for n in range(1, 5)]}
    first.close()
    second.close()


@needs("no-tensorflow", "posix")
def test_a_fork_and_a_kill_lose_nothing(tmp_path):
    code = """
        import os, signal, tfcompat_summary
        tfcompat_summary.patch()
        import tensorflow as tf

        writer = tf.summary.FileWriter("run")
        child = os.fork()
        value = tf.Summary.Value(tag="parent" if child else "child", simple_value=1)
        writer.add_summary(tf.Summary(value=[value]), 2)
        if child:
            os.wait()
        os.kill(os.getpid(), signal.SIGKILL)
    """
    script(code, cwd=tmp_path, status=-signal.SIGKILL)
    assert judge.scalars(tmp_path / "run") == {"parent": [(2, 1)], "child": [(2, 1)]}


@needs("tf1.15+", "tensorboard")
def test_tensorboards_messages_beside_tensorflow(run):
    from tensorboard.compat.proto import graph_pb2, summary_pb2

    graph = graph_pb2.GraphDef(node=[{"name": "only"}])
    with FileWriter(run, graph) as writer:
        writer.add_summary(point(1, summary_pb2), 2)
    assert judge.events(run)[0]["graph_def"] == graph.SerializeToString()
    assert judge.scalars(run) == {"x": [(2, 1)]}


@needs("tensorflow")
def test_a_graphs_plugin_assets(run):
    import tensorflow as tf
    from tensorflow.python.summary import plugin_asset

    class Asset(plugin_asset.PluginAsset):
        plugin_name = "mine"

        def assets(self):
            return {"note.txt": "hello"}

    graph = tf.Graph()
    plugin_asset.get_plugin_asset(Asset, graph)
    FileWriter(run, graph).close()
    assert (run / "plugins" / "mine" / "note.txt").read_text() == "hello"


def test_get_logdir_stays_true_after_chdir(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    writer = FileWriter("run")
    monkeypatch.chdir(tmp_path / "run")
    assert writer.get_logdir() == str(tmp_path / "run")
    with one_warning("nothing written"):
        writer.close()


@pytest.mark.parametrize(
    "call, error, words",
    [
        (lambda w: w.add_summary(None), TypeError, "Summary"),
        (lambda w: w.add_graph("graph"), TypeError, "GraphDef"),
        (lambda w: w.add_graph("graph", graph_def="graph"), ValueError, "not both"),
        (lambda w: w.add_session_log(point(1)), TypeError, "SessionLog"),
        (lambda w: w.add_meta_graph(point(1)), TypeError, "MetaGraphDef"),
        (lambda w: w.add_run_metadata(point(1), "tag"), TypeError, "RunMetadata"),
    ],
)
def test_bad_input_writes_nothing(run, call, error, words):
    with FileWriter(run) as writer:
        with pytest.raises(error, match=words):
            call(writer)
        writer.add_summary(point(1))
    assert len(judge.events(run)) == 1


@needs("tf2", "tensorboard")
def test_summary_iterator_on_what_tensorflow_2_wrote(run):
    import tensorflow as tf

    writer = tf.summary.create_file_writer(str(run))
    with writer.as_default():
        tf.summary.scalar("x", 0.25, step=1)
        tf.summary.histogram("weights", [1.0], step=2)
    writer.close()
    events = list(summary_iterator(os.fsencode(*judge.files(run))))
    scalar, histogram = (event.summary.value[0] for event in events[1:])
    assert (events[1].step, scalar.simple_value) == (1, 0.25)
    assert histogram.HasField("tensor")
