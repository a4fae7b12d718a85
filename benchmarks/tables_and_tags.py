"""`compare` on progress tables beside pandas, and the memory of commands on very many tags."""

import contextlib
import glob
import os
import random
import warnings

from bench import Side, ratio
from child import Job
from report import Goal, timings

TABLES, COLUMNS, TAG = 20, 20, "c3"
ROW_COUNTS = (200, 5000)
TAGS, SPARSE_TAGS = 50_000, 5000


def make_tables(folder, rows):
    """Spinning Up's tables, one for each seed."""
    noise = random.Random(0)
    for seed in range(TABLES):
        os.makedirs(f"{folder}/ppo_s{seed}")
        with open(f"{folder}/ppo_s{seed}/progress.txt", "w") as file:
            print("Epoch", *(f"c{number}" for number in range(COLUMNS)), sep="\t", file=file)
            for epoch in range(rows):
                values = (round(noise.gauss(0, 90), 5) for _ in range(COLUMNS))
                print(epoch, *values, sep="\t", file=file)


def comparing(folder):
    import pandas  # noqa: F401

    from tfcompat_summary import compare

    warnings.simplefilter("ignore")  # The hint that Epoch looks like the step.
    return Job(lambda: compare(folder, TAG), lambda groups: groups["ppo"].mean.tolist())


def reading_with_pandas(folder):
    import pandas

    def read():
        return [pandas.read_table(path) for path in glob.glob(f"{folder}/*/progress.txt")]

    return Job(read, lambda frames: (sum(frame[TAG] for frame in frames) / TABLES).tolist())


def progress_tables(bench, rows):
    import numpy as np

    folder = bench.folder(f"tables of {rows} rows", make_tables, rows)
    peer = "pandas.read_table"
    sides = {"compare": Side(comparing, folder), peer: Side(reading_with_pandas, folder)}
    results = bench.take_turns(sides)
    np.testing.assert_allclose(results["compare"]["outcome"], results[peer]["outcome"], atol=1e-9)

    what = f"{TABLES} progress tables of {rows:,} rows"
    yield timings(f"{what} and {COLUMNS + 1} columns", results, memory=False)
    yield Goal(f"`compare` over `{peer}`, on {what}", ratio(results, "compare", peer), 3, True)


def make_tags(folder, tags, is_sparse):
    """Three points for each tag. A sparse tag has steps that no other has."""
    from tfcompat_summary import SummaryWriter

    with SummaryWriter(folder, backend="python", buffered=True) as writer:
        for turn in range(3):
            for number in range(tags):
                step = turn * tags + number if is_sparse else turn
                writer.add_scalar(f"layer_{number}/weight_norm", number + turn / 4, step)


def command(output, *words):
    from tfcompat_summary.cli import main

    def run():
        with open(output, "w") as file, contextlib.redirect_stdout(file):
            assert main(words) == 0

    def count_lines(_):
        with open(output) as file:
            return sum(1 for _ in file)

    return Job(run, count_lines)


def many_tags(bench):
    dense = bench.folder("many tags", make_tags, TAGS, False)
    sparse = bench.folder("sparse tags", make_tags, SPARSE_TAGS, True)
    work = {
        f"`show` on {TAGS:,} tags": (["show", dense], 2 + TAGS),
        f"`export --wide` on {TAGS:,} tags": (["export", dense, "--wide"], 1 + 3),
        f"`export --wide` on {SPARSE_TAGS:,} sparse tags": (
            ["export", sparse, "--wide"],
            1 + 3 * SPARSE_TAGS,
        ),
    }
    sides = {
        name: Side(command, f"{bench.root}/output {number}", *work[name][0])
        for number, name in enumerate(work)
    }
    results = bench.take_turns(sides, turns=1)
    yield timings("Commands on very many tags, of three points each", results)
    for name, (_, lines) in work.items():
        assert results[name]["outcome"] == lines
        yield Goal(f"The peak memory of {name}", results[name]["peak"], 200, True, " MB")


def measure(bench):
    for rows in ROW_COUNTS:
        yield from progress_tables(bench, rows)


def measure_once(bench):
    yield from many_tags(bench)
