"""Small runs are read together, and each must come out as it does alone."""

import random

import pytest
from helpers import needs, our_warnings

import tfcompat_summary as tfs

pytestmark = needs("numpy", "no-tensorflow")


def write_any_run(folder, noise):
    for _ in range(noise.choice([1, 1, 2])):
        purge_step = noise.choice([None] * 5 + [20])
        with our_warnings(), tfs.SummaryWriter(folder, purge_step=purge_step) as writer:
            if noise.random() < 0.7:
                writer.add_hparams({"lr": 0.0, "folder": folder.name})
            tags = noise.sample(["a", "b", "c", "long/tag"], noise.randint(1, 3))
            for step in range(noise.choice([0, 3, 150, 400])):
                writer.log(dict.fromkeys(tags, noise.choice([0.0, noise.random()])), step)
            writer.add_text("note", "\0" * noise.choice([9] * 20 + [2**16, 2**18]))


def as_lists(by_tag):
    return [(tag, [column.tolist() for column in series]) for tag, series in by_tag.items()]


@pytest.mark.parametrize("seed", range(6))
def test_together_as_alone(tmp_path, monkeypatch, seed):
    noise = random.Random(seed)
    monkeypatch.setattr("tfcompat_summary.reader.many_runs._BLOCK_SIZE", 2**16)
    names = [f"{number:02d}" for number in range(24)]
    for name in names:
        write_any_run(tmp_path / name, noise)
    cut, flipped = (next((tmp_path / name).iterdir()) for name in noise.sample(names, 2))
    cut.write_bytes(cut.read_bytes()[:-3])
    flipped.write_bytes(flipped.read_bytes().replace(b"note", b"nope"))

    with our_warnings() as said_alone:
        alone = [(name, as_lists(tfs.read_scalars(tmp_path / name))) for name in names]
    with our_warnings() as said_together:
        by_run = tfs.read_runs(tmp_path)
    assert [(name, as_lists(by_tag)) for name, by_tag in by_run.items()] == alone
    assert said_together == said_alone and len(said_alone) == 2


def test_a_record_never_spans_two_runs(tmp_path):
    with tfs.SummaryWriter(tmp_path / "a") as writer:
        writer.add_scalar("x", 1)
    (path,) = (tmp_path / "a").iterdir()
    (tmp_path / "b").mkdir()
    (tmp_path / "b" / path.name).write_bytes(path.read_bytes()[-10:])
    path.write_bytes(path.read_bytes()[:-10])
    with our_warnings() as said:
        assert tfs.read_runs(tmp_path) == {"a": {}, "b": {}}
    assert len(said) == 2


def test_hparams_that_are_the_same_byte_for_byte(tmp_path, monkeypatch):
    monkeypatch.setattr("time.time", lambda: 5.0)
    for number in range(20):
        with tfs.SummaryWriter(tmp_path / str(number)) as writer:
            writer.add_hparams({"lr": number % 2})
            writer.add_scalar("y", 0)
    groups = tfs.compare(tmp_path, "y")
    assert {name: len(group.runs) for name, group in groups.items()} == {"lr=0": 10, "lr=1": 10}
