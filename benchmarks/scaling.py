"""Our own time and memory, at one size and at ten times that."""

import os
import shutil
import tempfile

import checks
import readers
import workloads
import writers
from bench import Side, ratio
from child import Job
from report import Goal, Table

SCALARS, TRIALS = "20,000 scalars", "40 trials of `add_hparams`"
WRITES = {
    SCALARS: [("endless", 20_000), ("endless", 200_000)],
    "5,000 distinct tags": [("distinct tags", 5000), ("distinct tags", 50_000)],
    "1,000 rows": [("rows", 20_000), ("rows", 200_000)],
    "a histogram of a million floats": [("histogram", 1), ("histogram x10", 1)],
    "a 256² image": [("noise", 3), ("noise x10", 3)],
}


def trials(count, folder):
    from tfcompat_summary import SummaryWriter, read_hparams

    def action():
        with SummaryWriter(folder) as writer:
            for number in range(count):
                writer.add_hparams({"number": number}, {"score": number / 2})

    def numbers(_):
        return sorted(hparams["number"] for hparams in read_hparams(folder).values())

    return Job(action, numbers, lambda: shutil.rmtree(folder, ignore_errors=True))


def pairs(bench, root):
    """Each title, with the results of the sides 0 (small) and 1 (large)."""
    for title, sizes in WRITES.items():
        sides = [writers.side(writers.OURS, *size, root) for size in sizes]
        results = bench.take_turns(dict(enumerate(sides)), turns=3)
        writers.check(results, results)
        yield title, results

    counts = 40, 400
    sides = [Side(trials, count, os.path.join(root, f"{count} trials")) for count in counts]
    results = bench.take_turns(dict(enumerate(sides)), turns=3)
    assert [result["outcome"] for result in results.values()] == [[*range(n)] for n in counts]
    yield TRIALS, results

    counts = 100_000, 1_000_000
    folders = [bench.folder(f"{count} scalars", workloads.make_run, count) for count in counts]
    results = bench.take_turns(dict(enumerate(readers.side("ours", x) for x in folders)), turns=3)
    assert [x["outcome"] for x in results.values()] == [*map(checks.expected_digest, counts)]
    yield "reading 100,000 scalars", results


def measure(bench):
    with tempfile.TemporaryDirectory(dir=bench.root) as root:
        by_title = dict(pairs(bench, root))
    rows = [[title, ratio(x, 1, 0), x[0]["peak"], x[1]["peak"]] for title, x in by_title.items()]
    note = "The peak for rows, histograms and images includes the input; for reading, the result."
    header = ["from", "time grows by", "peak MB", "peak MB at 10x"]
    yield Table("At ten times the size", header, rows, note)
    growth = by_title[SCALARS][1]["peak"] / by_title[SCALARS][0]["peak"]
    yield Goal("A writer's memory at ten times the points", growth, 1.05, at_most=True)
    yield Goal("400 trials of `add_hparams` over 40", ratio(by_title[TRIALS], 1, 0), 12, True)
