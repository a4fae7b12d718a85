"""Times `compare` beside `read_runs` and tensorboard-reducer, and a redraw of `show --follow`.

Run it as `python benchmarks/analysis.py`. It needs 1 GB of temporary space.
"""

import contextlib
import io
import os
import tempfile
import time
import warnings
from unittest import mock

import numpy as np
import report
from report import Goal
from writers import without_tensorflow

from tfcompat_summary import SummaryWarning, SummaryWriter, compare, last_step, read_runs
from tfcompat_summary.cli import main as command

RUNS, POINTS, SEEDS = 1000, 1000, 10
ROUNDS, REDRAWS = 5, 100
ROW = {f"train/metric_{index}": 0.5 for index in range(20)}


def cpu_seconds(action, *arguments):
    start = time.process_time()
    action(*arguments)
    return time.process_time() - start


def make_sweep(folder, same_steps):
    noise = np.random.RandomState(0)
    for number in range(RUNS):
        gaps = np.ones(POINTS, int) if same_steps else noise.randint(1, 200, POINTS)
        with SummaryWriter(f"{folder}/{number:04d}", backend="python", buffered=True) as writer:
            writer.add_hparams({"width": number // SEEDS, "seed": number % SEEDS, "lr": 0.001})
            for step, value in zip(gaps.cumsum().tolist(), noise.rand(POINTS).tolist()):
                writer.add_scalar("return", value, step)
    return folder


def our_statistics(folder):
    return [(group.mean, group.std) for group in compare(folder, "return").values()]


def against_read_runs(folder):
    """The median time of each, over rounds that take turns."""
    rounds = [[cpu_seconds(f, folder) for f in (our_statistics, read_runs)] for _ in range(ROUNDS)]
    return np.median(rounds, axis=0)


def against_reducer(folder):
    """It is handed the groups, which it cannot find itself. We take a turn after each tenth."""
    without_tensorflow()
    from tensorboard_reducer import load_tb_events, reduce_events

    runs = [os.path.join(folder, name) for name in sorted(os.listdir(folder))]
    ours, theirs, statistics = [], [], []

    def reduce(group):
        reduced = reduce_events(load_tb_events(group), ["mean", "std"])
        statistics.append((reduced["mean"]["return"], reduced["std"]["return"]))

    for first in range(0, RUNS, SEEDS):
        theirs.append(cpu_seconds(reduce, runs[first : first + SEEDS]))
        if first % (RUNS // 10) == 0:
            ours.append(cpu_seconds(our_statistics, folder))
    np.testing.assert_allclose(our_statistics(folder), statistics)
    return np.mean(ours), sum(theirs)


def make_log(folder, size):
    writer, rows = SummaryWriter(folder, backend="python"), 0
    while sum(entry.stat().st_size for entry in os.scandir(folder)) < size:
        for _ in range(100):
            writer.log(ROW, 2**14 + rows)
            rows += 1
    return writer


def time_redraws(writer, count, between=lambda: None):
    """The times from one pause of the command to the next, with ten new rows in each."""
    redraws, resumed = [], []

    def pause(_):
        redraws.extend(time.process_time() - start for start in resumed[-1:])
        if len(redraws) == count:
            raise KeyboardInterrupt
        between()
        for _ in range(10):
            writer.log(ROW)
        resumed.append(time.process_time())

    with mock.patch("time.sleep", pause), contextlib.redirect_stdout(io.StringIO()) as screen:
        command(["show", writer.logdir, "--follow"])
    assert screen.getvalue().splitlines()[-1].split()[2] == str(last_step(writer.logdir))
    return redraws


def small_against_large(root):
    """The median redraw of each. The small log takes its turn in the large one's pauses."""
    on_small = []
    with make_log(f"{root}/small", 10**6) as small, make_log(f"{root}/large", 10**9) as large:
        on_large = time_redraws(large, REDRAWS, lambda: on_small.extend(time_redraws(small, 1)))
    return np.median(on_small), np.median(on_large)


def measure(root):
    same = make_sweep(f"{root}/same", same_steps=True)
    ours, reading = against_read_runs(same)
    beside_reducer, reducer = against_reducer(same)
    episodes, reading_episodes = against_read_runs(make_sweep(f"{root}/own", same_steps=False))
    small, large = small_against_large(root)
    seconds = {
        "`read_runs`": reading,
        "`compare`": ours,
        "`compare`, in turns with tensorboard-reducer": beside_reducer,
        "tensorboard-reducer, without TensorFlow": reducer,
        "`read_runs`, each run at its own steps": reading_episodes,
        "`compare`, each run at its own steps": episodes,
        "A redraw of `--follow` on 1 MB": small,
        "A redraw of `--follow` on 1 GB": large,
    }
    rows = [[name, report.figure(1000 * cpu)] for name, cpu in seconds.items()]
    report.table("Comparing 1,000 runs of 1,000 points, and following one", ["", "CPU ms"], rows)
    yield Goal("`compare` over `read_runs`", ours / reading, 2, at_most=True)
    yield Goal("The same, each run at its own steps", episodes / reading_episodes, 2, at_most=True)
    yield Goal("`compare` against tensorboard-reducer", reducer / beside_reducer, 50)
    yield Goal("A redraw on 1 GB over one on 1 MB", large / small, 1.2, at_most=True)


if __name__ == "__main__":
    warnings.filterwarnings("ignore", "these runs", SummaryWarning)  # Some end sooner than others.
    with tempfile.TemporaryDirectory() as temporary:
        report.goals(list(measure(temporary)))
