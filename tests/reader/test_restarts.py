"""purge_step and resume."""

import random
import time

import board
import judge
import pytest
from helpers import needs, one_warning, our_warnings, script

import tfcompat_summary as tfs
from tfcompat_summary import SummaryWriter, cli, last_step, read_events
from tfcompat_summary.wire import event


def steps(folder, tag, **options):
    return [point.step for point in read_events(folder, tag, **options)]


def restarted_run(folder, backend="python", **options):
    with SummaryWriter(folder, backend=backend) as writer:
        for step in range(151):
            writer.log({"a": 0, "b": 0}, step)
    with SummaryWriter(folder, backend=backend, **options) as writer:
        for step in range(100, 120):
            writer.add_scalar("a", 1, step)
        writer.add_scalar("b", 1, 110)


def test_purging_happens_on_request(run, backend):
    restarted_run(run, backend, purge_step=100)
    assert steps(run, "a") == list(range(120)) and steps(run, "b") == [*range(100), 110]
    assert steps(run, "b", include_purged=True) == [*range(151), 110]
    starts = [stored["step"] for stored in judge.events(run) if "session_log" in stored]
    assert starts == [100, 100]


def started_again(folder, starts=(0,)):
    """A run with single markers, as TensorFlow 1's MonitoredTrainingSession writes them."""
    with SummaryWriter(folder) as writer:
        for step in range(100):
            writer.log({"once": 0, "again": 0}, step)
    for start in starts:
        with SummaryWriter(folder) as writer:
            writer.add_event(event.encode(time.time(), start, event.RESTART))
            writer.add_scalar("again", 1, start + 10)


@needs("numpy")
@pytest.mark.parametrize(
    "starts, once, again",
    [
        ([0], range(100), range(11)),
        ([50], range(100), range(61)),
        ([20, 70], range(70), [*range(31), 80]),
        ([70, 20], range(20), [*range(20), 30]),
    ],
)
def test_a_runs_first_start_purges_only_what_is_written_again(run, starts, once, again):
    started_again(run, starts)
    for tag, expected in (("once", list(once)), ("again", list(again))):
        assert steps(run, tag) == tfs.read_scalars(run)[tag].steps.tolist() == expected
        assert last_step(run, tag) == expected[-1]
    assert cli.main(["convert", str(run), str(run.parent / "copy")]) == 0
    assert [point.step for point in judge.points(run.parent / "copy", "once")] == list(once)


def test_and_only_on_request(run):
    restarted_run(run)
    assert steps(run, "b") == [*range(151), 110]


@needs("numpy")
@pytest.mark.parametrize("seed", range(5))
def test_all_readers_agree_after_many_restarts(run, seed):
    noise, expected = random.Random(seed), []
    for _ in range(6):
        start = noise.randrange(60)
        expected = [(tag, step) for tag, step in expected if step < start]
        with SummaryWriter(run, backend="python", purge_step=start) as writer:
            for step in range(start, start + noise.randrange(1, 40)):
                expected.append((noise.choice("aab"), step))
                writer.add_scalar(expected[-1][0], 0, step)
    for tag, series in tfs.read_scalars(run).items():
        assert series.steps.tolist() == steps(run, tag) == [s for t, s in expected if t == tag]
        assert last_step(run, tag) == series.steps[-1]


@needs("server")
@pytest.mark.parametrize("loader", board.LOADERS)
def test_in_tensorboard(run, loader):
    restarted_run(run / "restarted", purge_step=100)
    started_again(run / "started", [50])
    first, second = SummaryWriter(run / "live"), SummaryWriter(run / "live")
    with board.serving(run, loader) as served:
        board.eventually(lambda: served.steps("restarted", "a"), list(range(120)))
        # The Rust loader goes by repeated steps alone, so it keeps what lies below a tag's new one.
        kept = range(110 if loader == "rust" else 100)
        board.eventually(lambda: served.steps("restarted", "b"), [*kept, 110])
        board.eventually(lambda: served.steps("started", "once"), list(range(100)))
        again = [*range(60 if loader == "rust" else 100), 60]
        board.eventually(lambda: served.steps("started", "again"), again)
        for step in range(2):
            first.add_scalar("first", 0)
            second.add_scalar("second", 0)
            for tag in ("first", "second"):
                board.eventually(lambda tag=tag: served.steps("live", tag), list(range(step + 1)))


def test_resume_after_a_torn_record(run, backend):
    with SummaryWriter(run, backend=backend, resume=True) as writer:
        writer.add_text("note", "hi", 7)
        for _ in range(5):
            writer.add_scalar("x", 0)
    with open(judge.files(run)[0], "r+b") as file:
        file.truncate(file.seek(0, 2) - 3)
    with one_warning("cut off"), SummaryWriter(run, backend=backend, resume=True) as writer:
        writer.add_scalar("x", 0)
        writer.add_text("note", "again")
    with our_warnings():
        assert (steps(run, "x"), steps(run, "note")) == ([0, 1, 2, 3, 4], [7, 8])


def test_resume_goes_on_from_what_a_purge_leaves(run):
    restarted_run(run)
    with SummaryWriter(run, purge_step=50, resume=True) as writer:
        writer.add_scalar("a", 0)
    assert steps(run, "a") == list(range(51))


@pytest.mark.parametrize("formats", ["csv,json,log,tensorboard", "json,tensorboard", "tensorboard"])
def test_the_logger_resumes(fresh_logger, run, formats):
    logger = fresh_logger
    for row in ({"a": 1}, {"a": 2, "b": "x\ny"}, {"a": 3}):
        logger.configure(run, formats, resume=True)
        logger.logkvs(row)
        logger.dumpkvs()
        if formats != "tensorboard":
            logger.get_summary_writer().add_scalar("own", 0, 5000)
    assert judge.scalars(run / "tb")["a"] == [(1, 1), (2, 2), (3, 3)]
    assert len(list(run.iterdir())) == len(formats.split(","))
    if "csv" in formats:
        assert (run / "progress.csv").read_text() == 'a,b\n1,\n2,"x\ny"\n3,\n'
        assert (run / "log.txt").read_text().count("Logging to") == 3


def test_the_logger_resumes_after_a_torn_row(fresh_logger, run):
    run.mkdir()
    (run / "progress.csv").write_text('a,b\n1,2\n3,"unfinished\n')
    (run / "progress.json").write_text('{"a": 1}\n{"a": 3')
    with our_warnings() as texts:
        fresh_logger.configure(run, "csv,json,tensorboard", resume=True)
    assert ["unfinished row" in text for text in texts] == [True, True]
    fresh_logger.logkv("a", 5)
    fresh_logger.dumpkvs()
    assert (run / "progress.csv").read_text() == "a,b\n1,2\n5,\n"
    assert (run / "progress.json").read_text() == '{"a": 1}\n{"a": 5}\n'
    assert judge.scalars(run / "tb") == {"a": [(2, 5)]}


@needs("numpy")
def test_ranks_that_restart_together_do_not_purge_each_other(run, tmp_path):
    restarted_run(run)
    for _ in range(2):  # The second restart does purge the first.
        with SummaryWriter(run, purge_step=100) as first:
            first.add_scalar("a", 2, 100)
            with our_warnings():
                SummaryWriter(tmp_path / "rank1", purge_step=100).close()
            (later,) = (tmp_path / "rank1").iterdir()
            later.rename(run / later.name)
            first.add_scalar("a", 2, 101)
        assert steps(run, "a") == tfs.read_scalars(run)["a"].steps.tolist() == list(range(102))
        assert last_step(run, "a") == 101


def test_the_last_step_is_the_latest_of_files_written_side_by_side(run):
    for points in ([(1, 10), (3, 30)], [(2, 20)]):
        with SummaryWriter(run) as writer:
            for step, seconds in points:
                writer.add_scalar("x", 0, step, walltime=seconds)
    assert last_step(run) == last_step(run, "x") == 3
    with SummaryWriter(run, resume=True) as writer:
        writer.add_scalar("x", 0)
    assert last_step(run, "x") == 4


def test_a_message_before_configure_does_not_defeat_resume(fresh_logger, run, monkeypatch):
    logger = fresh_logger
    monkeypatch.setenv("OPENAI_LOGDIR", str(run))
    monkeypatch.setenv("OPENAI_LOG_FORMAT", "log,csv,tensorboard")
    for number in (1, 2):
        logger.info("starting")
        logger.configure(resume=True)
        logger.logkv("a", number)
        logger.dumpkvs()
        logger.reset()
    assert sorted(path.name for path in run.iterdir()) == ["log.txt", "progress.csv", "tb"]
    assert (run / "progress.csv").read_text() == "a\n1\n2\n"
    assert (run / "log.txt").read_text().count("starting") == 2
    assert judge.scalars(run / "tb") == {"a": [(1, 1), (2, 2)]}


@needs("each-python")
def test_a_process_that_only_says_something_leaves_the_run(run, tmp_path):
    env = {"OPENAI_LOGDIR": str(run), "OPENAI_LOG_FORMAT": "log,csv,tensorboard"}
    start = "from tfcompat_summary import logger; logger.info('hello');"
    row = "logger.logkv('a', logger.get_step()); logger.dumpkvs()"
    for code in (row, "logger.get_dir()", f"logger.configure(resume=True); {row}"):
        script(start + code, cwd=tmp_path, env=env)
    assert (run / "progress.csv").read_text() == "a\n1\n2\n"
    script(start + "logger.logkv('b', 5); logger.dumpkvs()", cwd=tmp_path, env=env)
    assert judge.scalars(run / "tb.1") == {"a": [(1, 1), (2, 2)]}
    assert judge.scalars(run / "tb") == {"b": [(1, 5)]}
    assert "kept as log.1.txt, progress.1.csv, tb.1" in (run / "log.txt").read_text()


def test_a_logger_of_nothing_but_text_resumes(fresh_logger, run):
    for _ in range(2):
        fresh_logger.configure(run, "tensorboard", resume=True)
        fresh_logger.logkv("note", "hi")
        fresh_logger.dumpkvs()
    assert judge.texts(run / "tb") == {"note": [(1, "hi"), (2, "hi")]}


def test_resuming_a_table_that_others_wrote_destroys_nothing(fresh_logger, run):
    run.mkdir()
    table = run / "progress.csv"
    table.write_text('a,b\n1,5" disk\n2,"x""\ny"\n')
    fresh_logger.configure(run, "csv", resume=True)
    fresh_logger.logkv("c", 3)
    fresh_logger.dumpkvs()
    assert table.read_text() == 'a,b,c\n1,5" disk,\n2,"x""\ny",\n,,3\n'

    rest = '1,"never closed\n' + "2,3\n" * 500
    table.write_text("a,b\n" + rest)
    with one_warning("progress.csv.unfinished"):
        fresh_logger.configure(run, "csv", resume=True)
    assert (run / "progress.csv.unfinished").read_text() == rest

    table.write_text("a;b\n1;2\n")
    with pytest.raises(ValueError, match="another form"):
        fresh_logger.configure(run, "csv", resume=True)
