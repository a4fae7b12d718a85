"""The writer, the readers and the commands on an S3 server."""

import os
import threading
import time
import uuid

import board
import judge
import pytest
import s3_server
from helpers import KILLED, command, needs, one_warning, our_warnings, script

import tfcompat_summary as tfs
from tfcompat_summary import SummaryWriter

pytestmark = needs("s3")


@pytest.fixture(scope="module")
def server():
    with s3_server.serving() as relay, pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("AWS_", "FSSPEC_")):
                patch.delenv(name)
        for name, value in relay.environment().items():
            patch.setenv(name, value)
        patch.setenv("AWS_MAX_ATTEMPTS", "1")
        import boto3
        import s3fs

        patch.setattr(s3fs.S3FileSystem, "retries", 1)  # Each failure would take ten seconds.
        relay.client = boto3.client("s3")
        yield relay


@pytest.fixture
def bucket(server):
    server.is_down = server.loses_answers = False
    name = uuid.uuid4().hex
    server.client.create_bucket(Bucket=name)
    server.requests.clear()
    server.bytes_sent = 0
    return name


@pytest.fixture
def url(bucket):
    return f"s3://{bucket}/run"


@pytest.fixture
def stored(server, bucket, tmp_path):
    """Downloads the bucket with boto3, for the judge."""

    def download(run="run"):
        root = tmp_path / uuid.uuid4().hex
        for entry in server.client.list_objects_v2(Bucket=bucket).get("Contents", []):
            path = root / entry["Key"]
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(
                server.client.get_object(Bucket=bucket, Key=entry["Key"])["Body"].read()
            )
        return root / run

    return download


def series(count):
    return [(step, step) for step in range(count)]


def write(writer, steps, tag="x"):
    for step in steps:
        writer.add_scalar(tag, step, step)


def test_points_arrive_at_a_flush_on_time_and_at_the_end(url, stored):
    with SummaryWriter(url) as writer:
        write(writer, [0])
        assert judge.scalars(stored()) == {}
        writer.flush()
        assert judge.scalars(stored()) == {"x": series(1)}
        write(writer, [1])
    with SummaryWriter(url, flush_secs=0.05) as writer:
        write(writer, [2])
        board.eventually(lambda: judge.scalars(stored()), {"x": series(3)})
    with SummaryWriter(url, buffered=False) as writer:
        write(writer, [3])
        assert judge.scalars(stored()) == {"x": series(4)}
    with SummaryWriter(url, max_queue=2, flush_secs=999) as writer:
        write(writer, [4, 5])
        board.eventually(lambda: judge.scalars(stored()), {"x": series(6)})


def test_a_writer_may_be_collected_in_the_drivers_thread(url, stored):
    import fsspec.asyn

    writers = [SummaryWriter(url, flush_secs=999)]
    write(writers[0], range(3))
    fsspec.asyn.get_loop().call_soon_threadsafe(writers.clear)
    board.eventually(lambda: judge.scalars(stored()), {"x": series(3)})


def test_threads_share_a_writer_while_it_sends(url, stored):
    with SummaryWriter(url, flush_secs=0.01) as writer:

        def work():
            for _ in range(200):
                writer.add_scalar("x", 0)
                time.sleep(0.001)

        threads = [threading.Thread(target=work) for _ in range(4)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    assert [point.step for point in judge.points(stored())] == list(range(800))


def test_restarts_hparams_and_embeddings(url, stored):
    for options in ({}, {"purge_step": 2, "resume": True}):
        with SummaryWriter(url, **options) as writer:
            for _ in range(3):
                writer.add_scalar("x", 0)
                writer.add_scalars("g", {"a": 0})
            writer.add_hparams({"options": len(options)}, {"score": len(options)})
            writer.add_embedding([[1, 2]], global_step=len(options))
    runs = tfs.read_runs(url)
    assert runs["."]["x"].steps.tolist() == runs["g_a"]["g"].steps.tolist() == list(range(5))
    assert [runs[name]["score"].values.tolist() for name in (".", "hparams-2")] == [[0], [2]]
    assert (stored() / "projector_config.pbtxt").read_text().count("tensor_name") == 2


def test_a_deleted_object_and_an_empty_run_are_reported(server, bucket, url):
    with one_warning("nothing written"):
        SummaryWriter(f"{url}-empty").close()
    with SummaryWriter(url) as writer, one_warning("deleted"):
        for entry in server.client.list_objects_v2(Bucket=bucket)["Contents"]:
            server.client.delete_object(Bucket=bucket, Key=entry["Key"])
        write(writer, [0])
        writer.flush()
    assert tfs.last_step(url) == 0


PROGRAM = """
    import atexit, multiprocessing, os, sys
    from tfcompat_summary import SummaryWriter

    def task(writer, number):
        for step in range(50):
            writer.add_scalar(f"task{number}", step, step)
        writer.add_hparams({"number": number}, {"score": number})

    def inherited_task(number):
        task(writer, number)

    if __name__ == "__main__":
        writer, how = SummaryWriter(sys.argv[1]), sys.argv[2]
        if how == "spawn":
            with multiprocessing.get_context(how).Pool(2) as pool:
                pool.starmap(task, [(writer, number) for number in range(4)], 1)
        elif how == "fork":
            with multiprocessing.get_context(how).Pool(2) as pool:
                pool.map(inherited_task, range(4), 1)
        else:
            writer.add_scalar("x", 0, 0)
            writer.add_scalars("g", {"a": 0}, 0)
        if how == "atexit":
            atexit.register(writer.add_scalar, "x", 1, 1)
        elif how == "kill":
            writer.flush()
            writer.add_scalar("x", 1, 1)
            os.kill(os.getpid(), 9)
"""


@pytest.mark.parametrize("how, count", [("exit", 1), ("atexit", 2), ("kill", 1)])
def test_a_program_that_never_closes(url, stored, tmp_path, how, count):
    process = script(PROGRAM, url, how, cwd=tmp_path, status=KILLED if how == "kill" else 0)
    assert process.stderr == "" and judge.scalars(stored()) == {"x": series(count)}
    assert judge.scalars(stored("run/g_a")) == {"g": series(1)}


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_pools_workers_send_batches_and_lose_nothing(server, url, stored, tmp_path, method):
    assert script(PROGRAM, url, method, cwd=tmp_path).stderr == ""
    assert server.requests.count("PUT") < 20
    run = stored()
    assert judge.scalars(run) == {f"task{number}": series(50) for number in range(4)}
    trials = [
        (next(tfs.read_events(trial)).value["number"], judge.scalars(trial)["score"])
        for trial in run.glob("hparams-*")
    ]
    assert sorted(trials) == [(number, [(0, number)]) for number in range(4)]


def test_a_thread_in_a_pools_worker_loses_nothing(url, stored, tmp_path):
    code = """
        import multiprocessing, sys, threading
        from tfcompat_summary import SummaryWriter

        def task(number):
            thread = threading.Thread(target=writer.add_scalar, args=("x", number, number))
            thread.start()
            thread.join()

        writer = SummaryWriter(sys.argv[1])
        with multiprocessing.get_context("fork").Pool(1) as pool:
            pool.map(task, range(4))
    """
    assert script(code, url, cwd=tmp_path).stderr == ""
    assert judge.scalars(stored()) == {"x": series(4)}


@pytest.mark.parametrize("fault", ["is_down", "loses_answers"])
def test_points_wait_through_an_outage_and_arrive_once(server, url, stored, monkeypatch, fault):
    monkeypatch.setattr("tfcompat_summary.eventlog.buffer.RETRY_SECONDS", 0.05)
    with SummaryWriter(url, flush_secs=0.05) as writer:
        setattr(server, fault, True)
        with one_warning(url, "wait"):
            write(writer, [0])
            with pytest.raises(OSError, match=url):
                writer.flush()
            for step in range(1, 100):
                write(writer, [step])
                writer.add_scalars("g", {"a": step - 1})
                time.sleep(0.005)
        setattr(server, fault, False)
        board.eventually(lambda: judge.scalars(stored()), {"x": series(100)})
    assert judge.scalars(stored("run/g_a")) == {"g": series(99)}


def test_no_call_waits_for_a_store_that_hangs(server, url, stored, monkeypatch):
    asked, answer, pass_on = threading.Event(), threading.Event(), s3_server._Handler.pass_on
    with SummaryWriter(url, flush_secs=0.01) as writer:
        monkeypatch.setattr(
            s3_server._Handler,
            "do_PUT",
            lambda request: (asked.set(), answer.wait(), pass_on(request)),
        )
        writer.add_scalar("x", 0)
        assert asked.wait(60)
        for step in range(1, 5000):
            writer.add_scalar("x", step)
        answer.set()
    assert judge.scalars(stored()) == {"x": series(5000)}


def test_a_full_buffer_raises_and_keeps_what_it_has(server, url, stored, monkeypatch):
    monkeypatch.setattr("tfcompat_summary.eventlog.buffer.MAX_BYTES", 5000)
    with SummaryWriter(url) as writer, our_warnings():
        server.is_down = True
        with pytest.raises(OSError, match=url):
            write(writer, range(1000))
        with pytest.raises(OSError, match="is full"):
            write(writer, [1000])
        server.is_down = False
    points = judge.scalars(stored())["x"]
    assert 20 < len(points) < 100 and points == series(len(points))


def test_an_exit_during_an_outage_says_what_is_lost(server, url, tmp_path):
    code = """
        import http.client, s3fs, sys
        from tfcompat_summary import SummaryWriter
        s3fs.S3FileSystem.retries = 1
        writer = SummaryWriter(sys.argv[1])
        writer.add_scalar("x", 0)
        s3fs.S3FileSystem().rm(sys.argv[1].rpartition("/")[0], recursive=True)
    """
    errors = script(code, url, cwd=tmp_path).stderr
    assert (
        errors.count("the program ends, and 1 events are lost") == 1 and "Traceback" not in errors
    )


def test_little_is_sent_twice_and_many_curves_go_in_batches(server, url, stored):
    with SummaryWriter(url) as writer:
        write(writer, range(200_000))
    assert server.bytes_sent <= 3 * sum(map(os.path.getsize, judge.files(stored())))
    assert tfs.read_scalars(url)["x"].steps.tolist() == list(range(200_000))
    server.requests.clear()
    with SummaryWriter(url) as writer:
        for step in range(10):
            writer.add_scalars("g", dict.fromkeys(range(33), step))
    assert len(server.requests) < 5 * 33
    assert judge.scalars(stored("run/g_32")) == {"g": series(10)}


def test_reading_while_the_object_is_sent_again(server, url, monkeypatch):
    from tfcompat_summary.reader.records import RecordFile

    with SummaryWriter(url, buffered=False) as writer:
        write(writer, [0])
        enter = RecordFile.__enter__
        monkeypatch.setattr(RecordFile, "__enter__", lambda file: write(writer, [1]) or enter(file))
        assert [tfs.last_step(url, strict=True) for _ in range(2)] == [0, 1]


def test_an_object_that_marks_a_folder_is_no_run(server, bucket):
    with SummaryWriter(f"s3://{bucket}/exp/a") as writer:
        write(writer, [0])
    for key in ("exp/", "exp/a/"):
        server.client.put_object(Bucket=bucket, Key=key)
    assert list(tfs.read_runs(f"s3://{bucket}/exp")) == ["a"]


def test_every_failure_is_an_os_error_and_makes_no_bucket(server, url):
    with pytest.raises(OSError, match="s3://mistyped/run"):
        SummaryWriter("s3://mistyped/run")
    assert "mistyped" not in [entry["Name"] for entry in server.client.list_buckets()["Buckets"]]
    server.is_down = True
    for call in (SummaryWriter, tfs.read_scalars, tfs.read_runs, tfs.last_step):
        with pytest.raises(OSError, match=url):
            call(url)


def test_the_commands(url, bucket, stored, tmp_path):
    command("demo", url, cwd=tmp_path)
    assert "train/loss" in command("show", url, cwd=tmp_path).stdout
    assert "FAULT" not in command("doctor", url, cwd=tmp_path).stdout
    command("export", url, "--tag", "train/loss", "-o", f"s3://{bucket}/out/a.csv", cwd=tmp_path)
    command("convert", f"{url}/return_mean", f"s3://{bucket}/copy", cwd=tmp_path)
    assert list(tmp_path.iterdir()) == []
    assert len(stored("out/a.csv").read_text().splitlines()) == 101
    assert judge.scalars(stored("copy")) == judge.scalars(stored("run/return_mean"))


@pytest.mark.parametrize("has_keys", [True, False])
def test_a_command_fails_in_one_line(server, url, tmp_path, monkeypatch, has_keys):
    if not has_keys:
        monkeypatch.delenv("AWS_ACCESS_KEY_ID")
        monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")
    errors = command(
        "show", "s3://mistyped/run" if has_keys else url, cwd=tmp_path, status=2
    ).stderr
    assert len(errors.splitlines()) == 1 and ("mistyped" if has_keys else "credentials") in errors
