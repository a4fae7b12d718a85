"""The contract for folders, files and buffering, on every back end."""

import copy
import gc
import os
import pickle
import shutil
import threading
import time

import judge
import pytest
from helpers import needs, one_warning, our_warnings

from tfcompat_summary import SummaryWriter


def steps(folder, tag="x"):
    return [point.step for point in judge.points(folder, tag)]


def test_the_file_exists_from_the_start_and_shows_each_point_at_once(writer, run):
    assert len(judge.files(run)) == 1 and judge.events(run) == []
    writer.add_scalar("x", 1, 1)
    assert steps(run) == [1]


def test_the_folder_is_the_one_meant_at_the_start(tmp_path, monkeypatch, backend):
    monkeypatch.setenv("USERPROFILE" if os.name == "nt" else "HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    writers = [SummaryWriter(folder, backend=backend) for folder in ("a/b", "~/c")]
    writers.append(SummaryWriter(log_dir=(tmp_path / "d e").as_uri(), backend=backend))
    os.chdir("a")
    for writer in writers:
        writer.add_scalar("x", 1, 1)
        writer.close()
        writer.add_scalar("x", 1, 2)
        writer.close()
    assert [steps(tmp_path / name) for name in ("a/b", "home/c", "d e")] == [[1, 2]] * 3


def test_constructor_arguments_of_torch_and_tensorboardx(tmp_path, monkeypatch, backend):
    monkeypatch.chdir(tmp_path)
    with SummaryWriter(None, "_lr3", None, 10, 120, ".mine", backend=backend) as writer:
        writer.add_scalar("x", 1)
    (folder,) = (tmp_path / "runs").iterdir()
    assert writer.log_dir == writer.logdir == writer.get_logdir() == str(folder)
    assert folder.name.endswith("_lr3") and judge.files(folder)[0].endswith(".mine")


def test_write_to_disk_false_checks_but_stores_nothing(run):
    with SummaryWriter(run, write_to_disk=False, comet_config={"disabled": True}) as writer:
        pickle.loads(pickle.dumps(writer)).add_scalar("x", 1)
        with pytest.raises(TypeError):
            writer.add_scalar("x", "one")
    assert not run.exists()


def test_a_folder_that_cannot_be_made_fails_at_once(run, backend):
    run.write_text("a file")
    with pytest.raises(OSError, match="run"):
        SummaryWriter(run / "below", backend=backend)


def test_threads_share_a_writer(writer, run):
    def work(tag):
        for step in range(100):
            writer.add_scalar(tag, step, step)
            writer.add_scalar("x", 0)

    threads = [threading.Thread(target=work, args=(f"t{n}",)) for n in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    found = judge.scalars(run)
    assert [step for step, _ in found.pop("x")] == list(range(400))
    assert found == {f"t{n}": [(step, step) for step in range(100)] for n in range(4)}


def test_two_writers_on_one_folder_share_a_file(writer, run, backend):
    with SummaryWriter(run / ".." / "run", backend=backend) as second, SummaryWriter(run) as third:
        for step, each in enumerate([writer, second, third, writer]):
            each.add_scalar("x", 0, step)
    writer.add_scalar("x", 0, 4)
    assert len(judge.files(run)) == 1 and steps(run) == [0, 1, 2, 3, 4]


def test_writers_in_one_second_keep_their_files_and_their_order(run, backend):
    for step in range(12):
        with SummaryWriter(run, backend=backend) as writer:
            writer.add_scalar("x", 0, step)
    assert len(judge.files(run)) == 12 and steps(run) == list(range(12))


@needs("posix")
def test_collected_writers_release_their_files(tmp_path, backend):
    def open_files():
        gc.collect()
        return len(os.listdir("/dev/fd"))

    SummaryWriter(tmp_path / "first", backend=backend).add_scalar("x", 1)
    before = open_files()
    for number in range(10):
        SummaryWriter(tmp_path / str(number), backend=backend).add_scalar("x", 1)
    assert open_files() <= before


def test_a_writer_that_wrote_nothing_says_so(run, backend):
    with one_warning(str(run), "nothing written"):
        writer = SummaryWriter(run, backend=backend)
        writer.close()
        writer.close()
    with one_warning("nothing written"):
        SummaryWriter(run, backend=backend)


@pytest.mark.parametrize("notice", ["flush", "close", "write"])
@needs("posix")
def test_a_deleted_folder_is_put_back(writer, run, notice, monkeypatch):
    monkeypatch.setattr("tfcompat_summary.eventlog.event_log._CHECK_SECONDS", 0.05)
    writer.add_scalar("x", 0, 0)
    writer.close()  # The next file gets the short interval.
    os.remove(judge.files(run)[0])
    writer.add_scalar("x", 0, 1)
    shutil.rmtree(run)
    with one_warning(str(run), "deleted", "put back"):
        writer.add_scalar("x", 0, 2)
        if notice == "write":
            time.sleep(0.06)
        else:
            getattr(writer, notice)()
        writer.add_scalar("x", 0, 3)
    assert steps(run) == [1, 2, 3]


@needs("posix")
def test_a_moved_folder_keeps_its_points_and_none_is_doubled(writer, run, tmp_path):
    writer.add_scalar("x", 0, 1)
    run.rename(tmp_path / "moved")
    with one_warning("deleted or moved"):
        writer.add_scalar("x", 0, 2)
        writer.flush()
    writer.add_scalar("x", 0, 3)
    assert steps(tmp_path / "moved") + steps(run) == [1, 2, 3]


@needs("posix")
def test_a_folder_cleared_for_a_new_writer_stays_clear(writer, run, backend):
    writer.add_scalar("x", 0, 1)
    shutil.rmtree(run)
    with one_warning("deleted"), SummaryWriter(run, backend=backend) as second:
        second.add_scalar("x", 0, 2)
    assert steps(run) == [2]


def test_a_copy_goes_on_from_the_same_steps(writer, run):
    writer.add_scalar("x", 0, 5)
    with our_warnings() as texts:
        pickle.loads(pickle.dumps(writer)).add_scalar("x", 0)
        pickle.loads(pickle.dumps(writer)).close()
    assert steps(run) == [5, 6] and texts == []


def test_a_buffer_empties_when_full_flushed_or_closed(run, backend):
    with SummaryWriter(run, backend=backend, buffered=True, max_queue=3, flush_secs=999) as writer:
        seen = []
        for _ in range(4):
            writer.add_scalar("x", 0)
            seen.append(len(steps(run)))
        writer.flush()
        assert [*seen, len(steps(run))] == [0, 0, 3, 3, 4]
        writer.add_scalar("x", 0)
    assert steps(run) == [0, 1, 2, 3, 4]


def test_an_idle_buffer_empties_after_flush_secs(run, backend):
    with SummaryWriter(run, backend=backend, buffered=True, flush_secs=0.05) as writer:
        (path,) = judge.files(run)
        empty = os.path.getsize(path)
        writer.add_scalar("x", 0)
        deadline = time.time() + 30
        while os.path.getsize(path) == empty and time.time() < deadline:
            time.sleep(0.02)
        assert steps(run) == [0]


def test_copies_that_come_and_go_share_one_file(run):
    with SummaryWriter(run) as writer:
        writer.add_scalar("x", 0, 0)
    sent = pickle.dumps(writer)
    for step in range(1, 5):
        pickle.loads(sent).add_scalar("x", 0, step)
    assert len(judge.files(run)) == 2 and steps(run) == list(range(5))


class NamedWriter(SummaryWriter):
    def __init__(self, logdir, name):
        super().__init__(logdir)
        self.name = name


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_copy_of_a_subclass_keeps_its_attributes_and_sub_runs(run, clone):
    with NamedWriter(run, "first") as writer:
        writer.add_scalars("pair", {"a": 0}, 5)
        writer.add_hparams({"rate": 1})
        with clone(writer) as twin:
            twin.add_scalars("pair", {"a": 0})
            twin.add_hparams({"rate": 2}, {"score": 1})
    assert type(twin) is NamedWriter and twin.name == "first" and twin._get_file_writer() is twin
    assert [point.step for point in judge.points(run / "pair_a", "pair")] == [5, 6]
    assert len(judge.points(run / "hparams-2", "score")) == 1
