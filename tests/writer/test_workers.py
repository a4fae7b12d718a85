"""Copies of a writer in threads, forks and pickles act on the run's state once, and rightly."""

import functools
import multiprocessing
import pickle
import random
import threading

import cell
import judge
import pytest
from helpers import after_tensorflow, needs, one_warning, our_warnings, script

from tfcompat_summary import SummaryWriter, read_events
from tfcompat_summary.encoders import hparams
from tfcompat_summary.writer import earlier


def steps(folder, tag):
    return sorted(event.step for event in read_events(folder, tag))


def trials(run):
    """Each set's `number`, as TensorBoard takes it, with the scores beside it."""
    folders = [run, *run.glob("hparams-*")]
    sets = [earlier.first_value(str(folder), hparams.TAG) for folder in folders]
    scores = [
        [event.value for event in read_events(folder) if event.tag == "score"] for folder in folders
    ]
    return sorted((flat["number"], score) for flat, score in zip(sets, scores) if flat)


POOL = """
    import multiprocessing, sys
    from tfcompat_summary import SummaryWriter

    def task(number, copy=None):
        own = copy or writer
        own.add_scalars("g", dict.fromkeys(range(20), number), 100 + number)
        own.add_hparams({"number": number}, {"score": number})

    if __name__ == "__main__":
        writer, method = SummaryWriter("run", purge_step=100), sys.argv[1]
        with multiprocessing.get_context(method).Pool(4) as pool:
            pool.starmap(task, [(n, writer if method == "spawn" else None) for n in range(12)], 1)
"""


@needs("each-python")
@pytest.mark.parametrize("method", [pytest.param("fork", marks=needs("posix")), "spawn"])
def test_a_pool_purges_each_curve_once_and_files_each_trial(run, tmp_path, method):
    with SummaryWriter(run, backend="python") as writer:
        for step in (99, 100, 150):
            writer.add_scalars("g", dict.fromkeys(range(20), 0), step)
    assert script(POOL, method, cwd=tmp_path).stderr == ""
    for curve in (run / "g_0", run / "g_19"):
        assert steps(curve, "g") == list(range(99, 112)) and len(judge.files(curve)) <= 1 + 4
        assert sum("session_log" in event for event in judge.events(curve)) == 2
    assert trials(run) == [(number, [number]) for number in range(12)]


@needs("each-python")
def test_a_run_is_not_called_empty_if_workers_wrote_only_sub_runs(tmp_path):
    only_curves = POOL.replace("own.add_hparams", "# ").replace("Pool(4)", "Pool(1)")
    assert script(only_curves, "spawn", cwd=tmp_path).stderr == ""
    assert steps(tmp_path / "run" / "g_0", "g") == list(range(100, 112))


def test_a_second_restart_purges_sub_runs_while_the_first_writer_is_open(run):
    first = SummaryWriter(run, purge_step=0)
    first.add_scalars("g", {"a": 0}, 7)
    with first, SummaryWriter(run, purge_step=0) as second:
        second.add_scalars("g", {"a": 0}, 1)
    assert steps(run / "g_a", "g") == [1]


def test_a_trial_reads_no_more_as_the_sweep_grows(run, monkeypatch):
    reads, first_value = [], earlier.first_value
    monkeypatch.setattr(earlier, "first_value", lambda *args: reads.append(1) or first_value(*args))
    for number in [*range(30), 3, 25]:
        reads.clear()
        with SummaryWriter(run, backend="python") as writer:
            writer.add_hparams({"number": number}, {"score": number})
        assert len(reads) <= 11
    assert trials(run) == [(n, [n, n] if n in (3, 25) else [n]) for n in range(30)]


def test_a_rerun_from_step_zero_replaces_the_set(run):
    for number in (1, 2, 3):
        with SummaryWriter(run, purge_step=0) as writer, our_warnings() as texts:
            writer.add_hparams({"number": number})
            writer.add_scalar("score", number)
        assert trials(run) == [(number, [number])] and texts == []
        assert [event.value for event in read_events(run, hparams.TAG)] == [{"number": number}]


def test_a_name_may_mean_the_run_itself_and_warns_if_it_is_taken(run):
    with SummaryWriter(run) as writer:
        writer.add_hparams({"number": 1}, run_name=".")
        with one_warning("already holds other hyperparameters"):
            writer.add_hparams({"number": 2}, run_name=run)
    assert trials(run) == [(1, [])] and [path for path in run.iterdir() if path.is_dir()] == []


def in_thread(writer, calls):
    thread = threading.Thread(target=make_calls, args=(writer, calls))
    thread.start()
    return thread


def in_fork(writer, calls):
    child = multiprocessing.get_context("fork").Process(target=make_calls, args=(writer, calls))
    child.start()
    return child


def copy_in(start, writer, calls):
    return start(pickle.loads(pickle.dumps(writer)), calls)


def make_calls(writer, calls):
    for method, *arguments in calls:
        getattr(writer, method)(*arguments)


def loaded(folder, tag):
    """The points that TensorBoard's Python loader keeps."""
    from tensorboard.backend.event_processing.plugin_event_accumulator import EventAccumulator
    from tensorboard.util.tensor_util import make_ndarray

    events = EventAccumulator(str(folder), {"tensors": 0}).Reload().Tensors(tag)
    return sorted((event.step, make_ndarray(event.tensor_proto).item()) for event in events)


@needs("posix", "tensorboard", "once")
@pytest.mark.filterwarnings("ignore:.*multi-threaded")
@pytest.mark.parametrize("seed", range(12))
def test_random_workers_and_restarts_match_a_model(run, seed):
    noise, numbers = random.Random(seed), iter(range(10**6))
    curves, scores = {}, {}
    ways = [in_thread, in_fork, *(functools.partial(copy_in, way) for way in (in_thread, in_fork))]
    for _ in range(3):
        purge_step = noise.choice([None, noise.randrange(1, 20)])
        unpurged = set() if purge_step is None else set(curves)
        writer = SummaryWriter(run, purge_step=purge_step, buffered=noise.random() < 0.5)

        def touch(name, unpurged=unpurged, purge_step=purge_step):
            """The run is purged at once, and a sub-run when it is next written to."""
            if name in unpurged:
                unpurged.remove(name)
                curves[name] = [point for point in curves[name] if point[0] < purge_step]
            return curves.setdefault(name, [])

        def call(name):
            number, step = next(numbers), noise.randrange(30)
            if name == "trial":
                scores[number] = [number]
                return "add_hparams", {"number": number}, {"score": number}, None, None, 0
            touch(name).append((step, number))
            if name == ".":
                return "add_scalar", "g", number, step
            return "add_scalars", "g", {name[2:]: number}, step

        touch(".")
        names = [".", "g_a", "g_b", "g_c", "trial"]
        plans = [[call(noise.choice(names)) for _ in range(noise.randrange(6))] for _ in range(5)]
        workers = [noise.choice(ways)(writer, calls) for calls in plans]
        make_calls(writer, [call(".")])
        for worker in workers:
            worker.join()
            assert getattr(worker, "exitcode", 0) == 0
        writer.close()

    for name, points in curves.items():
        ours = sorted((event.step, event.value) for event in read_events(run / name, "g"))
        assert loaded(run / name, "g") == ours == sorted(points)
    assert trials(run) == sorted(scores.items())


@needs("posix", "tensorflow")
def test_a_handler_writes_while_two_threads_do(tmp_path):
    code = """
        import signal, sys, threading, time
        from tfcompat_summary import SummaryWriter
        signal.alarm(100)
        first = SummaryWriter("first", backend=sys.argv[1])
        second = SummaryWriter("second", backend=sys.argv[1])
        signal.signal(signal.SIGUSR1, lambda *_: second.add_scalar("handler", 0, 0))
        thread = threading.Thread(target=second.add_scalar, args=("thread", 0, 0))
        file = first._run_writer._log.open()
        add = file._add

        def interrupted(event):
            thread.start()
            time.sleep(0.2)
            signal.getsignal(signal.SIGUSR1)()
            add(event)

        file._add = interrupted
        first.add_scalar("main", 0, 0)
        thread.join()
    """
    script(code, cell.DEFAULT_TF_BACKEND, cwd=tmp_path, start=after_tensorflow)
    assert sorted(judge.scalars(tmp_path / "second")) == ["handler", "thread"]


@needs("each-python")
def test_a_destructor_writes_at_exit(tmp_path):
    code = """
        from tfcompat_summary import SummaryWriter, logger

        class Trainer:
            def __init__(self):
                self.writer, self.table = SummaryWriter("run"), logger.CSVOutputFormat("t.csv")
                self.table.writekvs({"a": 1})

            def __del__(self):
                self.table.writekvs({"b": 2})
                self.writer.add_hparams({"number": 1}, {"score": 1})
                self.writer.add_hparams({"number": 2}, {"score": 2})

        trainer = Trainer()
        trainer.writer.add_scalar("x", 0)
    """
    assert script(code, cwd=tmp_path).stderr == ""
    assert trials(tmp_path / "run") == [(1, [1]), (2, [2])]
    assert (tmp_path / "t.csv").read_text() == "a,b\n1,\n,2\n"


@needs("each-python")
@pytest.mark.parametrize("process", ["main", pytest.param("worker", marks=needs("posix"))])
@pytest.mark.parametrize("stalled", ["before", "during"])
def test_exit_ends_a_writer_that_another_thread_is_collecting(tmp_path, process, stalled):
    code = """
        import multiprocessing, sys, threading, time
        from tfcompat_summary import SummaryWriter

        def train():
            writers = [SummaryWriter("run", backend="python", buffered=True)]
            writers[0].add_scalar("x", 0, 0)
            has_stalled, start = threading.Event(), threading.Thread.start

            def stall(seconds):
                has_stalled.set()
                time.sleep(seconds)

            def start_too_late_to_be_joined(thread):
                thread.daemon = True
                stall(60) if sys.argv[2] == "before" else start(thread)

            threading.Thread.start = start_too_late_to_be_joined
            threading.Timer.cancel = lambda _: stall(0.3)  # A flush begins with this call.
            start(threading.Thread(target=writers.clear, daemon=True))
            assert has_stalled.wait(60)

        if sys.argv[1] == "main":
            train()
        else:
            multiprocessing.get_context("fork").Process(target=train).start()
    """
    assert script(code, process, stalled, cwd=tmp_path).stderr == ""
    assert judge.scalars(tmp_path / "run") == {"x": [(0, 0)]}


@needs("each-python")
def test_a_program_that_dies_shows_its_own_error_last(tmp_path):
    code = "from tfcompat_summary import SummaryWriter\nwriter = SummaryWriter('run')\n1 / 0"
    assert script(code, cwd=tmp_path, status=1).stderr.endswith("division by zero\n")
