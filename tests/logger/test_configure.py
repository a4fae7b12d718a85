"""Folders, formats, and runs that meet in one folder."""

import os

import judge
import pytest
from helpers import KILLED, needs, one_warning, our_warnings, script, warning_lines

ALL = ["stdout", "log", "csv", "json", "tensorboard"]


@pytest.fixture
def logger(fresh_logger):
    return fresh_logger


def dump(logger, **row):
    logger.logkvs(row)
    logger.dumpkvs()


def names(folder):
    return sorted(os.listdir(folder))


def test_file_names_and_steps_on_each_back_end(logger, run, backend, monkeypatch):
    monkeypatch.setenv("TFCOMPAT_SUMMARY_BACKEND", backend)
    logger.configure(run, ALL)
    assert names(run) == ["log.txt", "progress.csv", "progress.json", "tb"]
    assert judge.events(run / "tb") == [] and len(judge.files(run / "tb")) == 1
    dump(logger, b=1, a=0.5)
    logger.get_summary_writer().add_text("note", "hi", logger.get_step())
    dump(logger, b=2)
    assert logger.get_summary_writer().backend == backend
    assert judge.scalars(run / "tb") == {"a": [(1, 0.5)], "b": [(1, 1), (2, 2)]}
    assert judge.texts(run / "tb") == {"note": [(2, "hi")]}
    assert (run / "progress.csv").read_text() == "a,b\n0.5,1\n,2\n"
    assert (run / "progress.json").read_text() == '{"b": 1, "a": 0.5}\n{"b": 2}\n'


def test_says_where_each_setting_came_from(logger, run, monkeypatch, capsys, tmp_path):
    def announcement(*arguments):
        logger.configure(*arguments)
        dump(logger, x=1)
        return capsys.readouterr().out.splitlines()[:2]

    first, second = announcement()
    assert first.startswith(f"Logging to {tmp_path / 'openai-'}")
    assert second == (
        "Folder from the default; formats stdout, log, csv from the default; "
        "TensorBoard output is off"
    )
    monkeypatch.setenv("OPENAI_LOGDIR", "run")
    monkeypatch.setenv("OPENAI_LOG_FORMAT", "stdout, CSV,tensorboard,")
    assert announcement() == [
        f"Logging to {run}",
        "Folder from the environment, OPENAI_LOGDIR; "
        "formats stdout, csv, tensorboard from the environment, OPENAI_LOG_FORMAT",
    ]
    assert announcement("other", ["stdout"])[1].count("from the argument") == 2


def test_announces_on_stderr_when_stdout_is_not_a_format(logger, run, capsys):
    logger.configure(run, "tensorboard")
    out, err = capsys.readouterr()
    assert out == "" and f"Logging to {run}\n" in err


def test_an_unknown_format_lists_the_known_and_makes_nothing(logger, run):
    with pytest.raises(ValueError, match=r"'tb'.*stdout, log, csv, json, tensorboard"):
        logger.configure(run, ["csv", "tb"])
    assert not run.exists()


def test_a_url_is_refused(logger):
    with pytest.raises(ValueError, match="local folder"):
        logger.configure("memory://run")


def test_the_writer_needs_its_format(logger, run):
    logger.configure(run, ["csv"])
    with pytest.raises(RuntimeError, match="add tensorboard"):
        logger.get_summary_writer()


def test_ranks_above_zero(logger, run, monkeypatch):
    monkeypatch.setenv("OMPI_COMM_WORLD_RANK", "2")
    monkeypatch.setenv("OPENAI_LOG_FORMAT", "json")
    logger.configure(run)
    assert names(run) == ["log-rank002.txt"]
    monkeypatch.setenv("OPENAI_LOG_FORMAT_MPI", "csv,tensorboard")
    logger.configure(run, log_suffix="-eval")
    assert names(run) == ["log-rank002.txt", "progress-eval-rank002.csv", "tb-eval-rank002"]


def test_the_folder_survives_chdir(logger, run):
    logger.configure("run", ["csv"])
    os.chdir(run)
    dump(logger, a=1)
    assert logger.get_dir() == str(run) and (run / "progress.csv").read_text() == "a\n1\n"


def test_earlier_runs_survive_under_other_names(logger, run):
    for number in (1, 2, 3):
        logger.configure(run, ALL)
        dump(logger, x=number)
    for number, infix in [(1, ".1"), (2, ".2"), (3, "")]:
        assert (run / f"progress{infix}.csv").read_text() == f"x\n{number}\n"
        assert (run / f"progress{infix}.json").read_text() == f'{{"x": {number}}}\n'
        assert f"| x | {number} |" in (run / f"log{infix}.txt").read_text()
        assert judge.scalars(run / f"tb{infix}") == {"x": [(1, number)]}
    assert "progress.2.csv" in (run / "log.txt").read_text()


@needs("each-python")
def test_a_killed_run_has_lost_nothing_and_does_not_count_as_live(logger, run, tmp_path):
    code = """
        import os
        from tfcompat_summary import logger
        logger.configure("run", ["csv", "tensorboard"])
        logger.logkv("x", 1)
        logger.dumpkvs()
        os.kill(os.getpid(), 9)
    """
    script(code, cwd=tmp_path, status=KILLED)
    logger.configure(run, ["csv", "tensorboard"])
    assert names(run) == ["progress.1.csv", "progress.csv", "tb", "tb.1"]
    assert judge.scalars(run / "tb.1") == {"x": [(1, 1)]}


@needs("each-python")
def test_a_child_that_configures_lazily_leaves_its_parents_files(logger, run, tmp_path):
    logger.configure(run, ALL)
    dump(logger, x=1)
    code = """
        import os
        from tfcompat_summary import logger
        logger.logkv("y", 5)
        logger.dumpkvs()
        print(os.getpid())
    """
    env = {"OPENAI_LOGDIR": str(run), "OPENAI_LOG_FORMAT": "log,csv,json,tensorboard"}
    pid = script(code, cwd=tmp_path, env=env).stdout.strip()
    dump(logger, x=2)
    assert (run / "progress.csv").read_text() == "x\n1\n2\n"
    assert judge.scalars(run / "tb") == {"x": [(1, 1), (2, 2)]}
    assert (run / f"progress-pid{pid}.csv").read_text() == "y\n5\n"
    assert len(names(run)) == 8


def test_scoped_configure_and_reset(logger, run, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_LOGDIR", str(run))
    dump(logger, x=1)
    with logger.scoped_configure(run, ["csv"]):
        dump(logger, y=1)
    logger.configure(tmp_path / "other")
    dump(logger, z=1)
    logger.reset()
    dump(logger, x=2)
    assert logger.Logger.CURRENT is logger.Logger.DEFAULT
    assert (run / "progress.csv").read_text() == "x\n1\n2\n"
    assert (run / f"progress-pid{os.getpid()}.csv").read_text() == "y\n1\n"


@needs("posix")
def test_a_deleted_folder_is_put_back(logger, run):
    import shutil

    logger.configure(run, ["csv", "json", "log"])
    dump(logger, x=1)
    shutil.rmtree(run)
    with our_warnings() as texts:
        dump(logger, x=2, y=3)
    assert len(texts) == 3
    assert (run / "progress.csv").read_text() == "x,y\n1,\n2,3\n"
    assert (run / "progress.json").read_text().count("\n") == 2


@pytest.mark.parametrize(
    "body, expected",
    [
        ("logger.logkv('reward', 1)", "without having written 'reward'; call dumpkvs()"),
        ("logger.log('hello')", "ends with nothing dumped"),
        ("logger.logkv('reward', 1); logger.dumpkvs()", None),
    ],
)
@needs("each-python")
def test_warnings_at_exit(tmp_path, body, expected):
    code = f"from tfcompat_summary import logger\nlogger.configure('run', {ALL})\n{body}"
    lines = warning_lines(script(code, cwd=tmp_path))
    assert [expected in line for line in lines] == ([True] if expected else [])


def test_a_replaced_logger_reports_what_it_never_wrote(logger, run):
    logger.configure(run, ["csv"])
    logger.logkv("x", 1)
    with one_warning("dumpkvs"):
        logger.configure(run, ["csv"])


def test_an_earlier_run_goes_as_a_whole(logger, run):
    for formats in ("csv,tensorboard", "stdout", "csv"):
        logger.configure(run, formats)
        dump(logger, x=1)
    assert names(run) == ["progress.1.csv", "progress.csv", "tb.1"]


@needs("posix")
def test_a_folder_cleared_for_a_new_run_stays_clear(logger, run):
    import shutil

    logger.configure(run, "tensorboard")
    dump(logger, x=1)
    shutil.rmtree(run)
    with one_warning("deleted"):
        logger.configure(run, "tensorboard")
    assert names(run) == ["tb"]


@needs("posix", "once")
def test_a_forked_worker_keeps_the_run_live_only_once_it_writes(tmp_path):
    code = """
        import multiprocessing, time
        from tfcompat_summary import logger
        fork = multiprocessing.get_context("fork")
        def work(writes, ready):
            if writes:
                logger.dumpkvs()
            ready.set()
            time.sleep(60)
        for writes in (False, True):
            logger.configure(str(writes), "csv,tensorboard")
            logger.logkv("x", 1)
            logger.dumpkvs()
            ready = fork.Event()
            fork.Process(target=work, args=(writes, ready), daemon=True).start()
            ready.wait()
            logger.configure(str(writes), "csv,tensorboard", resume=True)
            print(logger.get_step())
    """
    process = script(code, cwd=tmp_path)
    assert process.stdout == "2\n1\n" and process.stderr.count("cannot resume") == 1


def test_the_spellings_of_stable_baselines(logger, run, tmp_path):
    logger.configure(folder=run, format_strs=["csv"])
    with logger.ScopedConfigure(folder=tmp_path / "inner", format_strs=["csv"]):
        with logger.ProfileKV(name="a"):
            logger.profile(name="b")(logger.logkvs)(key_values={"x": 1})
        assert set(logger.dumpkvs()) == {"x", "wait_a", "wait_b"}
    dump(logger, y=2)
    assert (run / "progress.csv").read_text() == "y\n2\n" and logger.get_level() == logger.INFO
    assert logger.Logger(folder=None, output_formats=[]).get_dir() is None
    with pytest.raises(TypeError, match="give only one"):
        logger.configure(run, folder=tmp_path)


@pytest.mark.parametrize("work", ["pass", "logger.logkv('x', 1)"])
@needs("each-python")
def test_no_warning_buries_an_uncaught_exception(tmp_path, work):
    code = f"from tfcompat_summary import logger; logger.configure('run'); {work}; 1 / 0"
    assert script(code, cwd=tmp_path, status=1).stderr.endswith("division by zero\n")


@needs("each-python")
def test_a_last_row_with_a_new_key_from_del_at_exit(tmp_path):
    code = """
        from tfcompat_summary import logger
        class Trainer:
            def __del__(self, logger=logger):
                logger.logkvs({"x": 2, "last": "a_b *c*"})
                logger.dumpkvs()
        logger.configure("run", "stdout,log,csv,json,tensorboard")
        logger.logkv("x", 1)
        logger.dumpkvs()
        trainer = Trainer()
    """
    assert script(code, cwd=tmp_path).stderr == ""
    assert (tmp_path / "run" / "progress.csv").read_text() == "x,last\n1,\n2,a_b *c*\n"
    assert judge.scalars(tmp_path / "run" / "tb") == {"x": [(1, 1), (2, 2)]}
