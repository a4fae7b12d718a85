"""What the first release stored opens whole, can be resumed, and is still written the same."""

import json
import pathlib

import judge
from helpers import contents, needs, python

from tfcompat_summary import SummaryWriter, last_step, read_events
from tfcompat_summary.integrations.fsrl import TensorboardLogger

HERE = pathlib.Path(__file__).parent
STORED = HERE / "format_1"


@needs("numpy", "no-tensorflow", "posix")
def test_the_same_calls_give_the_same_bytes(tmp_path):
    python(HERE / "sample_run.py", "today", cwd=tmp_path)
    assert len(contents(STORED)) == 13 and contents(tmp_path / "today") == contents(STORED)


@needs("numpy")
def test_every_value_opens():
    events = list(read_events(STORED / "writer", strict=True))
    values = {event.tag: event.value for event in events}
    assert {event.tag: event.step for event in events}.items() >= {
        **dict.fromkeys(["loss", "eval/acc", "note", "a", "b", "text"], 2),
        "named": 7,
        "weights": 1,
        "counted": 1,
        "image": 3,
        "sound": 4,
        "curve": 5,
        "mesh_VERTEX": 6,
        "tensor": 7,
        "config": 0,
    }.items()
    assert len(events) == 27
    assert values["note"] == "row 2" and values["tensor"].tolist()[-1] == [9, 10, 11]
    assert {"rate": 0.5, "optimizer": "adam"} in [x for x in values.values() if type(x) is dict]
    for sub_run, expected in {"pair_low": [0, -1, -2], "pair_high": [0, 1, 2]}.items():
        assert [e.value for e in read_events(STORED / "writer" / sub_run, strict=True)] == expected


def test_the_writer_resumes(stored):
    with SummaryWriter(stored / "writer", resume=True) as writer:
        writer.add_scalar("a", 9)
        writer.add_scalars("pair", {"high": 9})
        writer.add_hparams({"rate": 0.125}, {"score": 4})
    assert [point.step for point in judge.points(stored / "writer", "a")] == [0, 1, 2, 3]
    assert last_step(stored / "writer" / "pair_high") == 3
    assert last_step(stored / "writer" / "hparams-3", "score") == 0


def test_the_logger_resumes(stored, fresh_logger):
    folder = stored / "logger"
    fresh_logger.configure(folder, ["csv", "json", "tensorboard"], resume=True)
    fresh_logger.logkv("reward", 4.5)
    fresh_logger.dumpkvs()
    rows = map(json.loads, (folder / "progress.json").read_text().splitlines())
    assert [row["reward"] for row in rows] == [1.5, 2.5, 3.5, 4.5]
    table = (folder / "progress.csv").read_text().splitlines()
    assert table == ["reward,note", "1.5,", '2.5,"a, b"', "3.5,", "4.5,"]
    assert [point.step for point in judge.points(folder / "tb", "reward")] == [1, 2, 3, 4]


def test_fsrl_resumes(stored):
    with TensorboardLogger(stored, name="fsrl") as fsrl:
        assert fsrl.restore_data() == (14, 2000, 2**24 + 1)
        fsrl.store("update", episode=21, gradient_steps=2**24 + 3)
        fsrl.write(3000, display=False)
        assert fsrl.restore_data() == (21, 3000, 2**24 + 3)
    lines = (stored / "fsrl" / "progress.txt").read_text().splitlines()
    assert [line.split("\t")[0] for line in lines] == ["Steps", "1000", "2000", "3000"]
