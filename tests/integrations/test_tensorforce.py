"""The recorder and the `summary_spec` helper, alone and in Tensorforce's agents."""

import functools
import inspect
import time

import judge
import pytest
from helpers import example, needs, python, warning_lines

from tfcompat_summary.integrations.tensorforce import AgentSummaries, MetaParameterRecorder


def decorated(function):
    return functools.wraps(function)(lambda *args, **kwargs: function(*args, **kwargs))


class Base:
    @decorated
    def __init__(self, discount=0.99, summary_spec=None, *, scope="base"):
        self.recorder = MetaParameterRecorder(inspect.currentframe())


class Agent(Base):
    def __init__(self, network, discount=0.5, **kwargs):
        local = discount / 2
        super().__init__(local, **kwargs)


class Served:
    def __init__(self, summary_spec, rate=0.1, backend="auto"):
        self.summaries = AgentSummaries(summary_spec, backend=backend)


def test_collects_arguments_up_through_subclasses_and_no_further():
    class Runner:
        def __init__(self, episodes):
            self.agent = Agent([1], scope="mine")

        def __eq__(self, other):
            return True

    assert Runner(5).agent.recorder.meta_params == {
        "AgentName": "Agent",
        "discount": 0.5,
        "network": [1],
        "scope": "mine",
        "summary_spec": None,
    }


def test_a_function_and_an_unfinished_object():
    def train(rate, **options):
        return MetaParameterRecorder(inspect.currentframe())

    class Named(Base):
        def __str__(self):
            return self.set_later

    assert train(1, seed=2).meta_params == {"AgentName": "train", "rate": 1, "seed": 2}
    assert Named().recorder.meta_params["AgentName"] == "Named"
    with pytest.raises(TypeError, match="currentframe"):
        MetaParameterRecorder(None)


def test_star_arguments_are_recorded_unless_they_get_a_name_further_in():
    class Stack:
        def __init__(self, rate, *layers):
            self.found = MetaParameterRecorder(inspect.currentframe()).meta_params

    class Forwarding(Stack):
        def __init__(self, *args):
            super().__init__(*args)

    class Keeping(Stack):
        def __init__(self, *sizes):
            super().__init__(0.1)

    assert Stack(0.1, 8, 4).found == {"AgentName": "Stack", "rate": 0.1, "layers": (8, 4)}
    assert Forwarding(0.1).found == {"AgentName": "Forwarding", "rate": 0.1}
    assert Forwarding(0.1, 8).found == {"AgentName": "Forwarding", "rate": 0.1, "layers": (8,)}
    assert Keeping(8, 4).found == {"AgentName": "Keeping", "rate": 0.1, "sizes": (8, 4)}


def test_merge_custom():
    spec = {"labels": [], "meta_dict": {"note": "hi"}}
    recorder = Agent([], summary_spec=spec).recorder
    with pytest.raises(ValueError, match="'discount'"):
        recorder.merge_custom({"new": 1, "discount": 2})
    with pytest.raises(TypeError, match="list"):
        recorder.merge_custom([])
    recorder.merge_custom(spec["meta_dict"])
    found = recorder.meta_params
    assert (found["note"], found["summary_spec"], found["discount"]) == ("hi", {"labels": []}, 0.5)
    assert "new" not in found and "meta_dict" in spec


def test_text_output(capsys):
    Agent([{"size": 8}], scope="a\x1b[2J").recorder.text_output()
    first, *lines, last = capsys.readouterr().out.splitlines()
    assert first == last and "= Agent =" in first
    assert '    network = [{"size": 8}]' in lines and r"    scope = a\x1b[2J" in lines


def test_writes_to_the_text_tab(writer, run):
    Agent([{"type": "a|b", "size": 8}], scope="<b>").recorder.write(writer, 3)
    assert judge.texts(run) == {
        "AgentName": [(3, "Agent")],
        "discount": [(3, "0.5")],
        "network": [(3, "|  | type | size |\n| --- | --- | --- |\n| 0 | a&#124;b | 8 |")],
        "scope": [(3, "<pre><code>&#60;b&#62;</code></pre>")],
        "summary_spec": [(3, "None")],
    }


@needs("numpy")
def test_conversions():
    import numpy as np

    recorder = Base().recorder
    assert recorder.convert_data_to_string("1. a") == "<pre><code>1. a</code></pre>"
    assert recorder.convert_list_to_string([1, None], format_type=1) == "[1, null]"
    assert recorder.convert_dictionary_to_string({1: 2}, eol="\r\n").endswith("\r\n| 1 | 2 |")
    assert recorder.convert_ndarray_to_md(np.eye(2)).endswith("| 1 | 0.0 | 1.0 |")


@needs("tensorflow")
def test_the_op_needs_no_feed_and_writes_the_same(tmp_path, writer, run):
    import tensorflow as tf

    v1 = tf if hasattr(tf, "Session") else tf.compat.v1
    recorder = Agent([{"size": 8}]).recorder
    with tf.Graph().as_default(), v1.Session() as session:
        v1.summary.scalar("loss", v1.placeholder(tf.float32, ()))
        with v1.summary.FileWriter(str(tmp_path / "op")) as file_writer:
            file_writer.add_summary(session.run(recorder.build_metagraph_list()))
    recorder.write(writer)
    assert judge.texts(tmp_path / "op") == judge.texts(run) != {}


@pytest.mark.parametrize("labels", [[], ["losses"], "print_configuration", ["configuration"]])
def test_each_label_does_only_its_part(run, capsys, labels, backend):
    spec = {"directory": run, "labels": labels, "meta_dict": {"note": "hi"}}
    summaries = Served(spec, backend=backend).summaries
    summaries.add_gradients([([1.0], "w")], 0)
    summaries.close()
    assert ("rate = 0.1" in capsys.readouterr().out) == (labels == "print_configuration")
    assert run.exists() == (labels == ["configuration"])
    if run.exists():
        tags = {"AgentName", "backend", "note", "rate", "summary_spec"}
        assert {point.tag for point in judge.points(run)} == set(judge.texts(run)) == tags


def test_bad_specs(run):
    assert Served(None).summaries.writer is None
    with pytest.raises(ValueError, match="'directory' for gradients"):
        Served({"labels": ["gradients"]})
    with pytest.raises(ValueError, match="not both"):
        Served({"steps": 1, "seconds": 1})
    with pytest.raises(ValueError, match="'rate'"):
        Served({"directory": run, "labels": ["configuration"], "meta_dict": {"rate": 1}})
    assert not run.exists()


@needs("numpy")
@pytest.mark.parametrize(
    "pace, written", [({}, [0, 1, 2, 3, 1]), ({"steps": 2}, [0, 2, 1]), ({"seconds": 25}, [0, 3])]
)
def test_gradients_at_the_pace_of_the_spec(run, monkeypatch, pace, written):
    summaries = Served({"directory": run, "labels": ["gradients"], **pace}).summaries
    for tick, step in enumerate([0, 1, 2, 3, 1]):
        with monkeypatch.context() as patch:
            patch.setattr(time, "monotonic", lambda tick=tick: 10 * tick)
            summaries.add_gradients([([1.0, 3.0], "dense/W")], step)
    summaries.close()
    assert judge.scalars(run)["gradients/dense/W/mean"] == [(step, 2) for step in written]


@needs("tensorflow")
def test_gradients_in_a_graph(run):
    import tensorflow as tf

    v1 = tf if hasattr(tf, "Session") else tf.compat.v1
    on = Served({"directory": run, "labels": ["gradients"], "steps": 2}).summaries
    with tf.Graph().as_default(), v1.Session() as session:
        weights, step = v1.Variable([1.0, 2.0], name="W"), v1.placeholder(tf.int32, ())
        pairs = [(tf.gradients(weights * weights, weights)[0], weights)]
        ops = [each.add_gradients(pairs, step) for each in (on, Served(None).summaries)]
        session.run(weights.initializer)
        for number in range(3):
            session.run(ops, {step: number})
    on.close()
    assert judge.scalars(run)["gradients/W/mean"] == [(0, 3), (2, 3)]


@needs("tensorforce")
def test_same_interface_as_tensorforce():
    from tensorforce.meta_parameter_recorder import MetaParameterRecorder as Theirs

    def parameters(function):
        return [(p.name, p.default) for p in inspect.signature(function).parameters.values()]

    for name in ["__init__", *(name for name in dir(Theirs) if name[0] != "_")]:
        assert parameters(getattr(MetaParameterRecorder, name)) == parameters(getattr(Theirs, name))


@needs("tensorforce")
def test_takes_the_place_of_the_recorder_in_a_real_agent(tmp_path, monkeypatch, capsys):
    from tensorforce.agents import VPGAgent, learning_agent

    def texts(name):
        agent = VPGAgent(
            states_spec={"type": "float", "shape": (2,)},
            actions_spec={"type": "int", "num_actions": 2},
            network_spec=[{"type": "dense", "size": 8}],
            discount=0.75,
            summary_spec={
                "directory": str(tmp_path / name),
                "labels": ["configuration", "print_configuration"],
                "meta_dict": {"Description": "a test"},
            },
        )
        agent.act([0, 0])
        agent.close()
        return judge.texts(tmp_path / name)

    theirs = texts("theirs")
    capsys.readouterr()
    monkeypatch.setattr(learning_agent, "MetaParameterRecorder", MetaParameterRecorder)
    ours = texts("ours")
    assert set(ours) == set(theirs)
    for tag in ("AgentName", "discount", "gae_lambda", "batch_size", "Description"):
        assert ours[tag] == theirs[tag][:1]
    assert "    discount = 0.75\n" in capsys.readouterr().out


@needs("tensorforce")
def test_example_names_gradients_after_variables(tmp_path):
    assert warning_lines(python(example("tensorforce_agent.py"), cwd=tmp_path)) == []
    run = tmp_path / "runs/tensorforce"
    assert judge.texts(run)["learning_rate"] == [(0, "0.001")]
    histograms = [point for point in judge.points(run) if "histo" in point.value]
    layers = ["categorical/parameterize/logits", "layered-network/apply/dense0/apply/linear"]
    variables = [f"ppo/actions-and-internals/{layer}/apply/{v}" for layer in layers for v in "Wb"]
    expected = [(f"gradients/{name}", step) for name in variables for step in (10, 19, 28, 37)]
    assert sorted(point[:2] for point in histograms) == expected
