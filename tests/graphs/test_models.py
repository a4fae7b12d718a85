"""add_graph and export_frozen_graph."""

import cell
import judge
import pytest
from helpers import needs, one_warning, our_warnings

import tfcompat_summary as tfs
from tfcompat_summary.environment.quirks import v1

X = [[1.0, 2.0]]


def graph_nodes(writer):
    try:
        from tensorflow.core.framework.graph_pb2 import GraphDef
    except ImportError:
        from tensorboard.compat.proto.graph_pb2 import GraphDef
    return GraphDef.FromString(judge.events(writer.logdir)[-1]["graph_def"]).node


def run_frozen(path, names, *inputs):
    import tensorflow as tf

    with tf.Graph().as_default(), v1(tf).Session() as session:
        tf.import_graph_def(v1(tf).GraphDef.FromString(path.read_bytes()), name="")
        return [
            each.tolist() for each in session.run(names.outputs, dict(zip(names.inputs, inputs)))
        ]


@pytest.fixture
def session():
    """A trained TF 1 model, y = 3x, with its training and saving ops around it."""
    import tensorflow as tf

    with tf.Graph().as_default(), v1(tf).Session() as session:
        x, weight = v1(tf).placeholder(tf.float32, [None, 2], "x"), tf.Variable(1.0)
        y = tf.multiply(x, weight, name="y")
        v1(tf).train.GradientDescentOptimizer(0.1).minimize(y)
        v1(tf).summary.histogram("h", y)
        v1(tf).train.Saver()
        session.run(weight.assign(3.0))
        yield session


@needs("tensorflow")
def test_a_tf1_graph(session, writer):
    for model in (session, session.graph, session.graph_def):
        writer.add_graph(model)
        assert {"x", "y"} < {node.name for node in graph_nodes(writer)}
    assert len(judge.events(writer.logdir)) == 3


@needs("tensorflow")
def test_freezing_a_tf1_graph(session, tmp_path):
    path = tmp_path / "new" / "model.pb"
    y = session.graph.get_tensor_by_name("y:0")
    for model, outputs in [(session, None), (session.graph, ["y"]), (session.graph_def, y)]:
        with our_warnings() as texts:
            names = tfs.export_frozen_graph(model, path, outputs=outputs)
        assert names == (["x:0"], ["y:0"]) and run_frozen(path, names, X) == [[[3, 6]]]
        assert ["if that is its loss" in text for text in texts] == [True] * (outputs is None)
    with pytest.raises(ValueError, match="no node named z"):
        tfs.export_frozen_graph(session, path, outputs=["z"])


@needs("tf1")
def test_the_ends_of_branches_loops_and_splits(tmp_path):
    import tensorflow as tf

    path = tmp_path / "model.pb"
    with tf.Graph().as_default() as graph:
        x = tf.placeholder_with_default([[0.0, 0.0]], [1, 2], "x")

        def body(count, total):
            tf.negative(total, name="unused")
            return count + 1, total + x

        total = tf.while_loop(lambda count, _: count < 2, body, [0, tf.zeros([1, 2])])[1]
        chosen = tf.cond(tf.constant(True), lambda: (total * 9, total)[1], lambda: -total)
        tf.split(chosen, 2, axis=1, name="halves")
    names = tfs.export_frozen_graph(graph, path)
    assert names == (["x:0"], ["halves:0", "halves:1"])
    assert run_frozen(path, names, X) == [[[2]], [[4]]]
    with pytest.raises(ValueError, match="no tensor named halves:2"):
        tfs.export_frozen_graph(graph, path, outputs=["halves:2"])


@needs("tf1")
def test_recurrent_and_normalizing_layers_in_a_monitored_session(tmp_path):
    import tensorflow as tf

    with tf.Graph().as_default():
        x = tf.placeholder(tf.float32, [None, 1, 2], "x")
        _, state = tf.nn.dynamic_rnn(tf.nn.rnn_cell.GRUCell(2), x, dtype=tf.float32)
        training = tf.placeholder_with_default(False, [])
        y = tf.identity(tf.layers.batch_normalization(state, training=training), "y")
        with tf.train.MonitoredSession() as session:
            names = tfs.export_frozen_graph(session, tmp_path / "m.pb")
            expected = session.run(y, {x: [X]}).tolist()
    assert names.inputs == ["x:0"] and names.outputs[1:] == ["y:0"]  # after the RNN's sequence
    assert run_frozen(tmp_path / "m.pb", names, [X])[1] == expected


@needs("tensorflow")
def test_a_logged_statistic_may_be_taken_for_the_output(tmp_path):
    import tensorflow as tf

    with tf.Graph().as_default() as graph:
        v1(tf).summary.scalar("mean", tf.reduce_mean(v1(tf).placeholder(tf.float32)))
    with one_warning("ends in Mean", "outputs="):
        tfs.export_frozen_graph(graph, tmp_path / "m.pb")


@needs("tf2")
def test_a_frozen_function_leaves_its_summaries_out(run, tmp_path):
    import tensorflow as tf

    weight, path = tf.Variable(3.0), tmp_path / "f.pb"
    with tfs.SummaryWriter(run) as writer:

        @tf.function(autograph=False)
        def function(x):
            writer.add_scalar("sum", tf.reduce_sum(x))
            writer.add_scalar("max", tf.reduce_max(x))
            return x * weight

        names = tfs.export_frozen_graph(function, path, tf.constant(X))
        assert run_frozen(path, names, X) == [[[3, 6]]] and b"PyFunc" not in path.read_bytes()
        function(tf.constant(X))
    assert judge.scalars(run) == {"sum": [(0, 3)], "max": [(0, 2)]}
    with one_warning("only in this process"):
        python = tf.function(lambda x: tf.numpy_function(abs, [x], x.dtype), autograph=False)
        tfs.export_frozen_graph(python, path, tf.constant(X))


@needs("tf2")
def test_a_recurrent_keras_model(tmp_path):
    import numpy as np
    import tensorflow as tf

    def model(**options):
        x = tf.keras.Input((1, 2), batch_size=1)
        return tf.keras.Model(x, tf.keras.layers.LSTM(3, **options)(x))

    forgetful, path = model(dropout=0.2), tmp_path / "k.pb"
    if cell.TF_VERSION == (2, 0):
        with pytest.raises(ValueError, match="TensorFlow loses its function"):
            tfs.export_frozen_graph(forgetful, path)
        return
    names = tfs.export_frozen_graph(forgetful, path)
    assert np.allclose(run_frozen(path, names, [X])[0], forgetful(np.float32([X])), atol=1e-5)
    with pytest.raises(ValueError, match="stateful RNN"):
        tfs.export_frozen_graph(model(stateful=True), tmp_path / "stateful.pb")
    assert not (tmp_path / "stateful.pb").exists()


@needs("tf2")
def test_a_function(writer, tmp_path):
    import numpy as np
    import tensorflow as tf

    weight = tf.Variable(3.0)
    function = tf.function(lambda a, b: (a * weight, a + b), autograph=False)
    with pytest.raises(ValueError, match="input_to_model"):
        writer.add_graph(function)
    example = np.zeros((1, 2), "f"), tf.TensorSpec([], tf.float32)
    writer.add_graph(function, example)
    assert "Mul" in {node.op for node in graph_nodes(writer)}
    names = tfs.export_frozen_graph(function, tmp_path / "f.pb", example)
    assert names.inputs == ["a:0", "b:0"]
    assert run_frozen(tmp_path / "f.pb", names, X, 1) == [[[3, 6]], [[2, 3]]]


@needs("tf2")
def test_a_frozen_functions_inputs_keep_their_order(tmp_path):
    import tensorflow as tf

    weight = tf.Variable(2.0)
    function = tf.function(lambda *numbers: weight * tf.stack(numbers))
    names = tfs.export_frozen_graph(function, tmp_path / "f.pb", (tf.constant(0.0),) * 12)
    assert run_frozen(tmp_path / "f.pb", names, *range(12)) == [list(range(0, 24, 2))]


@needs("tensorflow")
@pytest.mark.parametrize("style", ["sequential", "two inputs"])
def test_a_keras_model(run, tmp_path, style):
    import numpy as np
    import tensorflow as tf

    layers = tf.keras.layers
    if style == "sequential":
        model, inputs = tf.keras.models.Sequential([layers.Dense(3, input_shape=(2,))]), [X]
    else:
        pair, inputs = [layers.Input((2,)), layers.Input((2,))], [X, [[5.0, 7.0]]]
        model = tf.keras.models.Model(pair, layers.Dense(3)(layers.Concatenate()(pair)))
    with tfs.SummaryWriter(run) as writer:
        writer.add_graph(model)
    assert "MatMul" in {node.op for node in graph_nodes(writer)}
    names = tfs.export_frozen_graph(model, tmp_path / "k.pb")
    expected = model.predict([np.array(each, "f") for each in inputs])
    assert np.allclose(run_frozen(tmp_path / "k.pb", names, *inputs)[0], expected, atol=1e-5)


@needs("tf2")
def test_a_subclassed_keras_model_needs_an_example(run, tmp_path):
    import tensorflow as tf

    class Adder(tf.keras.Model):
        def call(self, x, y, training=False):
            return x + y

    with pytest.raises(ValueError, match="input_to_model"):
        tfs.export_frozen_graph(Adder(), tmp_path / "k.pb")
    names = tfs.export_frozen_graph(Adder(), tmp_path / "k.pb", (tf.constant(X),) * 2)
    assert run_frozen(tmp_path / "k.pb", names, X, X) == [[[2, 4]]]


@needs("torch")
def test_a_torch_module_and_its_gradients(writer):
    import torch

    model = torch.nn.Sequential(torch.nn.Linear(2, 1))
    writer.add_graph(model, torch.tensor(X))
    assert "aten::linear" in {node.op for node in graph_nodes(writer)}
    model(torch.tensor(X)).backward()
    writer.add_gradients(model, 4)
    found = judge.scalars(writer.logdir)
    assert found["gradients/0.weight/mean"] == [(4, 1.5)]
    assert found["gradients/0.weight/variance"] == [(4, 0.25)]


def wiring(writer):
    return {node.name: (node.op, list(node.input)) for node in graph_nodes(writer)}


@needs("onnx")
def test_an_onnx_model(writer, tmp_path):
    import onnx
    from onnx import helper

    nodes = [
        helper.make_node("Split", ["x:0"], ["/left", "/right"], num_outputs=2),
        helper.make_node("Clip", ["/right", "", "top"], ["y"]),
    ]
    x, y = (helper.make_tensor_value_info(name, 1, [None]) for name in ("x:0", "y"))
    top = helper.make_tensor("top", 1, [], [6.0])
    model = helper.make_model(helper.make_graph(nodes, "g", [x], [y], [top]))
    onnx.checker.check_model(model)
    onnx.save(model, tmp_path / "m.onnx")
    writer.add_onnx_graph(prototxt=tmp_path / "m.onnx")
    assert wiring(writer) == {
        "x_0": ("Placeholder", []),
        "top": ("Const", []),
        "left": ("Split", ["x_0"]),
        "y": ("Clip", ["left", "top"]),
    }


@needs("messages")
def test_an_openvino_model(writer, tmp_path):
    (tmp_path / "m.xml").write_text(
        '<net><layers><layer id="0" name="x" type="Parameter"/><layer id="1" name="y" type="ReLU"/>'
        '</layers><edges><edge from-layer="0" to-layer="1"/></edges></net>'
    )
    writer.add_openvino_graph(tmp_path / "m.xml")
    assert wiring(writer) == {"x": ("Parameter", []), "y": ("ReLU", ["x"])}


@pytest.mark.parametrize(
    "content", [b"", b"\xff<", b"<net/>", b"<?xml version='1.0' encoding='x'?>"]
)
def test_a_file_that_is_no_model(writer, tmp_path, content):
    (tmp_path / "model").write_bytes(content)
    for add in (writer.add_onnx_graph, writer.add_openvino_graph):
        with pytest.raises(ValueError, match=r"'graph': .*model (is not an|holds no)"):
            add(tmp_path / "model")


def test_what_is_no_model(writer):
    with pytest.raises(TypeError, match=r"'graph'.*got int"):
        writer.add_graph(5)
    with pytest.raises(ValueError, match="not a GraphDef"):
        writer.add_graph(b"\xff\xff")


def test_a_graph_in_the_place_where_file_writer_takes_it(run):
    with one_warning("add_graph"), tfs.SummaryWriter(run, object(), backend="python") as writer:
        writer.add_scalar("x", 1)
