import json
import random
import shutil
import sys

import judge
import pytest
from helpers import needs

from tfcompat_summary import SummaryWriter
from tfcompat_summary.encoders import tensor
from tfcompat_summary.encoders.value import summary_entry
from tfcompat_summary.reader.records import RecordFile

pytestmark = needs("numpy", "no-tensorflow")


@pytest.fixture
def follow(cli, monkeypatch):
    """Runs `show --follow`, with one of the changes in each of its pauses."""

    def follow(arguments, *changes):
        pending = list(changes)

        def pause(_):
            if not pending:
                raise KeyboardInterrupt
            pending.pop(0)()

        monkeypatch.setattr("tfcompat_summary.commands.show.time.sleep", pause)
        return cli("show", "--follow", *arguments, status=130)

    return follow


def write(folder, steps, **options):
    with SummaryWriter(folder, **options) as writer:
        for step in steps:
            writer.add_scalar("x", step, step)


def counts(output):
    states = map(json.loads, output.splitlines())
    return [
        {name: [tag["count"] for tag in run["tags"]] for name, run in s.items()} for s in states
    ]


def test_new_points_runs_and_restarts(follow, run):
    write(run / "a", range(5))
    out, err = follow(
        [run, "--json"],
        lambda: write(run / "a", range(5, 8)),
        lambda: None,
        lambda: write(run / "b", [0]),
        lambda: write(run / "a", [2], purge_step=2),
        lambda: shutil.rmtree(run),
        lambda: write(run / "a", [0]),
    )
    assert err == "" and counts(out) == [
        {"a": [5]},
        {"a": [8]},
        {"a": [8], "b": [1]},
        {"a": [3], "b": [1]},
        {"a": [1]},
    ]


def test_it_waits_for_a_run_that_is_not_there_yet_or_was_cleared(follow, run):
    out, err = follow(
        [run, "--run", "new*", "--json"],
        lambda: write(run / "old", [0]),
        lambda: write(run / "new", range(3)),
        lambda: shutil.rmtree(run / "new"),
        lambda: write(run / "new", [0]),
    )
    assert err == f"tfcompat-summary: waiting for a run in {run} that matches new*\n"
    assert counts(out) == [{"new": [3]}, {"new": [1]}]


def test_one_path_that_is_missing_does_not_hold_up_the_others(follow, run):
    write(run / "a", [0])
    out, _ = follow([run / "a", run / "b", "--json"], lambda: write(run / "b", [0]))
    assert counts(out) == [{"a": [1]}, {"a": [1], "b": [1]}]


def test_a_table_that_grows(follow, run):
    run.mkdir()
    texts = ["", "x\n", "x\n1\n", "x\n1\n2\n"]
    changes = [lambda text=text: (run / "progress.csv").write_text(text) for text in texts]
    assert counts(follow([run, "--json"], *changes).out) == [{".": []}, {".": [1]}, {".": [2]}]


@pytest.mark.parametrize("seed", range(3))
def test_a_file_that_grows_by_any_bytes_ends_as_show_sees_it(cli, follow, run, seed):
    noise = random.Random(seed)
    with SummaryWriter(run) as writer:
        for step in range(1500):
            writer.log({"x": noise.random(), "note": "n" * 9000 if step % 500 == 0 else None}, step)
    (path,) = run.iterdir()
    data, expected = path.read_bytes(), cli("show", run).out.splitlines()
    cuts = [*sorted(noise.sample(range(len(data)), 20)), len(data)]
    path.write_bytes(data[: cuts[0]])
    out, err = follow([run], *(lambda cut=cut: path.write_bytes(data[:cut]) for cut in cuts[1:]))
    assert err == "" and out.splitlines()[-3:] == expected[-3:]


@pytest.mark.parametrize(
    "first, kinds", [("text", {"text": 2}), (1.0, {"scalar": 1, "tensor": 1})], ids=["text", "none"]
)
def test_a_tensor_without_metadata_takes_the_kind_of_its_tag(cli, follow, run, first, kinds):
    bare = summary_entry("note", tensor.of_strings([b"second"], ()))
    with SummaryWriter(run) as writer:
        writer.log({"note": first}, 0)
        followed = follow([run, "--json"], lambda: writer.add_summary(bare, 1)).out
    for output in (followed, cli("show", run, "--json").out):
        tags = json.loads(output.splitlines()[-1])["."]["tags"]
        assert {tag["kind"]: tag["count"] for tag in tags} == kinds


def test_only_new_bytes_are_read(follow, run, monkeypatch):
    def grow():
        writer.add_scalar("x", 0)
        monkeypatch.setattr(RecordFile, "read", lambda *call: starts.append(call[1]) or read(*call))

    starts, read = [], RecordFile.read
    with SummaryWriter(run) as writer:
        for _ in range(1000):
            writer.add_scalar("x", 0)
        with open(judge.files(run)[0], "rb") as file:
            size = len(file.read())
        assert counts(follow([run, "--json"], grow).out) == [{".": [1000]}, {".": [1001]}]
    assert min(starts) == size


def test_a_terminal_is_drawn_over_and_never_scrolls(follow, run, monkeypatch):
    with SummaryWriter(run) as writer:
        writer.log({f"tag{number}": 1 for number in range(20)})
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("LINES", "10")
    monkeypatch.setenv("COLUMNS", "30")
    _, *drawings = follow([run], lambda: None).out.split("\x1b[H")
    assert [drawing.count("\n") for drawing in drawings] == [9, 9]
    assert max(map(len, drawings[0].replace("\x1b[K", "").splitlines())) == 29
