"""Every command finds the same runs and tables in a folder."""

import json

import judge
import pytest
from helpers import needs

import tfcompat_summary as tfs

pytestmark = needs("numpy", "no-tensorflow")

TABLES = {
    "spinup/ppo_s0/progress.txt": "Epoch\tscore\n0\t1.5\n1\t2.5\n",
    "dreamer/metrics.jsonl": '{"step": 100, "score": 3.5}\n',
    "trainer/checkpoint-9/trainer_state.json": '{"log_history": [{"step": 9, "score": 4.5}]}',
    # These only repeat the events, or sum them up.
    "logger/progress.csv": "score\n9\n",
    "logger/tb/csv/metrics.csv": "score,step\n9,1\n",
    "results.csv": "score\n9\n",
    "logger/0.monitor.csv": "r,l,t\n7,1,0.5\n",
}
SCORES = {
    "dreamer": [(100, 3.5)],
    "logger/tb": [(5, 0.5)],
    "spinup/ppo_s0": [(1, 1.5), (2, 2.5)],
    "trainer": [(9, 4.5)],
}


@pytest.fixture(autouse=True)
def logs(tmp_path):
    with tfs.SummaryWriter(tmp_path / "logs" / "logger" / "tb") as writer:
        writer.add_scalar("score", 0.5, 5)
    for name, text in TABLES.items():
        (tmp_path / "logs" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "logs" / name).write_text(text)


def exported(cli, tag, *options):
    by_run = {}
    for row in json.loads(cli("export", "logs", "--format=json", *options).out):
        if row["tag"] == tag:
            by_run.setdefault(row["run"], []).append((row["step"], row["value"]))
    return by_run


@pytest.mark.filterwarnings("ignore:The rows of")
def test_each_command(cli, tmp_path):
    assert list(json.loads(cli("show", "logs", "--json").out)) == list(SCORES)
    assert exported(cli, "score") == SCORES
    assert sorted(tfs.compare("logs", "score", by="run")) == list(SCORES)
    report = cli("doctor", "logs", status=1).out
    assert [name for name in TABLES if str(tmp_path / "logs" / name) in report] == list(TABLES)[:3]

    cli("convert", "logs", "copy")
    assert {name: judge.scalars(tmp_path / "copy" / name)["score"] for name in SCORES} == SCORES
    assert list(json.loads(cli("show", "copy", "--json").out)) == list(SCORES)


def test_a_table_beside_events_counts_for_a_tag_that_they_lack(cli):
    assert exported(cli, "r", "--tag=r") == {"logger": [(1, 7)]}
    shown = json.loads(cli("show", "logs", "--tag=r", "--json").out)
    assert [name for name in shown if shown[name]["tags"]] == ["logger"]


def test_the_column_of_steps_can_be_named(cli):
    options = ["--run=spinup/*", "--step-key=Epoch"]
    assert exported(cli, "score", *options) == {"spinup/ppo_s0": [(0, 1.5), (1, 2.5)]}
    assert "no column 'x'" in cli("show", "logs", "--step-key=x", status=2).err


def test_a_table_that_cannot_be_read_is_named(cli, tmp_path):
    (tmp_path / "logs" / "dreamer" / "metrics.jsonl").write_text("{]\n")
    for words in (["show", "logs"], ["export", "logs"], ["convert", "logs", "copy"]):
        out, err = cli(*words)
        assert "ppo_s0" in out and "metrics.jsonl, line 1" in err and "is left out" in err
    cli("export", "logs", "--strict", status=2)
    cli("show", "logs/dreamer", status=2)
