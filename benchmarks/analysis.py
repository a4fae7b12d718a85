"""`compare` beside `read_runs` and tensorboard-reducer, and a redraw of `show --follow`."""

import contextlib
import io
import os
import statistics
import time
from unittest import mock

from bench import Side, ratio
from child import Job
from report import Goal, Table, timings
from writers import without_tensorflow

RUNS, POINTS, SEEDS = 1000, 1000, 10
REDUCED_GROUPS, REDRAWS = 4, 40
ROW = {f"train/metric_{index}": 0.5 for index in range(20)}


def make_sweep(folder, same_steps):
    import numpy as np

    from tfcompat_summary import SummaryWriter

    noise = np.random.RandomState(0)
    for number in range(RUNS):
        gaps = np.ones(POINTS, int) if same_steps else noise.randint(1, 200, POINTS)
        with SummaryWriter(f"{folder}/{number:04d}", backend="python", buffered=True) as writer:
            writer.add_hparams({"width": number // SEEDS, "seed": number % SEEDS, "lr": 0.001})
            for step, value in zip(gaps.cumsum().tolist(), noise.rand(POINTS).tolist()):
                writer.add_scalar("return", value, step)


def first_groups(curves):
    return [[list(map(float, curve)) for curve in pair] for pair in curves[:REDUCED_GROUPS]]


def reading(folder):
    from tfcompat_summary import read_runs

    return Job(lambda: read_runs(folder), len)


def comparing(folder):
    from tfcompat_summary import compare

    return Job(lambda: [(x.mean, x.std) for x in compare(folder, "return").values()], first_groups)


def reducing(folder):
    """It is handed the groups, which it cannot find itself, and works on one at a time."""
    without_tensorflow()
    from tensorboard_reducer import load_tb_events, reduce_events

    runs = [os.path.join(folder, name) for name in sorted(os.listdir(folder))]

    def reduce(number):
        reduced = reduce_events(load_tb_events(runs[number * SEEDS :][:SEEDS]), ["mean", "std"])
        return reduced["mean"]["return"], reduced["std"]["return"]

    return Job(lambda: list(map(reduce, range(REDUCED_GROUPS))), first_groups)


def sweeps(bench):
    import numpy as np

    same, own = (bench.folder(f"sweep {x}", make_sweep, x) for x in (True, False))
    peer, suffix = "tensorboard-reducer", ", each run at its own steps"
    sides = {"read_runs": Side(reading, same), "compare": Side(comparing, same)}
    sides[peer] = Side(reducing, same)
    sides[f"read_runs{suffix}"] = Side(reading, own)
    sides[f"compare{suffix}"] = Side(comparing, own)
    results = bench.take_turns(sides, turns=3)
    assert results["read_runs"]["outcome"] == results[f"read_runs{suffix}"]["outcome"] == RUNS
    np.testing.assert_allclose(results["compare"]["outcome"], results[peer]["outcome"])
    for clock in ("cpu", "wall"):
        results[peer][clock] *= RUNS / SEEDS / REDUCED_GROUPS

    note = f"{peer} takes one group at a time. It is timed on {REDUCED_GROUPS}, and scaled to all."
    title = f"Comparing {RUNS:,} runs of {POINTS:,} points, in {RUNS // SEEDS} groups"
    yield timings(title, results, note=note)
    speed = ratio(results, peer, "compare")
    yield Goal(f"`compare` against {peer}", speed, 50, chart_label=f"compare / {peer}")
    for steps in ("", suffix):
        cost = ratio(results, f"compare{steps}", f"read_runs{steps}")
        yield Goal(f"`compare` over `read_runs`{steps}", cost, 2, at_most=True)


def make_log(folder, size):
    from tfcompat_summary import SummaryWriter

    with SummaryWriter(folder, backend="python", buffered=True) as writer:
        step = 2**14
        while sum(entry.stat().st_size for entry in os.scandir(folder)) < size:
            for _ in range(100):
                writer.log(ROW, step)
                step += 1
            writer.flush()


@contextlib.contextmanager
def going_on(folder):
    from tfcompat_summary import SummaryWriter, last_step

    step = last_step(folder) + 1
    with SummaryWriter(folder, backend="python") as writer:
        writer.log(ROW, step)
        yield writer


def time_redraws(writer, count, between=lambda: None):
    """The times from one pause of the command to the next, with ten new rows in each."""
    from tfcompat_summary import last_step
    from tfcompat_summary.cli import main as command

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


def following(bench):
    """The small log takes its turn in the large one's pauses."""
    folders = [bench.folder(f"log of {size}", make_log, size) for size in (10**6, 10**9)]
    on_small = []
    with going_on(folders[0]) as small, going_on(folders[1]) as large:
        on_large = time_redraws(large, REDRAWS, lambda: on_small.extend(time_redraws(small, 1)))
    small, large = (1000 * statistics.median(times) for times in (on_small, on_large))
    rows = [["1 MB", small], ["1 GB", large]]
    yield Table("A redraw of `show --follow`", ["log", "CPU ms"], rows)
    yield Goal("A redraw of `show --follow` on 1 GB over one on 1 MB", large / small, 1.2, True)


def measure(bench):
    yield from sweeps(bench)
    yield from following(bench)
