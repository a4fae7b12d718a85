"""Settings, where trainers keep them.

The folders in ray_trials are kept from a sweep of Ray Tune, which no cell installs.
"""

import argparse
import json
import os
import pickle
import shutil
import sys
import zipfile
from pathlib import Path

import pytest
from helpers import needs, one_warning, our_warnings, python
from test_compare import members, write

import tfcompat_summary as tfs
from tfcompat_summary.cli import main

pytestmark = needs("numpy", "no-tensorflow")

HERE = Path(__file__).parent


def sizes(folder, tag):
    return {name: len(group.runs) for name, group in tfs.compare(folder, tag).items()}


@needs("trainers")
def test_sweeps_of_the_real_trainers(tmp_path):
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_TELEMETRY": "1", "HF_HOME": str(tmp_path)}
    usual_writer = {"PYTHONPATH": os.path.join(sys.prefix, "judge")}
    python(HERE / "sweeps.py", cwd=tmp_path, env={**offline, **usual_writer})

    for folder in ("lightning_csv", "lightning_events"):
        with one_warning("resumed", "version_3 + lightning_logs/version_4"):
            groups = tfs.compare(tmp_path / folder, "loss")
        assert {name: group.values.tolist() for name, group in groups.items()} == {
            f"rate={rate}": [[rate] * 4, [rate + 1] * 4] for rate in (0.25, 0.5)
        }
    for folder, tag, width in [
        ("face_events", "train/loss", "model/n_embd"),
        ("face_states", "loss", "n_embd"),
    ]:
        assert sizes(tmp_path / folder, tag) == {
            f"learning_rate=0.1, {width}=4": 2,
            f"learning_rate=0.1, {width}=8": 1,
            f"learning_rate=0.2, {width}=4": 1,
        }
    with one_warning("kept apart", "--group"):
        assert sizes(tmp_path / "agents", "train/value_loss") == {"A2C_1": 1, "A2C_2": 1}
    with one_warning("same seed"):
        assert sizes(tmp_path / "seeds", "train/value_loss") == {"a2c/1": 2, "a2c_seed1_2": 1}


@pytest.mark.parametrize("address", ["127.0.0.1", "192.168.100.101"])
@pytest.mark.parametrize("has_events", [True, False])
def test_trials_of_ray_tune(run, has_events, address):
    unwanted = None if has_events else shutil.ignore_patterns("events.*")
    shutil.copytree(str(HERE / "ray_trials"), str(run), ignore=unwanted)
    for table in run.glob("*/progress.csv"):
        table.write_text(table.read_text().replace("127.0.0.1", address))
    with our_warnings() as said:
        groups = tfs.compare(run, "ray/tune/loss" if has_events else "loss")
    assert said == []
    assert {name: group.values.tolist() for name, group in groups.items()} == {
        "lr=0.01": [[1, 0], [2, 1]],
        "lr=0.1": [[10, 9], [11, 10]],
    }
    assert next(iter(tfs.read_hparams(run).values())) == {"lr": 0.1, "net/w": "[4]", "seed": 0}


@pytest.mark.parametrize("tag", ["hyperparameters", "hyperparameters/text_summary"])
def test_cleanrls_table(tmp_path, tag):
    for env, rate, seed in [("Pong", 2.5e-05, 1), ("Pong", 2.5e-05, 2), ("Boxing", 2.5e-05, 1)]:
        settings = {"exp_name": "ppo", "env_id": env, "rate": rate, "seed": seed, "cuda": True}
        rows = [f"|{key}|{value}|" for key, value in settings.items()]
        with tfs.SummaryWriter(tmp_path / f"{env}__ppo__{seed}__170000000{seed}") as writer:
            writer.add_text(tag, "\n".join(["|param|value|", "|-|-|", *rows]))
            writer.add_scalar("y", seed, 0)
    assert tfs.read_hparams(tmp_path)["Boxing__ppo__1__1700000001"] == settings
    assert sizes(tmp_path, "y") == {"env_id=Boxing": 1, "env_id=Pong": 2}
    groups = tfs.compare(tmp_path, "y", panel="environment")
    assert [(group.panel, group.label) for group in groups.values()] == [
        ("Boxing", "ppo"),
        ("Pong", "ppo"),
    ]


def test_spinning_ups_config(tmp_path):
    for name, gamma, seed in [("slow", 0.99, 0), ("slow", 0.99, 10), ("fast", 0.9, 0)]:
        folder = tmp_path / name / f"{name}_s{seed}"
        folder.mkdir(parents=True)
        place = {"exp_name": name, "output_dir": str(folder)}
        state = {"output_file": {f"<_io.TextIOWrapper name='{folder}'>": {"mode": "w"}}, **place}
        config = {
            "env_fn": f"<function <lambda> at 0x7f{seed}>",
            "exp_name": name,
            "gamma": gamma,
            "logger": {f"<spinup.utils.logx.EpochLogger object at 0x7e{seed}>": state},
            "logger_kwargs": place,
            "seed": seed,
        }
        (folder / "config.json").write_text(json.dumps(config))
        (folder / "progress.txt").write_text("y\n1\n")
    groups = tfs.compare(tmp_path, "y").values()
    assert [(group.hparams["gamma"], len(group.runs)) for group in groups] == [(0.9, 1), (0.99, 2)]


@needs("yaml")
@pytest.mark.parametrize("logs", ["tb", "lightning_logs/version_0"])
def test_hydras_numbered_jobs_are_settings(tmp_path, logs):
    for job, lr in enumerate([0.1, 0.2]):
        write(tmp_path / str(job) / logs)
        (tmp_path / str(job) / ".hydra").mkdir()
        (tmp_path / str(job) / ".hydra" / "config.yaml").write_text(f"optimizer:\n  lr: {lr}\n")
    assert members(tmp_path) == {
        "optimizer/lr=0.1": [f"0/{logs}"],
        "optimizer/lr=0.2": [f"1/{logs}"],
    }


class MakesFolder:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (self.path,)


@needs("yaml")
def test_reading_settings_runs_no_code(run):
    write(run)
    mark = str(run / "mark")
    (run / "hparams.yaml").write_text(
        f"lr: 1\na: !!python/object/apply:os.mkdir [{json.dumps(mark)}]\n"
        "b: &b !!python/object:missing.Net {width: 2, owner: *b}\n"
    )
    with zipfile.ZipFile(str(run / "training_args.bin"), "w") as archive:
        arguments = argparse.Namespace(epochs=3, c=MakesFolder(mark))
        archive.writestr("training_args/data.pkl", pickle.dumps(arguments, 2))
    settings = tfs.read_hparams(run)["."]
    assert [settings[key] for key in ("lr", "b/width", "epochs")] == [1, 2, 3]
    assert not os.path.exists(mark)


@pytest.mark.parametrize("name", ["params.json", "hparams.yaml", "training_args.bin"])
def test_a_damaged_file_of_settings_is_named(tmp_path, name):
    write(tmp_path / "a")
    (tmp_path / "a" / name).write_text('{"lr": ')
    with one_warning("left out", os.path.join("a", name)):
        assert list(tfs.compare(tmp_path, "y")) == ["a"]


def test_show_lists_only_the_first_of_many_settings(run, capsys):
    write(run)
    (run / "args.json").write_text(json.dumps({f"k{number}": number for number in range(100)}))
    assert main(["show", str(run)]) == 0
    assert "k29=29 and 70 more, which --json lists\n" in capsys.readouterr().out
