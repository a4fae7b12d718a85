"""Mounted object stores, on a real FUSE mount. `store` is what the rest of the world sees."""

import board
import fuse_store
import judge
import pytest
from helpers import KILLED, needs, script

from tfcompat_summary import SummaryWriter

pytestmark = needs("fuse")


@pytest.fixture(params=["gcsfuse", "mountpoint"])
def kind(request):
    return request.param


@pytest.fixture
def store(tmp_path):
    (tmp_path / "store").mkdir()
    return tmp_path / "store"


@pytest.fixture
def mount(kind, tmp_path, store):
    (tmp_path / "mount").mkdir()
    with fuse_store.mounted(kind, tmp_path / "mount", store):
        yield tmp_path / "mount"


def shows(folder, expected):
    board.eventually(lambda: folder.exists() and judge.scalars(folder), expected)


def holds(path, text):
    board.eventually(lambda: path.exists() and path.read_text(), text)


def test_an_open_file_is_not_in_the_store(mount, store):
    with open(mount / "file", "wb", buffering=0) as file:
        file.write(b"a")
        assert list(store.iterdir()) == []
    holds(store / "file", "a")


@pytest.mark.parametrize("buffered", [False, True])
def test_points_appear_within_flush_secs(mount, store, kind, buffered):
    with SummaryWriter(mount / "run", flush_secs=0.05, buffered=buffered) as writer:
        assert writer.backend == "python"
        for count in (1, 2, 3):
            writer.add_scalar("x", 0)
            writer.add_scalars("group", {"a": 0})
            points = [(step, 0) for step in range(count)]
            shows(store / "run", {"x": points})
            shows(store / "run" / "group_a", {"group": points})
    assert (len(judge.files(store / "run")) == 1) == (kind == "gcsfuse")


def test_flush_hparams_and_resume(mount, store):
    for step in range(2):
        with SummaryWriter(mount / "run", flush_secs=999, resume=True) as writer:
            writer.add_hparams({"rate": step}, {"score": step})
            writer.add_scalar("x", 0)
            writer.flush()
            shows(store / "run", {"score": [(0, 0)], "x": [(n, 0) for n in range(step + 1)]})
    shows(store / "run" / "hparams-2", {"score": [(0, 1)]})


def test_a_kill_loses_nothing(mount, store, tmp_path):
    code = """
        import os
        from tfcompat_summary import SummaryWriter
        writer = SummaryWriter("mount/run")
        writer.add_scalar("x", 1)
        os.kill(os.getpid(), 9)
    """
    script(code, cwd=tmp_path, status=KILLED)
    shows(store / "run", {"x": [(0, 1)]})


def test_the_loggers_files_follow_while_it_runs(mount, store, fresh_logger, monkeypatch):
    monkeypatch.setattr("tfcompat_summary.tables.write.mirror.DELAY_SECONDS", 0.05)
    fresh_logger.configure(mount / "run", "csv,json,log")
    for row, table in [
        ({"a": 1}, "a\n1\n"),
        ({"a": 2}, "a\n1\n2\n"),
        ({"b": 3}, "a,b\n1,\n2,\n,3\n"),
    ]:
        fresh_logger.logkvs(row)
        fresh_logger.dumpkvs()
        holds(store / "run" / "progress.csv", table)
    holds(store / "run" / "progress.json", '{"a": 1}\n{"a": 2}\n{"b": 3}\n')
    fresh_logger.reset()


def test_the_logger_exits_resumes_and_starts_afresh(mount, store, tmp_path):
    code = """
        import sys
        from tfcompat_summary import logger
        logger.configure("mount/run", "csv,log,tensorboard", resume=sys.argv[1] == "b")
        logger.logkv(sys.argv[1], 1)
        logger.dumpkvs()
    """
    (tmp_path / "temporary").mkdir()
    for key in "abc":
        process = script(code, key, cwd=tmp_path, env={"TMPDIR": "temporary"})
        assert "Warning" not in process.stderr and "Traceback" not in process.stderr
    holds(store / "run" / "progress.1.csv", "a,b\n1,\n,1\n")
    holds(store / "run" / "progress.csv", "c\n1\n")
    shows(store / "run" / "tb.1", {"a": [(1, 1)], "b": [(2, 1)]})
    shows(store / "run" / "tb", {"c": [(1, 1)]})
    assert list((tmp_path / "temporary").iterdir()) == []
