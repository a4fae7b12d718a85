"""What `convert` leaves out, and what it leaves behind."""

import os

import judge
import pytest
from helpers import needs, script

from tfcompat_summary import SummaryWriter

pytestmark = needs("no-tensorflow")

STEPS = [*range(10), *range(7, 12)]


@pytest.fixture(params=["log", "log.csv"])
def source(request, tmp_path):
    """The same points as a run and as a table: steps 0 to 9, then 7 to 11."""
    for points in (list(enumerate(STEPS))[:10], list(enumerate(STEPS))[10:]):
        with SummaryWriter(tmp_path / "log") as writer:
            for value, step in points:
                writer.log({"x": value, "note": "hi"}, step)
    rows = "".join(f"{step},{value},hi\n" for value, step in enumerate(STEPS))
    (tmp_path / "log.csv").write_text("n,x,note\n" + rows)
    return [request.param] + ["--step-key", "n"] * request.param.endswith(".csv")


@pytest.mark.parametrize(
    "options, values",
    [
        (["--mend"], [0, 1, 2, 3, 4, 5, 6, 10, 11, 12, 13, 14]),
        (["--every", 5], [0, 5, 10]),
        (["--max-points", 3], [0, 7, 14]),
        (["--max-points", 1], [14]),
        (["--max-points", 99], range(15)),
        (["--mend", "--every", 2, "--max-points", 2], [0, 13]),
    ],
)
def test_the_points_that_are_kept(cli, run, source, options, values):
    cli("convert", source[0], run, *source[1:], *options)
    assert judge.scalars(run)["x"] == [(STEPS[value], value) for value in values]
    assert judge.texts(run)["note"] == [(STEPS[value], "hi") for value in values]


def test_a_kind_is_dropped(cli, run, source):
    cli("convert", source[0], run, *source[1:], "--drop-kind", "text")
    assert judge.texts(run) == {} and len(judge.scalars(run)["x"]) == len(STEPS)


def test_a_graph_is_dropped(cli, run):
    cli("demo", "demo")
    cli("convert", "demo", run, "--drop-kind", "graph")
    assert [any("graph_def" in e for e in judge.events(f)) for f in ("demo", run)] == [True, False]


def test_ctrl_c_leaves_nothing_behind(cli, tmp_path, source, monkeypatch):
    def interrupt(*_):
        assert judge.files(tmp_path / "new" / "run")
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("tfcompat_summary.commands.convert.converter.Converted", interrupt)
        cli("convert", source[0], "new/run", *source[1:], status=130)
    assert not (tmp_path / "new").exists()
    cli("convert", source[0], "new/run", *source[1:])


@needs("posix")
def test_sigterm_leaves_nothing_behind(tmp_path, source):
    program = """
        import os, sys
        from tfcompat_summary import cli
        from tfcompat_summary.commands.convert import converter
        converter.Converted = lambda *_: os.listdir("new/run") and os.kill(os.getpid(), 15)
        cli.main(sys.argv[1:])
    """
    script(program, "convert", source[0], "new/run", *source[1:], cwd=tmp_path, status=143)
    assert not (tmp_path / "new").exists()


@needs("posix")
def test_a_full_disk_leaves_only_what_was_there(tmp_path, run, source):
    run.mkdir()
    (run / "notes.txt").write_text("kept")
    program = """
        import resource, sys
        from tfcompat_summary.cli import main
        resource.setrlimit(resource.RLIMIT_FSIZE, (400, 400))
        sys.exit(main(sys.argv[1:]))
    """
    done = script(program, "convert", source[0], run, *source[1:], cwd=tmp_path, status=2)
    assert "too large" in done.stderr and os.listdir(run) == ["notes.txt"]


def test_a_clash_of_names_leaves_nothing_behind(cli, run, source):
    arguments = [source[0], run, *source[1:], "--rename", "x=note"]
    assert "would both be named" in cli("convert", *arguments, status=2).err
    assert not run.exists()
