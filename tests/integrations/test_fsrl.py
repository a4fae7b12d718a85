"""The FSRL logger: alone, beside FSRL's own, and under its trainer."""

import csv
import inspect
import json
import math
import os
import pickle
import signal
import sys
import types

import judge
import pytest
from helpers import example, needs, one_warning, our_warnings, python, script, warning_lines

from tfcompat_summary.integrations.fsrl import TensorboardLogger

BIG = (2**24 + 1, 2**40 + 1, 2**24 + 3)


@pytest.fixture
def reopen(run):
    return lambda **options: TensorboardLogger(run.parent, name=run.name, **options)


def log_counters(logger, episode, env_step, gradient_steps):
    logger.store(tab="update", episode=episode, gradient_steps=gradient_steps)
    logger.write(env_step, display=False)


def restored(reopen):
    with reopen() as logger:
        return logger.restore_data()


def progress(run):
    with open(run / "progress.txt", encoding="utf-8", newline="") as file:
        return list(csv.reader(file, delimiter="\t"))


def test_means_go_to_the_files(reopen, run, backend, capsys):
    with reopen(backend=backend) as logger:
        logger.store("train", reward=1)
        logger.write_without_reset(5)
        assert logger.restore_data() == (0, 0, 0)
        logger.store("train", reward=[2, 4], cost=0.5)
        assert logger.stats_mean == {"train/reward": 2, "train/cost": 0.5}
        assert (logger.get_std("train/reward"), logger.get_mean("absent")) == (1, 0)
        logger.write(10, display_keys=["train/cost"])
        assert list(logger.logger_keys) == [] and logger.summary_writer.backend == backend
        assert logger.restore_data() == (0, 10, 0)
    assert judge.scalars(run / "tb") == {
        "train/reward": [(5, 1), (10, 2)],
        "train/cost": [(10, 0.5)],
        "update/env_step": [(10, 10)],
    }
    assert progress(run) == [
        ["Steps", "train/reward", "train/cost", "update/env_step"],
        ["10", "2.0", "0.5", "10.0"],
    ]
    assert capsys.readouterr().out.splitlines()[1:-1] == ["|      train/cost |             0.5 |"]


def test_a_bad_value_is_named_and_nothing_of_its_call_is_stored(reopen):
    with reopen() as logger:
        with pytest.raises(TypeError, match="'train/b'"):
            logger.store("train", a=1, b="text")
        logger.store(x=math.inf)
        logger.store(x=1)
        assert logger.stats_mean == {"x": math.inf}
        logger.write(0)


@needs("torch")
def test_tensors_and_arrays(reopen):
    import numpy as np
    import torch

    with reopen() as logger:
        logger.store(a=torch.tensor([1.0, 2.0], requires_grad=True), b=np.eye(2))
        assert logger.get_mean_list("ab") == [1.5, 0.5]
        log_counters(logger, np.int64(2**60 + 1), torch.tensor(9), torch.tensor([2**53 + 1]))
        assert logger.restore_data() == (2**60 + 1, 9, 2**53 + 1)


@pytest.mark.parametrize("counters", [(7, 1000, 55), BIG, (2**60 + 1, 2**62 + 1, 0)])
@pytest.mark.parametrize("log_txt", [True, False])
def test_restore_data(reopen, run, counters, log_txt):
    with reopen(log_txt=log_txt) as logger:
        assert logger.restore_data() == (0, 0, 0)
        log_counters(logger, *counters)
    assert (run / "progress.txt").exists() == log_txt
    assert restored(reopen) == counters


def test_a_counter_is_restored_to_its_last_value_not_its_mean(reopen):
    with reopen() as logger:
        logger.store("update", episode=1, gradient_steps=10)
        log_counters(logger, 5, 100, 50)
        assert logger.restore_data() == (5, 100, 50)
        logger.store("update", episode=6)
        logger.write_without_reset(120)
    assert restored(reopen) == (6, 120, 50)


@pytest.mark.parametrize("write", ["write", "write_without_reset"])
def test_a_run_that_started_again_is_restored_to_its_last_step(reopen, write):
    with reopen() as logger:
        log_counters(logger, 70, 10000, 550)
    with reopen() as logger:
        logger.store("update", episode=7, gradient_steps=55)
        getattr(logger, write)(1000)
    assert restored(reopen) == (7, 1000, 55)
    with reopen() as logger:
        logger.write(500)
    assert restored(reopen) == (7, 500, 55)


def test_notes_count_only_with_their_event(reopen, run):
    with reopen() as logger:
        log_counters(logger, *BIG)
        (path,) = judge.files(run / "tb")
        size = os.path.getsize(path)
        log_counters(logger, 2**25 + 1, 2**41, 2**25 + 1)
    os.truncate(path, size)
    assert restored(reopen) == BIG


def test_damaged_notes(reopen, run):
    with reopen() as logger:
        logger.store("update", episode=7)
        logger.write(1000)
    (run / "tb/counters.jsonl").write_text("damaged\n")
    with one_warning("counters.jsonl"):
        assert restored(reopen) == (7, 1000, 0)


def test_the_defaults_make_a_new_run_each_time(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for step in (1, 2):
        with TensorboardLogger() as logger:
            logger.write(step)
        run = tmp_path / "runs" / logger.name
        assert judge.scalars(run / "tb") == {"update/env_step": [(step, step)]}


def test_reopening_and_late_keys_keep_the_table(reopen, run):
    for step, row in enumerate([{"b": 1}, {"a\tb": 2, "Steps": 3}]):
        with reopen() as logger:
            logger.store(**row)
            logger.write(step)
    assert progress(run) == [
        ["Steps", "b", "update/env_step", "a\tb", "Steps'"],
        ["0", "1.0", "0.0", "", ""],
        ["1", "", "1.0", "2.0", "3.0"],
    ]


@pytest.mark.parametrize(
    "content",
    [
        b"Steps,a\n1,2\n",
        b"Steps\ta\r1\t2\r",
        b'Steps\t5"\n1\t2\n',
        b"Steps\ta\tb\n1\t1\t2\n2\t1\t99\t2\n",
    ],
)
def test_a_table_that_cannot_be_continued_is_kept(reopen, run, content):
    run.mkdir()
    (run / "progress.txt").write_bytes(content)
    with one_warning("progress.1.txt"), reopen() as logger:
        logger.write(3)
    assert (run / "progress.1.txt").read_bytes() == content
    assert progress(run) == [["Steps", "update/env_step"], ["3", "3.0"]]


def test_a_kept_file_that_is_no_table_does_not_stop_a_restore(reopen, run):
    with reopen() as logger:
        log_counters(logger, 7, 1000, 55)
    (run / "tb/counters.jsonl").unlink()
    (run / "progress.txt").write_bytes(b"PK\x03\x04")
    with one_warning("progress.1.txt"):
        assert restored(reopen) == (7, 1000, 55)


def test_config_is_kept_when_it_changes(reopen, run):
    config = {"lr": 1e-5, "net": {"sizes": (8,)}}
    with reopen() as logger:
        for each in ({"lr": 1}, config, config):
            logger.save_config(each, verbose=False)
        logger.write(0)
    expected = "lr: 1.0e-05\nnet:\n    sizes:\n        - 8\nname: run\n"
    assert (run / "config.yaml").read_text() == expected
    assert [path.read_text() for path in run.glob("config.yaml.*")] == ["lr: 1\nname: run\n"]
    assert "name" not in config


@needs("yaml")
def test_yaml_reads_the_config_back(reopen, run):
    import yaml

    texts = ["", "no", "Null", "1e3", "007", "12:30", "2020-01-01", "a: b #c", "!!python/name:x"]
    texts += ["- x", "*a", "<<", "~", " é\U0001f600\n\t\x00\x85\"'\\", "k" * 2000]
    config = {text: text for text in texts}
    config["numbers"] = [1e-5, -1e22, 0.1, math.inf, -math.inf, 2**70, True, None]
    config["nested"] = [[], {}, [[1], {"a": {"b": [2]}}], {"k" * 2000: [1]}]
    with reopen() as logger:
        logger.save_config(config)
        logger.write(0)
    assert yaml.safe_load((run / "config.yaml").read_text()) == {**config, "name": "run"}


@needs("sampled-tensorflow")
def test_checkpoints_without_torch(run, tmp_path):
    code = """
        import sys
        from tfcompat_summary.integrations.fsrl import TensorboardLogger

        logger = TensorboardLogger(".", name="run")
        logger.save_checkpoint("unset")
        logger.setup_checkpoint_fn(lambda: {"model": 1})
        for suffix in (None, 3, "best"):
            logger.save_checkpoint(suffix)
        logger.write(0)
        assert not {"torch", "tensorflow", "yaml", "fsrl"} & set(sys.modules)
    """
    script(code, cwd=tmp_path)
    saved = {path.name: pickle.loads(path.read_bytes()) for path in (run / "checkpoint").iterdir()}
    assert saved == {name: {"model": 1} for name in ("model.pt", "model_3.pt", "model_best.pt")}


def test_a_failed_checkpoint_leaves_the_earlier_one(reopen, run):
    with reopen() as logger:
        logger.write(0)
        logger.setup_checkpoint_fn(dict)
        logger.save_checkpoint()
        before = (run / "checkpoint/model.pt").read_bytes()
        logger.setup_checkpoint_fn(lambda: (n for n in "cannot be pickled"))
        with pytest.raises(TypeError):
            logger.save_checkpoint()
        with pytest.raises(ValueError, match="separator"):
            logger.save_checkpoint("/../x")
    assert [path.read_bytes() for path in (run / "checkpoint").iterdir()] == [before]


def test_print(reopen, capsys, monkeypatch):
    with reopen() as logger:
        logger.write(0, display=False)
        logger.print("a\x1b[2J\nb")
        monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
        logger.print("stop", "red")
    assert capsys.readouterr().out == "a\\x1b[2J\nb\n\x1b[1;31mstop\x1b[0m\n"


@needs("sampled-tensorflow")
def test_example_goes_on_when_run_again(tmp_path):
    done = [python(example("fsrl_resume.py"), cwd=tmp_path) for _ in range(2)]
    assert "after episode 12, at step 3000" in done[1].stdout and warning_lines(done[1]) == []
    steps = [row[0] for row in progress(tmp_path / "runs/fsrl")[1:]]
    assert steps == [str(1000 * epoch) for epoch in range(1, 7)]


@pytest.fixture
def theirs(monkeypatch):
    """FSRL's own class. It imports wandb, and here never uses it."""
    monkeypatch.setitem(sys.modules, "wandb", types.ModuleType("wandb"))
    from fsrl.utils import TensorboardLogger

    return TensorboardLogger


@needs("fsrl")
def test_same_interface_as_fsrl(theirs):
    def parameters(function):
        found = inspect.signature(function).parameters.values()
        return [(p.name, p.default) for p in found if p.kind != p.KEYWORD_ONLY]

    for name in ["__init__", *(name for name in dir(theirs) if name[0] != "_")]:
        their, our = getattr(theirs, name), getattr(TensorboardLogger, name)
        assert parameters(our) == parameters(their) if callable(their) else type(our) is property


@needs("fsrl")
def test_same_files_and_statistics_as_fsrl(theirs, tmp_path):
    import yaml

    found = []
    for kind, folder in ((theirs, tmp_path / "theirs"), (TensorboardLogger, tmp_path / "ours")):
        logger = kind(str(folder), True, "run")
        logger.save_config({"lr": 5e-4, "task": "Car", "sizes": [8, 8]})
        for step in (10, 20):
            for value in (0.1, [1, 2, step], 7):
                logger.store(tab="train", reward=value, cost=step)
                logger.write_without_reset(step - 1)
            spread = logger.get_std("train/reward")
            logger.write(step)
        logger.summary_writer.close()
        run = folder / "run"
        config = yaml.safe_load((run / "config.yaml").read_text())
        names = sorted(os.listdir(run))
        found.append((names, judge.scalars(run / "tb"), progress(run), config, spread))
    assert found[0] == found[1]


@needs("fsrl")
@pytest.mark.parametrize("counters", [(7, 1000, 55), BIG])
@pytest.mark.parametrize("shifted", [False, True])
def test_restores_and_continues_a_run_that_fsrl_wrote(theirs, reopen, run, counters, shifted):
    logger = theirs(str(run.parent), name=run.name)
    log_counters(logger, 1, 10, 2)
    if shifted:
        logger.store(late=0.5)
    log_counters(logger, *counters)
    logger.summary_writer.close()
    assert logger.restore_data() == (counters[1],) * 3
    before = progress(run)
    with our_warnings() as texts:
        assert restored(reopen) == counters
        with reopen() as ours:
            assert ours.restore_data() == counters
            log_counters(ours, *(n + 2 for n in counters))
    assert ["progress.1.txt" in text for text in texts] == [True] * shifted
    assert restored(reopen) == tuple(n + 2 for n in counters)
    assert progress(run)[:-1] == (before[:1] if shifted else before)


@needs("fsrl")
def test_without_its_table_fsrls_run_holds_float32_counters(theirs, reopen, run):
    logger = theirs(str(run.parent), name=run.name)
    log_counters(logger, *BIG)
    logger.summary_writer.close()
    table = run / "progress.txt"
    table.write_text(table.read_text().replace(f"{BIG[1]}\t", f"{BIG[1]}.0\t"))  # as pandas may
    assert restored(reopen) == BIG
    table.unlink()
    with our_warnings() as texts:
        assert restored(reopen) == (2**24, BIG[1], 2**24 + 4)
    assert ["float32" in text for text in texts] == [True, True]


@needs("fsrl")
def test_train_kill_and_resume_under_fsrls_trainer(tmp_path):
    program = os.path.join(os.path.dirname(__file__), "fsrl_training.py")
    env = {"NUMBA_DISABLE_JIT": "1"}  # Compiling takes longer than this training.
    first = python(program, "kill", cwd=tmp_path, env=env, status=-signal.SIGKILL)
    second = python(program, cwd=tmp_path, env=env)
    at_start, at_kill = map(json.loads, first.stdout.splitlines())
    assert (at_start, at_kill) == ([0, 0, 0], [5, 50, 5])
    assert json.loads(second.stdout.splitlines()[-1]) == at_kill
    assert warning_lines(first) == warning_lines(second) == []

    header, *rows = progress(tmp_path / "logs/run")
    assert [row[0] for row in rows] == ["20", "40", "70", "90"]
    assert {row[header.index("test/length")] for row in rows} == {"10.0"}
    steps = [step for step, _ in judge.scalars(tmp_path / "logs/run/tb")["train/reward"]]
    assert steps == sorted(steps) and set(steps) == set(range(10, 100, 10))
