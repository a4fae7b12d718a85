"""TensorBoard's x-axis, by `step_key`."""

import judge
import pytest
from helpers import needs, one_warning, script, warning_lines


@pytest.fixture
def logger(fresh_logger):
    return fresh_logger


def dump(logger, *rows):
    for row in rows:
        logger.logkvs(row)
        logger.dumpkvs()


def test_a_row_without_the_key_keeps_the_last_step_even_after_a_resume(logger, run):
    logger.configure(run, "csv,tensorboard", step_key="t")
    dump(logger, {"first": 1}, {"t": 2048, "r": 1}, {"eval": 5}, {"t": 4096.0, "r": 2})
    assert logger.get_step() == 4096
    logger.configure(run, "csv,tensorboard", step_key="t", resume=True)
    dump(logger, {"eval": 6, "t": None})
    logger.logkv("t", 5000)
    assert logger.get_step() == 5000
    logger.dumpkvs()
    assert judge.scalars(run / "tb") == {
        "first": [(0, 1)],
        "t": [(2048, 2048), (4096, 4096), (5000, 5000)],
        "r": [(2048, 1), (4096, 2)],
        "eval": [(2048, 5), (4096, 6)],
    }


def test_the_variable_serves_a_logger_that_nobody_configured(logger, run, monkeypatch):
    monkeypatch.setenv("TFCOMPAT_SUMMARY_STEP_KEY", "time/t")
    monkeypatch.setenv("OPENAI_LOGDIR", str(run))
    monkeypatch.setenv("OPENAI_LOG_FORMAT", "tensorboard")
    dump(logger, {"time": {"t": 10}, "r": 1}, {"time/t": "20", "r": 2})
    assert judge.scalars(run / "tb")["r"] == [(10, 1), (20, 2)]


def test_a_bad_step_costs_no_row(logger, run):
    logger.configure(run, "tensorboard", step_key="t")
    with one_warning("'t'", "keep the last step"):
        dump(logger, {"t": 7}, {"t": float("nan"), "r": 1})
    assert judge.scalars(run / "tb")["r"] == [(7, 1)]


@needs("each-python")
def test_a_key_that_never_came_is_reported_at_exit(tmp_path):
    code = """
        from tfcompat_summary import logger
        logger.configure("run", "tensorboard", step_key="timesteps")
        logger.logkv("total_timesteps", 5)
        logger.dumpkvs()
    """
    (line,) = warning_lines(script(code, cwd=tmp_path))
    assert "'timesteps'" in line and "'total_timesteps'" in line
