"""Writing from inside TensorFlow's graphs, on every back end."""

import judge
import pytest
from helpers import after_tensorflow, needs, one_warning, our_warnings, script, warning_lines

from tfcompat_summary import SummaryWriter, summary

pytestmark = needs("tensorflow")


@pytest.fixture
def tf():
    import tensorflow

    return tensorflow


@pytest.fixture
def v1(tf):
    return tf.compat.v1 if hasattr(tf.compat, "v1") and hasattr(tf.compat.v1, "Session") else tf


def write_all(tf, writer, x, step):
    return [
        writer.add_scalar("s", x, step),
        writer.add_histogram("h", [x, x, 1.0], step),
        writer.add_image("i", x * tf.ones([2, 5, 3]) / 8, step),
        writer.add_text("t", tf.as_string(tf.cast(x, tf.int32)), step),
        writer.log({"row": {"x": x, "fixed": 7}, "note": "hi"}, step),
        writer.add_scalar("only the step", 0.5, step),
    ]


def assert_all_written(folder):
    found = judge.scalars(folder)
    assert found["s"] == found["row/x"] == [(10, 2), (20, 4)]
    assert (found["row/fixed"], found["only the step"]) == (
        [(10, 7), (20, 7)],
        [(10, 0.5), (20, 0.5)],
    )
    assert judge.texts(folder) == {"t": [(10, "2"), (20, "4")], "note": [(10, "hi"), (20, "hi")]}
    assert [point.value["histo"]["sum"] for point in judge.points(folder, "h")] == [5, 9]
    assert [point.value["image"]["width"] for point in judge.points(folder, "i")] == [5, 5]


def test_in_a_graph_calls_return_ops(tf, v1, writer):
    with tf.Graph().as_default(), v1.Session() as session:
        x, step = v1.placeholder(tf.float32, []), v1.placeholder(tf.int64, [])
        ops = write_all(tf, writer, x, step)
        assert judge.events(writer.logdir) == []
        for number in (2, 4):
            session.run(ops, {x: number, step: 5 * number})
        assert writer.add_scalar("at once", 1) is None
    assert_all_written(writer.logdir)


def test_ops_that_never_ran(tf, v1, run, backend):
    with tf.Graph().as_default(), v1.Session() as session:
        writer = SummaryWriter(run, backend=backend)
        writer.add_scalar("forgotten", tf.constant(1.0))
        session.run(writer.log({"forgotten": tf.constant(1.0), "other": 2}))
        session.run(writer.add_scalar("ran", tf.constant(1.0)))
    with one_warning("for 'forgotten' never ran", "session.run"):
        writer.close()


@needs("tf2")
def test_an_array_is_written_as_it_was_at_the_call(tf, writer):
    import numpy as np

    @tf.function(autograph=False)
    def write():
        array = np.zeros(1)
        for array[0] in (1, 2):
            writer.add_scalar(f"x{array[0]:.0f}", array, tf.constant(7))

    write()
    assert judge.scalars(writer.logdir) == {"x1": [(7, 1)], "x2": [(7, 2)]}
    with pytest.raises(ValueError, match=r"'h'.*sparse"):
        writer.add_histogram("h", tf.SparseTensor([[0]], [1.0], [2]))


@needs("tf2")
def test_a_function_writes_on_every_call(tf, writer, caplog):
    counter = tf.Variable(0, dtype=tf.int64)

    @tf.function
    def train(x):
        counter.assign_add(10)
        write_all(tf, writer, x, counter)
        writer.add_scalar("no tensors", 1.0)
        if x > 3:
            writer.add_scalar("branch", x, counter)

    for number in (2.0, 4.0):
        train(tf.constant(number))
    assert_all_written(writer.logdir)
    found = judge.scalars(writer.logdir)
    assert (found["no tensors"], found["branch"]) == ([(0, 1), (1, 1)], [(20, 4)])
    assert "could not transform <bound method" not in caplog.text


@needs("tf2")
def test_an_error_in_a_function_names_the_tag(tf, writer):
    with pytest.raises(tf.errors.OpError, match=r"'vector'.*\(3,\)"):
        tf.function(lambda: writer.add_scalar("vector", tf.zeros(3)))()
    with pytest.raises(TypeError, match=r"'sound'.*belongs to a graph"):
        tf.function(lambda: writer.add_audio("sound", tf.zeros(3)), autograph=False)()


@needs("tf2.8+")
def test_under_xla_it_says_what_to_do(tf, writer):
    with pytest.raises(RuntimeError, match=r"'x'.*XLA.*outside"):
        tf.function(lambda x: writer.add_scalar("x", x), jit_compile=True)(tf.constant(1.0))


@needs("tf2.8+", "slow")
def test_the_first_replica_writes(tmp_path):
    code = """
        import tensorflow as tf
        from tfcompat_summary import summary
        (cpu,) = tf.config.list_physical_devices("CPU")
        halves = [tf.config.LogicalDeviceConfiguration()] * 2
        tf.config.set_logical_device_configuration(cpu, halves)
        strategy = tf.distribute.MirroredStrategy(["cpu:0", "cpu:1"])
        writer, step = summary.create_file_writer("run"), tf.Variable(0, dtype=tf.int64)

        def replica():
            number = tf.distribute.get_replica_context().replica_id_in_sync_group + 5
            writer.add_scalar("method", number, step)
            summary.scalar("tensor", number)
            summary.scalar("plain", 5)
            tf.summary.write("library", number)

        with writer.as_default(step), summary.record_if(lambda: step != 1):
            for call in (strategy.run, tf.function(strategy.run)):
                for _ in range(2):
                    call(replica)
                    step.assign_add(1)
    """
    (warning,) = warning_lines(script(code, cwd=tmp_path, start=after_tensorflow))
    assert "'method'" in warning and "strategy.reduce" in warning
    recorded = [(0, 5), (2, 5), (3, 5)]
    expected = {"tensor": recorded, "plain": recorded, "method": [(n, 5) for n in range(4)]}
    assert expected.items() <= judge.scalars(tmp_path / "run").items()
    assert [point.step for point in judge.points(tmp_path / "run", "library")] == [0, 2, 3]


def calls_into_python(function, *arguments):
    operations = function.get_concrete_function(*arguments).graph.get_operations()
    return sum(op.type == "PyFunc" for op in operations)


@needs("tf2")
def test_neighbouring_scalars_share_an_op(tf, run):
    values = [tf.constant(2**24 + 1), tf.constant([[0.5]], tf.half), tf.constant(True), 0.1, 7]
    values += [tf.Variable(0.25, dtype=tf.float64), tf.constant(1.5, tf.bfloat16)]
    counter = tf.Variable(2**53 + 1, dtype=tf.int64)

    def write(x):
        for number, value in enumerate(values * 5):
            writer.add_scalar(f"x{number}", value, [counter, None, -3, x][number % 4])

    function = tf.function(write, autograph=False)
    for name, call in (("eager", write), ("graph", function)):
        with SummaryWriter(run / name) as writer:
            call(tf.constant(1))
            call(tf.constant(2))
    assert calls_into_python(function, tf.constant(1)) == 2
    eager, graph = (
        [(p.tag, p.step, p.value) for p in judge.points(run / name)] for name in ("eager", "graph")
    )
    assert len(eager) == 70 and graph == eager


@needs("tf2")
def test_writers_share_an_op_and_keep_their_own_points(tf, run):
    import numpy as np

    plain, buffered = SummaryWriter(run / "plain"), SummaryWriter(run / "buffered", buffered=True)

    @tf.function(autograph=False)
    def write(zero, wide, step):
        for writer in (plain, buffered):
            writer.add_scalar("zero", zero, step)
            with writer.as_default(), summary.record_if(step > 1):
                summary.scalar("late", zero + 5, step)
            writer.add_scalar("wide", wide, step)
            writer.add_scalar("wide", 7)

    with plain, buffered:
        first = np.array(-0.0, "float32"), np.array(-0.0), np.array(1)
        write(*first)
        with our_warnings() as texts:
            write(np.array(0.0, "float32"), np.array(1e300), np.array(3))
    assert len(texts) == 2 and all("infinity" in text for text in texts)
    assert calls_into_python(write, *map(tf.constant, first)) == 1
    expected = {
        "zero": [(1, -0.0), (3, 0.0)],
        "wide": [(1, -0.0), (2, 7.0), (3, float("inf")), (4, 7.0)],
        "late": [(3, 5.0)],
    }
    for name in ("plain", "buffered"):  # Only as text do the two zeros differ.
        assert repr(judge.scalars(run / name)) == repr(expected)


@needs("tf2")
def test_scalars_keep_their_place_among_other_effects(tf, run):
    writer, variable = SummaryWriter(run), tf.Variable(0.0)

    @tf.function
    def write(x):
        writer.add_scalar("x", variable)
        variable.assign_add(1.0)
        done = writer.add_scalar("x", variable)
        with tf.control_dependencies([done]):
            done = writer.add_scalar("x", 2.0)
        writer.add_scalar("x", tf.cast(done, tf.float32) * 3)
        for number in tf.range(4, 6):
            writer.add_scalar("x", number)
        writer.add_scalar("x", 6)
        tf.debugging.assert_positive(x)
        writer.add_scalar("x", 7)

    with writer, pytest.raises(tf.errors.InvalidArgumentError):
        write(tf.constant(-1.0))
    assert judge.scalars(run) == {"x": [(n, n) for n in range(7)]}


GRADIENTS = {
    "gradients/dense/mean": 3,
    "gradients/dense/variance": 1,
    "gradients/table/mean": 0.5,
    "gradients/table/variance": 0.75,
}


def model(tf):
    names = {"dense": [1.0, 2.0], "table": [0.0] * 4, "unused": 1.0}
    return [tf.Variable(value, name=name) for name, value in names.items()]


def loss(tf, dense, table, _):
    return tf.reduce_sum(dense * dense) + tf.reduce_sum(tf.gather(table, [1, 1]))


def assert_gradients(folder, steps):
    expected = {tag: [(step, number) for step in steps] for tag, number in GRADIENTS.items()}
    assert judge.scalars(folder) == expected
    assert judge.points(folder, "gradients/table")[0].value["histo"]["num"] == 4


def test_gradients_of_a_graph(tf, v1, writer):
    with tf.Graph().as_default(), v1.Session() as session:
        variables = model(tf)
        found = tf.gradients(loss(tf, *variables), variables)
        session.run(v1.global_variables_initializer())
        with one_warning("'gradients/unused'"):
            session.run(writer.add_gradients(zip(found, variables), tf.constant(1)))
        writer.add_gradients(zip(session.run(found[:2]), variables), step=2)
    assert_gradients(writer.logdir, [1, 2])


@needs("tf2")
def test_gradients_of_a_tape(tf, writer):
    variables = model(tf)

    def train(step):
        with tf.GradientTape() as tape:
            value = loss(tf, *variables)
        writer.add_gradients(zip(tape.gradient(value, variables), variables), step)

    with one_warning("'gradients/unused'"):
        train(1)
        tf.function(train, autograph=False)(tf.constant(2))
    assert_gradients(writer.logdir, [1, 2])


@needs("tf2")
def test_keras_variables_keep_their_layers_names(tf, writer):
    layers = [tf.keras.layers.Dense(1, name=name, use_bias=False) for name in "ab"]
    for layer in layers:
        layer(tf.ones([1, 1]))
    writer.add_gradients([(tf.ones(2), layer.kernel) for layer in layers])
    assert {"gradients/a/kernel/mean", "gradients/b/kernel/mean"} < set(
        judge.scalars(writer.logdir)
    )


def test_a_plain_write_leaves_no_graph_for_a_forked_child_to_destroy(tf, run, monkeypatch):
    import concurrent.futures

    with SummaryWriter(run, backend="tf1") as writer:
        writer.add_scalar("x", 0)
        monkeypatch.setattr(tf.Graph, "__init__", lambda *_: pytest.fail("made a graph"))
        with concurrent.futures.ThreadPoolExecutor() as pool:
            pool.submit(writer.add_scalar, "x", 1).result()
    with SummaryWriter(run, backend="tf1") as writer:
        writer.add_scalar("x", 2, 2)
    monkeypatch.undo()
    assert judge.scalars(run) == {"x": [(0, 0), (1, 1), (2, 2)]}
