"""Rows of 20 scalars: through `log`, TensorFlow 1's `add_summary`, and the logger."""

import writers
from bench import ratio
from report import Goal, timings
from writers import OURS


def measure(bench):
    count = 10_000
    names = [OURS, "ours tf2-events", "EventsWriter", "FileWriter", "tensorboardX"]
    results = writers.timed(bench, names, "rows", count, turns=3)
    yield timings("One scalar in a row of 20", results, count, "µs")
    speed, label = ratio(results, "tensorboardX", OURS), "log of 20 / tensorboardX"
    yield Goal("`log` of 20 against tensorboardX", speed, 100, chart_label=label)

    count = 40_000
    names = ["patched FileWriter", "FileWriter", "patched FileWriter (3.7)", "FileWriter (3.7)"]
    results = writers.timed(bench, names, "merged summaries", count)
    yield timings("`add_summary` of 20 merged scalars, as bytes", results, count // 20, "µs")
    for version, suffix in (("2", ""), ("1.15", " (3.7)")):
        cost = ratio(results, f"patched FileWriter{suffix}", f"FileWriter{suffix}")
        what = f"Patched `add_summary` over TensorFlow {version}'s own, which buffers"
        yield Goal(what, cost, 0.5, at_most=True)

    count, names = 20_000, ["ours logger (3.7)", "baselines logger (3.7)"]
    results = writers.timed(bench, names, "rows", count)
    yield timings("20 `logkv` and `dumpkvs`, to csv and tensorboard", results, count // 20, "µs")
    speed, label = ratio(results, *reversed(names)), "logger / baselines"
    yield Goal("The logger against baselines' on TF 1.15", speed, 2, chart_label=label)
