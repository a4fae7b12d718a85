"""What the second release stored opens whole, can be resumed, and is still written the same."""

import csv
import json
import pathlib

import judge
from helpers import contents, needs, python

from tfcompat_summary import SummaryWriter, read_events, read_hparams

HERE = pathlib.Path(__file__).parent
STORED = HERE / "format_2"
DIGEST_RUN = "hparams-6fb9130b7015d4e5"


@needs("numpy", "no-tensorflow", "posix")
def test_the_same_calls_give_the_same_bytes(tmp_path):
    python(HERE / "sample_run_2.py", "today", cwd=tmp_path)
    assert len(contents(STORED)) == 18 and contents(tmp_path / "today") == contents(STORED)


@needs("numpy")
def test_every_value_opens():
    numbered = {f"hparams-{trial + 1}": trial for trial in range(1, 10)}
    trials = {".": 0, **numbered, DIGEST_RUN: 10, "best": -1}
    assert read_hparams(STORED / "sweep") == {run: {"trial": n} for run, n in trials.items()}
    assert read_hparams(STORED / "restarted") == {".": {"rate": 0.25}}
    assert [event.value for event in read_events(STORED / "restarted", "loss")] == [0.25]
    values = {event.kind: event.value for event in read_events(STORED / "summary", strict=True)}
    assert (values["scalar"], values["text"]) == (0.5, "café")
    assert values["histogram"].counts.tolist() == [3, 3]
    assert (values["image"].width, values["audio"].sample_rate) == (2, 8000)


def test_a_resumed_sweep_finds_each_set_in_its_place(stored):
    sweep = stored / "sweep"
    runs = sorted(path for path in sweep.iterdir() if path.is_dir())
    with SummaryWriter(sweep, resume=True) as writer:
        for trial in (0, 4, 10):
            writer.add_hparams({"trial": trial}, {"score": 7})
    assert sorted(path for path in sweep.iterdir() if path.is_dir()) == runs
    for run, first in {".": 0, "_hparams_": 0, "hparams-5": 2, DIGEST_RUN: 5}.items():
        assert judge.scalars(sweep / run) == {"score": [(0, first), (1, 7)]}


def test_the_logger_resumes_a_table_with_other_keys(stored, fresh_logger):
    fresh_logger.configure(stored / "endless_keys", ["csv"], resume=True)
    fresh_logger.logkvs({"k0": -1, "late": 1})
    fresh_logger.dumpkvs()
    lines = (stored / "endless_keys" / "progress.csv").read_text().splitlines()
    rows = [{key: cell for key, cell in row.items() if cell} for row in csv.DictReader(lines)]
    assert rows[:256] == [{f"k{number}": str(number)} for number in range(256)]
    assert [json.loads(row["other keys"]) for row in rows[256:258]] == [
        {"k256": 256},
        {"k257": 257},
    ]
    assert rows[258:] == [{"k0": "-1", "late": "1"}]
