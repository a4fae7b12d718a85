import csv
import io
import json
import math
import os
import subprocess
import sys

import pytest
from helpers import needs

from tfcompat_summary import SummaryWriter

pytestmark = needs("numpy", "no-tensorflow")


@pytest.fixture(autouse=True)
def runs(tmp_path):
    with SummaryWriter(tmp_path / "runs" / "a") as writer:
        for step in range(8):
            writer.log({"loss": 7 - step, "note": "hi"}, step, walltime=1.5)
    with SummaryWriter(tmp_path / "runs" / "b") as writer:
        writer.add_scalar('=x,"\x1b', math.nan, 3, walltime=2)


def test_show(cli):
    assert cli("show", "runs").out.splitlines() == [
        "a",
        "  tag   count  last step  last value",
        "  loss      8          7           0  █▇▆▅▄▃▂▁",
        "  note      8          7      (text)",
        "b",
        "  tag       count  last step  last value",
        r'  =x,"\x1b      1          3         nan',
    ]
    assert "note" not in cli("show", "runs", "--tag", "lo*").out


def test_export_csv(cli):
    rows = list(
        csv.reader(io.StringIO(cli("export", "runs", "--min-step", 3, "--max-step", 3).out))
    )
    assert rows == [
        ["run", "tag", "step", "wall_time", "value"],
        ["a", "loss", "3", "1.5", "4.0"],
        ["b", "'=x,\"\x1b", "3", "2.0", "nan"],
    ]


def test_export_json(cli, tmp_path):
    cli("export", "runs", "-o", "out/all.json")
    rows = json.loads((tmp_path / "out" / "all.json").read_text())
    assert rows[0] == {"run": "a", "tag": "loss", "step": 0, "wall_time": 1.5, "value": 7}
    assert len(rows) == 9 and rows[-1]["value"] == "NaN"
    lines = cli("export", "runs", "--format", "jsonl", "--run", "a").out.splitlines()
    assert list(map(json.loads, lines)) == rows[:8]
    nothing = cli("export", "runs", "--format", "json", "--tag", "none")
    assert json.loads(nothing.out) == [] and "no scalar" in nothing.err


def test_a_failed_export_keeps_the_older_file(cli, tmp_path):
    (tmp_path / "old.csv").write_text("kept")
    (tmp_path / "runs" / "b" / "x.tfevents").write_text("not a record at all")
    assert "corrupt" in cli("export", "runs", "--strict", "-o", "old.csv", status=2).err
    assert sorted(os.listdir(tmp_path)) == ["old.csv", "runs"]
    assert (tmp_path / "old.csv").read_text() == "kept"


def test_errors_are_one_line(cli):
    assert cli("show", "nowhere", status=2).err.endswith("nowhere does not exist\n")
    assert cli("show", "runs", "--run", "c", status=2).err.endswith("there are a, b\n")


def test_a_closed_pipe_is_quiet(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "tfcompat_summary", "export", str(tmp_path / "runs")]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


def test_progress_shows_on_a_terminal_and_is_wiped(cli, monkeypatch):
    monkeypatch.setattr("tfcompat_summary.cli.output._QUIET_SECONDS", 0)
    assert cli("show", "runs").err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    shown = cli("show", "runs").err
    assert "100% of events" in shown and shown.endswith(" \r")


def test_commands_work_on_a_terminal_without_tqdm(cli, monkeypatch):
    monkeypatch.setattr("tfcompat_summary.cli.output._QUIET_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setitem(sys.modules, "tqdm", None)
    out, err = cli("show", "runs")
    assert "loss" in out and err == ""
