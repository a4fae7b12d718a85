import csv
import io
import json
import math
import os
import random
import subprocess
import sys

import pytest
from helpers import needs

import tfcompat_summary as tfs
from tfcompat_summary import SummaryWriter

pytestmark = needs("numpy", "no-tensorflow")


@pytest.fixture(autouse=True)
def runs(tmp_path):
    with SummaryWriter(tmp_path / "runs" / "a") as writer:
        for step in range(8):
            writer.log({"loss": 7 - step, "note": "hi"}, step, walltime=1.5)
    with SummaryWriter(tmp_path / "runs" / "b") as writer:
        writer.add_scalar('=x,"\x1b', math.nan, 3, walltime=2)


def test_show(cli, monkeypatch):
    monkeypatch.setattr("time.time", lambda: 121.6)
    assert cli("show", "runs").out.splitlines() == [
        "a  (written 2 min ago)",
        "  tag   count  last step  last value  min  max",
        "  loss      8          7           0    0    7  █▇▆▅▄▃▂▁",
        "  note      8          7      (text)",
        "b  (written 119 s ago)",
        "  tag       count  last step  last value  min  max",
        r'  =x,"\x1b      1          3         nan',
    ]
    assert cli("show", "runs/a", "runs/b") == cli("show", "runs")
    assert "note" not in cli("show", "runs", "--tag", "lo*").out


def test_show_gives_each_of_many_runs_one_row(cli, monkeypatch, tmp_path):
    for seed in range(9):
        with SummaryWriter(tmp_path / "sweep" / f"s{seed}") as writer:
            writer.add_hparams({"lr": 0.1, "seed": seed})
            writer.add_scalar("loss", 0.0003, 50, walltime=1)
    monkeypatch.setattr("time.time", lambda: 7201)
    header, first, *rest = cli("show", "sweep").out.splitlines()
    assert header == "run  written  last step    loss  hyperparameters"
    assert first == "s0   2 h ago         50  0.0003  seed=0" and len(rest) == 8
    assert cli("show", "sweep", "--run=s1").out.splitlines()[1] == "  lr=0.1, seed=1"
    loss = {"tag": "loss", "kind": "scalar", "count": 1, "last_step": 50}
    assert json.loads(cli("show", "sweep", "--json").out)["s1"] == {
        "wall_time": 1,
        "hparams": {"lr": 0.1, "seed": 1},
        "tags": [{**loss, "last_value": 0.0003, "min": 0.0003, "max": 0.0003}],
    }


def test_export_wide_with_hparams_and_short_numbers(cli, run):
    with SummaryWriter(run) as writer:
        writer.add_hparams({"depth": 3})
        writer.log({"lr": 0.0003, "step": 123456792}, 1, walltime=5)
        writer.log({"lr": 1e20}, 1, walltime=6)
    assert cli("export", run, "--wide", "--hparams").out.splitlines() == [
        "run,step,wall_time,lr,step',hparams/depth",
        ".,1,5.0,0.0003,123456792.0,3",
        ".,1,6.0,1e+20,,3",
    ]


@needs("pandas")
@pytest.mark.parametrize("wide", [False, True])
def test_a_dataframe_is_what_export_writes(cli, tmp_path, wide):
    import pandas

    with SummaryWriter(tmp_path / "runs" / "b") as writer:
        writer.add_hparams({"lr": 0.5, "name": "x"})
        for step in (1, 2, 1):
            writer.log({"step": step, "loss": 0.25}, step, walltime=3.5)
    (tmp_path / "runs" / "c").mkdir()
    (tmp_path / "runs" / "c" / "metrics.csv").write_text("loss,step\n1.5,10\n")
    options = ["--wide"] * wide + ["--tag=loss", "--tag=step", "--hparams"]
    expected = pandas.read_csv(io.StringIO(cli("export", "runs", *options).out))
    frame = tfs.read_dataframe("runs", ["loss", "step"], wide=wide, hparams=True)
    assert set(frame["run"]) == {"a", "b", "c"} and "hparams/name" in frame
    assert frame.to_csv(index=False) == expected.to_csv(index=False)


@needs("pandas")
def test_a_mended_dataframe_keeps_the_later_points(run):
    with SummaryWriter(run) as writer:
        for value, step in enumerate([0, 1, 2, 3, 2, 2, 4]):
            writer.add_scalar("x", value, step)
    frame = tfs.read_dataframe(run, mend=True, wide=True)
    assert list(zip(frame["step"], frame["x"])) == [(0, 0), (1, 1), (2, 5), (4, 6)]
    assert tfs.read_dataframe(run, [], mend=True, wide=True, hparams=True).shape == (0, 3)


@pytest.mark.parametrize("cells_at_once", [1, 20, 2**19])
def test_a_wide_table_has_each_point_in_its_row(cli, run, monkeypatch, cells_at_once):
    monkeypatch.setattr("tfcompat_summary.commands.export.table._CELLS_AT_ONCE", cells_at_once)
    noise = random.Random(0)
    rows = {}
    with SummaryWriter(run) as writer:
        for value in range(60):
            tag, step = noise.choice("abcd"), noise.randrange(-2, 9)
            writer.add_scalar(tag, value, step)
            repeat = sum(tag in row for key, row in rows.items() if key[0] == step)
            rows.setdefault((step, repeat), {"step": step})[tag] = value
    written = json.loads(cli("export", run, "--wide", "--format=json").out)
    filled = [
        {k: x for k, x in row.items() if k in ("step", *"abcd") and x is not None}
        for row in written
    ]
    assert filled == [rows[key] for key in sorted(rows)]


def test_export_writes_the_format_of_the_name_or_none(cli, tmp_path):
    cli("export", "runs", "-o", "s.tsv")
    assert (tmp_path / "s.tsv").read_text().startswith("run\ttag\tstep\twall_time\tvalue\na\t")
    for name in ("s.parquet", "s.XLSX", "s.csv.gz"):
        assert "the formats are csv" in cli("export", "runs", "-o", name, status=2).err
        assert not (tmp_path / name).exists()


def test_export_media(cli, tmp_path):
    import numpy as np

    with SummaryWriter(tmp_path / "runs" / "c") as writer:
        for step in (1, 1, 2):
            writer.add_image("../up", np.zeros((3, 4, 4)), step)
        writer.add_audio("..", np.zeros(80), 1, 8000)
    assert cli("export", "runs", "--media", "out", "--max-step=1").out == "Wrote 3 files to out\n"
    files = {
        p.relative_to(tmp_path).as_posix(): p for p in tmp_path.glob("out/**/*") if p.is_file()
    }
    assert {name: path.read_bytes()[:4] for name, path in files.items()} == {
        "out/c/..%2Fup/1.png": b"\x89PNG",
        "out/c/..%2Fup/1_2.png": b"\x89PNG",
        "out/c/.%2E/1.wav": b"RIFF",
    }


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
    monkeypatch.setattr("tfcompat_summary.commands.common.output._QUIET_SECONDS", 0)
    assert cli("show", "runs").err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    shown = cli("show", "runs").err
    assert "100% of events" in shown and shown.endswith(" \r")


def test_commands_work_on_a_terminal_without_tqdm(cli, monkeypatch):
    monkeypatch.setattr("tfcompat_summary.commands.common.output._QUIET_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setitem(sys.modules, "tqdm", None)
    out, err = cli("show", "runs")
    assert "loss" in out and err == ""


@needs("numpy", "no-tensorflow")
def test_the_shortest_digits_are_numpys():
    import numpy as np

    from tfcompat_summary.commands.common.numbers import shortest

    noise = np.random.RandomState(0)
    any_bits = noise.randint(2**32, size=20_000, dtype=np.uint32).view(np.float32)
    powers = [base**n for base in (2.0, 10.0) for n in range(-38, 39)]
    numbers = np.concatenate([any_bits[np.isfinite(any_bits)], powers, noise.rand(999).round(3)])
    numbers = numbers[(numbers != numbers.round()) | (abs(numbers) > 2**54)].astype(np.float32)
    assert shortest(numbers.astype(float)).tolist() == [float(str(x)) for x in numbers]


@pytest.mark.parametrize("form", ["csv", "json"])
def test_a_percent_sign_is_no_format(cli, run, form):
    with SummaryWriter(run) as writer:
        writer.add_hparams({"%d": "%s%"})
        writer.add_scalar("100%s", 0.25)
    table = cli("export", run, "--format", form, "--hparams").out
    assert [table.count(text) for text in ("%d", "%s%", "100%s", "0.25", "%")] == [1, 1, 1, 1, 4]
