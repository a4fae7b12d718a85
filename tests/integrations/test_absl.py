"""absl's real flags and its real log."""

import os
import re
import sys

import judge
import pytest
from helpers import example, needs, python, script, warning_lines

from tfcompat_summary import SummaryWriter
from tfcompat_summary.integrations.absl import AbslOutputFormat


def log_lines(process):
    """The level and the text of each of absl's lines."""
    return re.findall(r"(?m)^([IWE])\d{4} .*?\] (.*)$", process.stderr)


def hparams(run):
    from tensorboard.plugins.hparams import plugin_data_pb2

    (point,) = judge.points(run, "_hparams_/session_start_info")
    data = plugin_data_pb2.HParamsPluginData.FromString(
        point.value["metadata"]["plugin_data"]["content"]
    )
    return {key: x.ListFields()[0][1] for key, x in data.session_start_info.hparams.items()}


def config_keys(run):
    ((_, table),) = judge.texts(run)["config"]
    return [line.split()[1] for line in table.splitlines()[2:]]


@needs("absl", "sampled-tensorflow")
def test_example(tmp_path):
    done = python(example("absl_flags.py"), "-r", "0.25", "--steps=2", cwd=tmp_path)
    assert log_lines(done)[-2:] == [("I", "loss=0.25"), ("I", "loss=0.0625")]
    assert warning_lines(done) == []
    run = tmp_path / "runs/absl/tb"
    assert config_keys(run) == ["learning_rate", "steps", "warm_start"]
    assert "| learning_rate | 0.25 |" in judge.texts(run)["config"][0][1]


@needs("absl", "no-tensorflow", "tensorboard")
def test_flags_as_hparams(tmp_path):
    python(example("absl_flags.py"), "-r", "0.25", "--warm_start", cwd=tmp_path)
    found = hparams(tmp_path / "runs/absl/tb")
    assert found == {"learning_rate": 0.25, "steps": 5, "warm_start": True}
    assert found["warm_start"] is True


@needs("absl", "sampled-tensorflow")
def test_flags_of_all_the_programs_modules_and_of_no_library(tmp_path):
    (tmp_path / "model.py").write_text(
        "from absl import flags\nflags.DEFINE_list('layers', 'a,b', '')\n"
    )
    code = """
        from absl import app, flags
        from absl.testing import absltest
        import model
        from tfcompat_summary import SummaryWriter

        flags.DEFINE_string("name", None, "")
        app.run(lambda _: SummaryWriter("run").add_config(flags.FLAGS))
    """
    script(code, "--verbosity=1", cwd=tmp_path)
    assert sorted(config_keys(tmp_path / "run")) == ["layers", "name"]


@needs("tensorflow")
def test_tensorflows_flags_are_parsed_and_its_own_left_out(run, monkeypatch):
    import tensorflow as tf

    flags = (tf if hasattr(tf, "flags") else tf.compat.v1).flags
    flags.DEFINE_integer("depth", 3, "")
    monkeypatch.setattr(sys, "argv", ["train.py", "--depth=4"])
    if hasattr(flags, "FlagValues"):  # absl's, from 1.5; another test may have parsed them
        flags.FLAGS.unparse_flags()
    with SummaryWriter(run) as writer:
        writer.add_config(flags.FLAGS)
    assert config_keys(run) == ["depth"]
    assert "| depth | 4 |" in judge.texts(run)["config"][0][1]


@needs("absl", "sampled-tensorflow")
def test_levels_and_users_text(tmp_path):
    code = r"""
        from absl import app
        from tfcompat_summary import logger

        def main(_):
            logger.configure("run", ["absl"])
            logger.debug("hidden")
            logger.info("100%s", 1)
            logger.warn("careful")
            logger.error("broken")
            logger.logkvs({"b": "x\n\x1b%d", "a": 1 / 3, "c": None})
            logger.dumpkvs()
            logger.dumpkvs()

        app.run(main)
    """
    assert log_lines(script(code, cwd=tmp_path))[2:] == [
        ("I", "100%s 1"),
        ("W", "careful"),
        ("E", "broken"),
        ("I", r"a=0.333333, b=x\n\x1b%d, c=None"),
    ]


@needs("absl", "sampled-tensorflow")
def test_rows_that_absl_hides_by_default_are_warned_of(tmp_path):
    code = """
        from tfcompat_summary import logger

        for x in (1, 2, 3):
            if x == 3:
                from absl import logging
                logging.set_verbosity(logging.INFO)
            logger.logkv("x", x)
            logger.dumpkvs()
    """
    done = script(code, cwd=tmp_path, env={"OPENAI_LOG_FORMAT": "absl", "OPENAI_LOGDIR": "run"})
    (line,) = warning_lines(done)
    assert "set_verbosity" in line
    assert re.findall(r"x=\d", done.stderr) == ["x=3"]


@needs("absl", "sampled-tensorflow")
def test_the_class_is_the_formats(fresh_logger, run):
    assert type(fresh_logger.make_output_format("absl", run)) is AbslOutputFormat


def test_without_absl_the_error_comes_before_any_file(fresh_logger, run, monkeypatch):
    monkeypatch.setitem(sys.modules, "absl", None)
    with pytest.raises(ImportError, match="pip install absl-py"):
        fresh_logger.configure(run, ["csv", "absl"])
    assert not os.path.exists(run)
