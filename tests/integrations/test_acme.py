"""The Acme loggers, alone and in Acme."""

import csv
import os
import pickle
import sys
import types
from pathlib import Path

import judge
import pytest
from helpers import example, needs, one_warning, our_warnings, python, warning_lines

from tfcompat_summary.integrations.acme import TFSummaryLogger, make_logger_factory


def write(logger, *rows):
    with logger:
        for row in rows:
            logger.write(row)


def table(folder):
    with open(folder / "logs.csv", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_tags_and_steps(run, backend):
    logger = TFSummaryLogger(run, "actor", "steps", backend=backend)
    row = {"episode_return": 1.5, "steps": 10}
    write(logger, row, {"episode_return": 2, "steps": 1e7})
    assert logger.summary.backend == backend
    assert judge.scalars(run) == {"actor/EpisodeReturn": [(10, 1.5), (10**7, 2)]}
    assert row == {"episode_return": 1.5, "steps": 10}


def test_without_a_steps_key_rows_count_from_zero(run):
    write(TFSummaryLogger(run), {"a": 5}, {}, {"b": 6, "a": 7})
    assert judge.scalars(run) == {"Logs/A": [(0, 5), (2, 7)], "Logs/B": [(2, 6)]}


def test_a_missing_steps_key_loses_no_row(run):
    with one_warning("'steps'", "'actor_steps', 'x'"):
        write(TFSummaryLogger(run, "a", "steps"), *({"x": n, "actor_steps": 9} for n in range(3)))
    assert judge.scalars(run)["a/X"] == [(0, 0), (1, 1), (2, 2)]


@pytest.mark.parametrize("bad", [None, "soon", float("nan")])
def test_a_row_without_a_usable_step_follows_the_one_before(run, bad):
    with one_warning("'steps'"):
        write(TFSummaryLogger(run, "a", "steps"), *({"x": 1, "steps": s} for s in (10, bad, 20)))
    assert [step for step, _ in judge.scalars(run)["a/X"]] == [10, 11, 20]


def test_a_fractional_step(run):
    with one_warning("1.5"):
        write(TFSummaryLogger(run, "a", "steps"), {"x": 3, "steps": 1.5})
    assert judge.scalars(run) == {"a/X": [(1, 3)]}


@pytest.mark.parametrize(
    "logdir, label, swapped",
    [
        ("actor", "/tmp/logs", True),
        ("actor", "experiment", True),
        ("my_agent", "~/tb", True),
        ("my_agent", "logs/first", True),
        ("my_agent", Path("out"), True),
        ("logs", "actor", False),
        ("out", "train/actor", False),
        ("out", "Logs", False),
        ("./actor", "train", False),
        ("actor", "actor", False),
    ],
)
def test_swapped_arguments(tmp_path, monkeypatch, logdir, label, swapped):
    monkeypatch.chdir(tmp_path)
    with our_warnings() as texts:
        write(TFSummaryLogger(logdir, label), {"x": 1})
    assert [str(tmp_path / logdir) in text and "swapped" in text for text in texts] == swapped * [1]
    assert judge.scalars(tmp_path / logdir) == {f"{label}/X": [(0, 1)]}


def test_no_value_is_fatal(run):
    row = {"x": 1, "note": "hi", "gap": None, "eval": {"top_1": 2}, "odd": {3j}}
    with one_warning("'a/Odd'", "text"):
        write(TFSummaryLogger(run, "a"), row, row)
    assert judge.scalars(run) == {"a/X": [(0, 1), (1, 1)], "a/Eval/Top1": [(0, 2), (1, 2)]}
    texts = judge.texts(run)
    assert texts["a/Note"] == [(0, "hi"), (1, "hi")]
    assert "{3j}" in texts["a/Odd"][1][1]


@needs("numpy")
def test_vectors(run):
    write(TFSummaryLogger(run, "a"), {"q": [1, 2, 6]})
    assert judge.points(run, "a/Q")[0].value["histo"]["sum"] == 9


@needs("jax")
def test_jax_arrays(run):
    import jax.numpy as jnp

    row = {"loss": jnp.float32(0.5), "q": jnp.arange(4), "steps": jnp.array(7.0)}
    write(make_logger_factory(run)("a", "steps"), row)
    assert judge.scalars(run / "a") == {"a/Loss": [(7, 0.5)]}
    assert judge.points(run / "a", "a/Q")[0].value["histo"]["sum"] == 6
    assert table(run / "a") == [{"loss": "0.5", "q": "[0, 1, 2, 3]", "steps": "7.0"}]


def test_keys_with_one_tag_stay_apart(run):
    with one_warning("'loss1'"):
        write(TFSummaryLogger(run, "a"), {"loss_1": 1, "loss1": 2}, {"loss1": 3})
    assert judge.scalars(run) == {"a/Loss1": [(0, 1)], "a/Loss1'": [(0, 2), (1, 3)]}


@needs("tensorflow")
def test_graph_mode(run, backend):
    import tensorflow as tf

    v1 = tf if hasattr(tf, "Session") else tf.compat.v1
    with tf.Graph().as_default(), TFSummaryLogger(run, "a", "steps", backend=backend) as logger:
        logger.write({"x": 1, "steps": 5})
        op = logger.write({"x": tf.constant(2.0), "steps": tf.constant(6)})
        with v1.Session() as session:
            session.run(op)
    assert judge.scalars(run) == {"a/X": [(5, 1), (6, 2)]}


def check_three_rows(folder, lines):
    assert judge.scalars(folder) == {"a/Loss": [(0, 1), (1, 2), (2, 3)]}
    assert judge.texts(folder) == {"a/Note": [(step, "hi") for step in range(3)]}
    if lines is not None:
        assert table(folder) == [{"loss": f"{n}.0", "note": "hi", "gap": ""} for n in (1, 2, 3)]
        assert lines == [f"[A] Gap = None | Loss = {n} | Note = hi" for n in (1, 2, 3)]


@pytest.fixture(params=["alone", "from the factory"])
def either(request, run):
    """A logger that writes into `run / "a"`, and the lines that it prints."""
    if request.param == "alone":
        return TFSummaryLogger(run / "a", "a"), None
    lines = []
    return make_logger_factory(run, time_delta=0, print_fn=lines.append)("a"), lines


@needs("tensorflow")
def test_each_run_of_the_op_is_a_row(run, either):
    import tensorflow as tf

    logger, lines = either
    v1 = tf if hasattr(tf, "Session") else tf.compat.v1
    with logger, tf.Graph().as_default(), v1.Session() as session:
        loss = v1.placeholder(tf.float32, [])
        op = logger.write({"loss": loss, "note": tf.constant("hi"), "gap": None})
        for number in (1, 2, 3):
            session.run(op, {loss: number})
    check_three_rows(run / "a", lines)


@needs("tf2")
def test_each_call_of_a_function_is_a_row(run, either, caplog):
    import tensorflow as tf

    logger, lines = either

    @tf.function
    def learn(loss):
        logger.write({"loss": loss, "note": "hi", "gap": None})

    with logger:
        for number in (1.0, 2.0, 3.0):
            learn(tf.constant(number))
    check_three_rows(run / "a", lines)
    assert "could not" not in caplog.text


@needs("tensorflow")
def test_an_op_that_never_ran(either):
    import tensorflow as tf

    with one_warning("'a/loss' never ran"), tf.Graph().as_default():
        write(either[0], {"loss": tf.constant(1.0)})


@pytest.mark.parametrize("outer", [False, True])
def test_a_key_that_a_row_holds_twice_is_renamed(run, either, outer):
    logger, lines = either
    rows = [{"a/b": 1, "a": {"b": 2}, "ok": 3}, {"a": {"b": 4}}]
    with one_warning("a/b'"):
        write(logger, *({"e": row} if outer else row for row in rows))
    start = "a/E/" if outer else "a/"
    assert judge.scalars(run / "a") == {
        start + "A/B": [(0, 1)],
        start + "A/B'": [(0, 2), (1, 4)],
        start + "Ok": [(0, 3)],
    }
    if lines is not None:
        assert [row["e/" * outer + "a/b'"] for row in table(run / "a")] == ["2", "4"]


def test_no_key_or_nesting_is_fatal(run, either):
    row = {"ok": 1, "\udc80": 2}
    row["itself"] = row
    write(either[0], row)
    assert judge.scalars(run / "a") == {"a/Ok": [(0, 1)], "a/\\Udc80": [(0, 2)]}
    assert judge.texts(run / "a") == {"a/Itself": [(0, "{...}")]}


def test_the_factory_writes_to_all_three(run, backend, capsys):
    factory = make_logger_factory(run, time_delta=1e6, backend=backend)
    rows = [{"steps": 1, "the_loss": 0.5, "gap": None}, {"steps": 2, "late": "=1\x1b"}]
    write(pickle.loads(pickle.dumps(factory))("actor", "steps", 3), *rows)
    assert capsys.readouterr().out == "[Actor 3] Gap = None | Steps = 1 | The Loss = 0.5\n"
    assert table(run / "actor_3") == [
        {"steps": "1", "the_loss": "0.5", "gap": "", "late": ""},
        {"steps": "2", "the_loss": "", "gap": "", "late": "'=1\x1b"},
    ]
    assert judge.scalars(run / "actor_3") == {"actor/TheLoss": [(1, 0.5)]}


def test_loggers_with_one_name_stay_apart_and_in_the_folder(run):
    lines = []
    factory = make_logger_factory(run, time_delta=0, print_fn=lines.append)
    for n, label in enumerate(["actor", "actor", "../\x1b"]):
        write(factory(label), {"x": n}, {"x": n})
    assert judge.scalars(run / "actor") == {"actor/X": [(0, 0), (1, 0)]}
    assert judge.scalars(run / "actor.2") == {"actor/X": [(0, 1), (1, 1)]}
    assert os.listdir(run.parent) == ["run"] and len(os.listdir(run)) == 3
    assert len(lines) == 6 and lines[-1] == r"[../\x1b] X = 2"


@needs("sampled-tensorflow")
def test_example_with_actors_in_other_processes(tmp_path):
    assert warning_lines(python(example("acme_loggers.py"), cwd=tmp_path)) == []
    for n in range(2):
        returns = [(50 * episode, episode * (n + 1)) for episode in range(1, 21)]
        assert judge.scalars(tmp_path / f"runs/acme/actor_{n}") == {"actor/EpisodeReturn": returns}
    assert judge.scalars(tmp_path / "runs/acme/learner")["learner/CriticLoss"][0] == (1, 1)


@pytest.fixture
def acme(monkeypatch):
    """Launchpad has no build for this Python. Acme's loop only hands it a signal handler."""
    launchpad = types.ModuleType("launchpad")
    launchpad.register_stop_handler = launchpad.unregister_stop_handler = lambda handler: None
    monkeypatch.setitem(sys.modules, "launchpad", launchpad)
    import acme

    return acme


def run_loop(acme, logger, prefix=""):
    import dm_env
    from acme.utils.counting import Counter

    class Corridor(dm_env.Environment):
        def reset(self):
            self.left = 4
            return dm_env.restart(0)

        def step(self, action):
            self.left -= 1
            return (dm_env.transition if self.left else dm_env.termination)(0.5, 0)

        observation_spec = action_spec = lambda self: dm_env.specs.Array((), int)

    class Walker(acme.Actor):
        select_action = observe_first = observe = update = lambda *args, **kwargs: 0

    acme.EnvironmentLoop(Corridor(), Walker(), Counter(prefix=prefix), logger).run(num_episodes=3)
    logger.close()


@needs("acme")
@pytest.mark.parametrize("steps_key", [None, "steps"])
def test_same_tags_steps_and_values_as_acme(acme, tmp_path, steps_key):
    import numpy as np
    from acme.utils import loggers
    from acme.utils.loggers import tf_summary

    ours = TFSummaryLogger(tmp_path / "ours", "actor", steps_key)
    theirs = tf_summary.TFSummaryLogger(str(tmp_path / "theirs"), "actor", steps_key)
    assert isinstance(ours, loggers.Logger)
    run_loop(acme, loggers.Dispatcher([ours, theirs], loggers.to_numpy))
    expected = {}
    for point in judge.points(tmp_path / "theirs"):
        (number,) = np.frombuffer(point.value["tensor"]["tensor_content"], np.float32)
        expected.setdefault(point.tag, []).append((point.step, number))
    assert len(expected["actor/EpisodeReturn"]) == 3
    assert judge.scalars(tmp_path / "ours") == expected


@needs("acme")
def test_the_wrong_steps_key_in_acmes_loop(acme, run):
    with one_warning("'steps'", "'actor_steps'"):
        run_loop(acme, TFSummaryLogger(run, "actor", "steps"), prefix="actor")
    assert judge.scalars(run)["actor/ActorSteps"] == [(0, 4), (1, 8), (2, 12)]


@needs("acme")
def test_the_factory_in_acmes_loop(acme, run):
    run_loop(acme, make_logger_factory(run)("actor", instance=0), prefix="actor")
    assert judge.scalars(run / "actor_0")["actor/EpisodeReturn"] == [(4, 2), (8, 2), (12, 2)]
    assert [row["actor_episodes"] for row in table(run / "actor_0")] == ["1", "2", "3"]
